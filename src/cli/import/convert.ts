/** Converts one workload, with its ScaledObject if it has one, into an OrderedConsumerGroup. */
import { API_VERSION, KIND } from '../../api/names.ts';
import type { Ordering } from '../../api/spec.ts';
import { usageError } from '../exit.ts';
import { convertAutoscaler, findAutoscalers } from './autoscaler.ts';
import type { ScaledObject } from './keda.ts';
import { ImportNotes } from './notes.ts';
import { parseObject, type ObjectFinder } from './object-finder.ts';
import { convertScaling } from './scaling.ts';
import type { StrimziTopics } from './strimzi.ts';
import { convertTriggers, type TriggerOverrides } from './triggers.ts';
import { convertDeployment, deploymentSchema, findContainer, type ImportedDeployment } from './workload.ts';

/** The names of a resource and of an event type are each limited to the length of a Kubernetes label value. */
const MAX_NAME_LENGTH = 63;

export interface ConversionFlags extends TriggerOverrides {
  ordering: Ordering;
  key?: string | undefined;
  keepWorkload?: boolean | undefined;
}

/** A consumer is given by its ScaledObject, or by the name of its Deployment if it has no ScaledObject. */
export type ExistingConsumer = ScaledObject | string;

/** The result has `apiVersion` and `kind` only if the workload is not an `apps/v1` Deployment. */
export function scaleTargetOf(consumer: ExistingConsumer) {
  const ref = typeof consumer === 'string' ? { name: consumer } : consumer.spec.scaleTargetRef;
  const { name = ref.deploymentName ?? '', apiVersion, kind } = ref;
  const isDeployment = /^(deployment)?$/i.test(kind ?? '') && (apiVersion ?? 'apps/v1') === 'apps/v1';
  const type = isDeployment ? {} : { apiVersion, kind: capitalizeKind(kind) };
  return { ...type, name, container: ref.envSourceContainerName ?? ref.containerName };
}

/** KEDA accepts a kind in upper or lower case, but the resource needs its exact spelling. */
const capitalizeKind = (kind: string | undefined) =>
  kind?.replace(/^statefulset$/i, 'StatefulSet').replace(/^./, (first) => first.toUpperCase());

const toValidName = (name: string) => name.slice(0, MAX_NAME_LENGTH).replace(/^[^A-Za-z0-9]+|[^A-Za-z0-9]+$/g, '');

/** An event type with one topic is named after that topic. */
function nameAndTopics(topics: string[]) {
  if (topics.length !== 1) return { name: 'consumer', topics };
  const [topic = ''] = topics;
  return { name: toValidName(topic) || 'consumer', topic };
}

/** A Deployment that nothing scales keeps its number of replicas. */
function fixedScaling(deployment: ImportedDeployment | undefined) {
  if (!deployment) return undefined;
  const { replicas = 1 } = deployment.spec;
  if (replicas === 0) return { paused: true, scaling: undefined };
  return { scaling: { minReplicas: replicas, maxReplicas: replicas } };
}

/** Finds the consumer's Deployment, and converts its pod template unless the user wants to keep the workload. */
async function readWorkload(
  consumer: ExistingConsumer,
  flags: ConversionFlags,
  finder: ObjectFinder,
  notes: ImportNotes,
) {
  const scaledObject = typeof consumer === 'string' ? undefined : consumer;
  const { container, ...target } = scaleTargetOf(consumer);
  const { name, kind = 'Deployment' } = target;
  const stored = kind === 'Deployment' ? await finder.get(kind, name, scaledObject?.metadata.namespace) : undefined;
  const deployment = stored && parseObject(deploymentSchema, stored);
  if (!scaledObject && !deployment) {
    throw usageError(
      `no Deployment or ScaledObject of that name is in ${finder.location}: check the name and the namespace`,
    );
  }

  const managed = deployment && !flags.keepWorkload ? convertDeployment(deployment, container, notes) : undefined;
  const whyNoTemplate =
    kind === 'Deployment' ? `Deployment ${name} is not in ${finder.location}` : `${name} is a ${kind}`;
  if (flags.ordering === 'Global' && !managed) {
    throw usageError(`Global needs a Deployment's pod template, but ${whyNoTemplate}: add one, or use PerKey`);
  }
  if (!deployment && !flags.keepWorkload) {
    notes.remarks.add(`the pod template is left out: ${whyNoTemplate}, so the resource only scales it`);
  }
  return { scaledObject, target, kind, container, deployment, managed };
}

/** The result is also what `-o json` prints, so its keys must not change. */
export async function convert(
  consumer: ExistingConsumer,
  flags: ConversionFlags,
  finder: ObjectFinder,
  strimzi: StrimziTopics | undefined,
) {
  const notes = new ImportNotes();
  const workload = await readWorkload(consumer, flags, finder, notes);
  const { scaledObject, target, kind, deployment, managed } = workload;
  const { name } = target;
  const namespace = scaledObject?.metadata.namespace ?? deployment?.metadata.namespace;
  const isGlobal = flags.ordering === 'Global';

  const container = (containerName = workload.container) => deployment && findContainer(deployment, containerName);
  const context = { finder, namespace, notes, deployment, container };
  const source = await convertTriggers(scaledObject?.spec.triggers ?? [], flags, context);
  const { kafka, topics, hasOtherTriggers } = source;
  if (isGlobal && topics.length > 1) {
    throw usageError(`there is no Global order across the topics ${topics.join(', ')}: use PerKey`);
  }

  const autoscalers = await findAutoscalers(finder, { kind, name, namespace });
  // Every HPA gets a note, but only the bounds of the first are used.
  const [hpaScaling] = autoscalers.map((it) => convertAutoscaler(it, notes));
  const scaling = scaledObject
    ? convertScaling(scaledObject, { hasOtherTriggers, replicas: deployment?.spec.replicas }, notes)
    : (hpaScaling ?? fixedScaling(deployment));
  if (isGlobal && (scaledObject || hpaScaling)) {
    notes.remarks.add('the scaling settings are left out: a Global event type always has one pod');
  }
  const taken = await strimzi?.takeOver({ name, namespace, servers: source.address }, topics, notes);

  const eventType = {
    ...nameAndTopics(topics),
    ordering: flags.ordering,
    key: flags.key,
    groupId: source.groupId,
    startFrom: source.startFrom,
    ...scaling,
    ...(isGlobal && { scaling: undefined }),
    scaleTargetRef: managed ? undefined : target,
  };
  return {
    resource: {
      apiVersion: API_VERSION,
      kind: KIND,
      metadata: { name: toValidName(name), namespace },
      spec: { kafka, topics: taken?.topics.length ? taken.topics : undefined, eventTypes: [eventType], ...managed },
    },
    toFillIn: source.toFillIn,
    notCarried: [...notes.notCarried],
    remarks: [...notes.remarks],
    /** The objects that the resource replaces. */
    toRemove: [
      ...(scaledObject ? [`ScaledObject ${scaledObject.metadata.name}`] : []),
      ...autoscalers.map(({ metadata }) => `HorizontalPodAutoscaler ${metadata.name}`),
      ...(managed ? [`Deployment ${name}`] : []),
    ],
    /** The commands that remove the KafkaTopics without deleting their topics. */
    handOver: taken?.commands ?? [],
  };
}

export type ImportResult = Awaited<ReturnType<typeof convert>>;

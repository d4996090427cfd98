/** Makes one resource of a workload and its ScaledObject. */
import { API_VERSION, KIND } from '../../api/names.ts';
import type { Ordering } from '../../api/spec.ts';
import { Exit, Failure } from '../outcome.ts';
import { autoscalersOf, boundsOf } from './autoscaler.ts';
import { checked, type Inventory } from './inventory.ts';
import type { ScaledObject } from './keda.ts';
import { Notes } from './notes.ts';
import { scalingOf } from './scaling.ts';
import { readSource, type Overrides } from './source.ts';
import type { StrimziTopics } from './topics.ts';
import { containerIn, deployment, managedFrom, type Deployment } from './workload.ts';

export interface Wishes extends Overrides {
  ordering: Ordering;
  key?: string | undefined;
  keepWorkload?: boolean | undefined;
}

/** A Deployment that nothing scales is known by its name alone. */
export type Subject = ScaledObject | string;

export function targetOf(subject: Subject) {
  const ref = typeof subject === 'string' ? { name: subject } : subject.spec.scaleTargetRef;
  const { name = ref.deploymentName ?? '', apiVersion, kind } = ref;
  // KEDA takes a kind in any case.
  const usual = /^(deployment)?$/i.test(kind ?? '') && (apiVersion ?? 'apps/v1') === 'apps/v1';
  const named = usual
    ? {}
    : {
        apiVersion,
        kind: kind?.replace(/^statefulset$/i, 'StatefulSet').replace(/^./, (first) => first.toUpperCase()),
      };
  return { ...named, name, container: ref.envSourceContainerName ?? ref.containerName };
}

const shortened = (name: string) => name.slice(0, 63).replace(/^[^A-Za-z0-9]+|[^A-Za-z0-9]+$/g, '');

const fixedSize = ({ spec: { replicas = 1 } }: Deployment) =>
  replicas === 0 ? { paused: true, scaling: undefined } : { scaling: { minReplicas: replicas, maxReplicas: replicas } };

export async function convert(
  subject: Subject,
  wishes: Wishes,
  inventory: Inventory,
  strimzi: StrimziTopics | undefined,
) {
  const scaled = typeof subject === 'string' ? undefined : subject;
  const { container, ...target } = targetOf(subject);
  const { name, kind = 'Deployment' } = target;
  const stored = kind === 'Deployment' ? await inventory.get(kind, name, scaled?.metadata.namespace) : undefined;
  const found = stored && checked(deployment, stored);
  if (!scaled && !found)
    throw new Failure(
      Exit.usage,
      `no Deployment or ScaledObject of that name is in ${inventory.place}: check the name and the namespace`,
    );

  const namespace = scaled?.metadata.namespace ?? found?.metadata.namespace;
  const notes = new Notes();
  const managed = found && !wishes.keepWorkload ? managedFrom(found, container, notes) : undefined;
  const absence = kind === 'Deployment' ? `Deployment ${name} is not in ${inventory.place}` : `${name} is a ${kind}`;
  const global = wishes.ordering === 'Global';
  if (global && !managed)
    throw new Failure(Exit.usage, `Global needs a Deployment's pod template, but ${absence}: add one, or use PerKey`);
  if (!found && !wishes.keepWorkload)
    notes.remarks.add(`the pod template is left out: ${absence}, so the resource only scales it`);

  const containerOf = (it = container) => found && containerIn(found, it);
  const around = { inventory, namespace, notes, deployment: found, container: containerOf };
  const { kafka, address, gaps, groupId, startFrom, topics, otherWork } = await readSource(
    scaled?.spec.triggers ?? [],
    wishes,
    around,
  );
  if (global && topics.length > 1)
    throw new Failure(Exit.usage, `there is no Global order across the topics ${topics.join(', ')}: use PerKey`);
  const autoscalers = await autoscalersOf(inventory, { kind, name, namespace });
  const [bounds] = autoscalers.map((it) => boundsOf(it, notes));
  const present = found?.spec.replicas;
  const size = scaled ? scalingOf(scaled, { otherWork, present }, notes) : (bounds ?? (found && fixedSize(found)));
  if (global && (scaled ?? bounds)) notes.remarks.add('the number of pods is left out: a Global event type has one');
  const taken = await strimzi?.takeFor({ name, namespace, servers: address }, topics, notes);

  const eventType = {
    name: (topics.length === 1 && shortened(topics.join())) || 'consumer',
    ...(topics.length === 1 ? { topic: topics[0] } : { topics }),
    ...{ ordering: wishes.ordering, key: wishes.key, groupId, startFrom, ...size },
    ...(global && { scaling: undefined }),
    scaleTargetRef: managed ? undefined : target,
  };
  return {
    resource: {
      ...{ apiVersion: API_VERSION, kind: KIND, metadata: { name: shortened(name), namespace } },
      spec: { kafka, topics: taken?.topics.length ? taken.topics : undefined, eventTypes: [eventType], ...managed },
    },
    toFillIn: gaps,
    notCarried: [...notes.lost],
    remarks: [...notes.remarks],
    /** The objects that the resource replaces. */
    toRemove: [
      ...(scaled ? [`ScaledObject ${scaled.metadata.name}`] : []),
      ...autoscalers.map(({ metadata }) => `HorizontalPodAutoscaler ${metadata.name}`),
      ...(managed ? [`Deployment ${name}`] : []),
    ],
    handOver: taken?.handOver ?? [],
  };
}

/**
 * Builds and parses the checkpoint: a ConfigMap without an owner that has a copy of those parts of status that could not
 * be found out again. It exists because a backup tool and `kubectl replace --force` both drop status. An ordered growth
 * that is under way is not part of it, because the broker stores that.
 */
import { z } from 'zod';
import { eventTypeStateSchema, type EventTypeInput } from '../api/event-type-state.ts';
import { isWorkload, type Child, type FilesObject, type Workload } from '../api/kubernetes.ts';
import { CHECKPOINT_LABEL, GROUP_LABEL } from '../api/names.ts';
import type { Resource } from '../api/resource.ts';
import { withRunningInputs } from '../api/running-inputs.ts';
import { statusSchema, type EventTypeStatus, type Status } from '../api/status.ts';
import { digest, eventTypeOf } from './children/naming.ts';
import { claimOf } from './claim.ts';
import { variableOf } from './pods.ts';

const FILE = 'checkpoint.json';
/** Existing checkpoints are found by their names, so this length must never change. */
const NAME_DIGEST_LENGTH = 16;

const topicSchema = statusSchema.shape.topics.unwrap().element.pick({
  name: true,
  id: true,
  acceptedPartitions: true,
  reportedPartitions: true,
  groups: true,
  history: true,
  throttledBrokers: true,
});

/** Whoever may write ConfigMaps may write a checkpoint, so it never says where to connect or with which Secret. */
const eventTypeSchema = eventTypeStateSchema.extend({
  name: z.string(),
  handOver: eventTypeStateSchema.shape.handOver.unwrap().omit({ connection: true }).optional(),
});

const checkpointSchema = statusSchema.pick({ clusterId: true, servers: true, incidents: true, accepted: true }).extend({
  topics: z.array(topicSchema).default([]),
  eventTypes: z.array(eventTypeSchema).default([]),
  /**
   * The UID of the ConfigMap itself. An old copy that was restored from a backup has another UID than it states here.
   */
  writtenTo: z.string().optional(),
});

export const checkpointName = (resourceName: string) => `ocg-checkpoint-${digest(resourceName, NAME_DIGEST_LENGTH)}`;

/** The copy of a topic's history with the highest serial wins, and the checkpoint's copy must lose to any other. */
const withLowestSerial = ({ history, ...topic }: z.output<typeof topicSchema>) => ({
  ...topic,
  history: history?.boundary && { ...history, serial: -1 },
});

/** The part of status that must outlive the resource. */
export function durablePart(status: Status) {
  const part = checkpointSchema.parse(status);
  return { ...part, topics: part.topics.map(withLowestSerial) };
}

/** The ConfigMap to write, or `undefined` if `existing` is up to date or the cluster has never been reached. */
export function checkpointFor(
  { metadata }: Resource,
  status: Status,
  existing: FilesObject | undefined,
): FilesObject | undefined {
  const part = durablePart(status);
  const hasStoppedGroup = part.eventTypes.some(({ stoppedAt }) => stoppedAt);
  const text = JSON.stringify({ ...part, writtenTo: hasStoppedGroup ? existing?.metadata.uid : undefined });
  if (part.clusterId === undefined || existing?.data?.[FILE] === text) return undefined;
  const labels = { [GROUP_LABEL]: metadata.name, [CHECKPOINT_LABEL]: 'true' };
  return {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { namespace: metadata.namespace, name: checkpointName(metadata.name), labels },
    data: { [FILE]: text },
  };
}

const blankEntry = (name: string): EventTypeStatus => ({
  name,
  groupId: '',
  replicas: 0,
  readyReplicas: 0,
  reason: 'Starting',
  message: '',
});

/** Returns `undefined` for a ConfigMap whose text is not a valid checkpoint. */
function statusInCheckpoint({ metadata, data }: FilesObject): Status | undefined {
  try {
    const { writtenTo, eventTypes, ...rest } = checkpointSchema.parse(JSON.parse(data?.[FILE] ?? ''));
    // In a copy from a backup, the offsets of stopped groups are out of date: those groups may have read on since.
    const isOriginal = writtenTo === metadata.uid;
    const entries = eventTypes.map((entry) => ({
      ...blankEntry(entry.name),
      ...entry,
      stoppedAt: isOriginal ? entry.stoppedAt : undefined,
    }));
    return { observedGeneration: -1, ...rest, eventTypes: entries, topics: rest.topics.map(withLowestSerial) };
  } catch {
    return undefined;
  }
}

/** What a workload's pods read, according to its claim and their environment variables. */
export function inputOfWorkload(workload: Workload): EventTypeInput | undefined {
  const claim = claimOf(workload);
  if (!claim) return undefined;
  const { cluster, group, topics, alone } = claim;
  const pod = workload.spec?.template.spec;
  const key = variableOf(pod, 'OCG_KEY');
  const accepts = variableOf(pod, 'OCG_ACCEPTS')?.split(',');
  const sharedOrdering = variableOf(pod, 'OCG_ORDERING') === 'None' ? 'None' : 'PerKey';
  const ordering = alone ? 'Global' : sharedOrdering;
  return { cluster, group, topics, ordering, ...(key !== undefined && { key }), ...(accepts && { accepts }) };
}

/** Fills in what an event type reads from its workload, wherever status does not say. */
function withInputsFromWorkloads(status: Status, children: Child[]): Status {
  const entries = new Map(status.eventTypes?.map((it) => [it.name, it]));
  for (const workload of children.filter(isWorkload).filter(({ metadata }) => !metadata.deletionTimestamp)) {
    const name = eventTypeOf(workload) ?? '';
    // If status has been written and has no entry for the workload, its event type was removed and must not come back.
    const entry = entries.get(name) ?? (status.topics ? undefined : blankEntry(name));
    if (entry && !entry.reads) entries.set(name, { ...entry, reads: inputOfWorkload(workload) });
  }
  return entries.size > 0 ? { ...status, eventTypes: [...entries.values()] } : status;
}

/** The resource as the planner must see it: with a lost status recovered, and with its event types as they now run. */
export function withRecoveredStatus(
  resource: Resource,
  checkpoint: FilesObject | undefined,
  children: Child[],
): Resource {
  const recovered = resource.status.topics === undefined && checkpoint ? statusInCheckpoint(checkpoint) : undefined;
  return withRunningInputs({
    ...resource,
    status: withInputsFromWorkloads({ ...resource.status, ...recovered }, children),
  });
}

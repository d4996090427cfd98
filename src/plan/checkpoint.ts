/**
 * A backup tool and `kubectl replace --force` both drop status. So what status knows that could not be found out again is
 * also kept in a ConfigMap without an owner. An ordered growth is not in it: the broker keeps that.
 */
import { z } from 'zod';
import { eventTypeStateSchema, type Input } from '../api/event-type-state.ts';
import { isWorkload, type Child, type FilesObject, type Workload } from '../api/kubernetes.ts';
import { CHECKPOINT_LABEL, GROUP_LABEL } from '../api/names.ts';
import type { Resource } from '../api/resource.ts';
import { withRunningInputs } from '../api/running-inputs.ts';
import { statusSchema, type EventTypeStatus, type Status } from '../api/status.ts';
import { digest, eventTypeOf } from './children/naming.ts';
import { claimOf } from './claim.ts';
import { variableOf } from './pods.ts';

const FILE = 'checkpoint.json';

const { topics: topicList } = statusSchema.shape;
const topicSchema = topicList.unwrap().element.pick({
  name: true,
  id: true,
  acceptedPartitions: true,
  reportedPartitions: true,
  groups: true,
  history: true,
  throttledBrokers: true,
});

/** Whoever may write ConfigMaps may write this one, so it never says where to connect or with which Secret. */
const eventTypeSchema = eventTypeStateSchema.extend({
  name: z.string(),
  handOver: eventTypeStateSchema.shape.handOver.unwrap().omit({ connection: true }).optional(),
});

const checkpointSchema = statusSchema.pick({ clusterId: true, servers: true, incidents: true, accepted: true }).extend({
  topics: z.array(topicSchema).default([]),
  eventTypes: z.array(eventTypeSchema).default([]),
  /** The UID of the ConfigMap itself, which tells one that has lasted from an old copy out of a backup. */
  writtenTo: z.string().optional(),
});

export const checkpointName = (resourceName: string) => `ocg-checkpoint-${digest(resourceName, 16)}`;

/** A copy of a topic's history that is recalled must lose to any other. */
const withLowestSerial = ({ history, ...topic }: z.output<typeof topicSchema>) => ({
  ...topic,
  history: history?.boundary && { ...history, serial: -1 },
});

/** The part of status that must outlive the resource. */
export function durablePart(status: Status) {
  const part = checkpointSchema.parse(status);
  return { ...part, topics: part.topics.map(withLowestSerial) };
}

/** The ConfigMap to write, unless `present` says all that it should. */
export function checkpointFor(
  { metadata }: Resource,
  status: Status,
  present: FilesObject | undefined,
): FilesObject | undefined {
  const part = durablePart(status);
  const hasStopped = part.eventTypes.some(({ stoppedAt }) => stoppedAt);
  const text = JSON.stringify({ ...part, writtenTo: hasStopped ? present?.metadata.uid : undefined });
  if (part.clusterId === undefined || present?.data?.[FILE] === text) return undefined;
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

/** Text that is not ours counts as none. */
function statusIn({ metadata, data }: FilesObject): Status | undefined {
  try {
    const { writtenTo, eventTypes, ...rest } = checkpointSchema.parse(JSON.parse(data?.[FILE] ?? ''));
    // Since a backup was made, its stopped groups have read on.
    const hasLasted = writtenTo === metadata.uid;
    const entries = eventTypes.map((it) => ({
      ...blankEntry(it.name),
      ...it,
      stoppedAt: hasLasted ? it.stoppedAt : undefined,
    }));
    return { observedGeneration: -1, ...rest, eventTypes: entries, topics: rest.topics.map(withLowestSerial) };
  } catch {
    return undefined;
  }
}

export function inputOfWorkload(workload: Workload): Input | undefined {
  const claim = claimOf(workload);
  if (!claim) return undefined;
  const { cluster, group, topics, alone } = claim;
  const pod = workload.spec?.template.spec;
  const key = variableOf(pod, 'OCG_KEY');
  const accepts = variableOf(pod, 'OCG_ACCEPTS')?.split(',');
  const shared = variableOf(pod, 'OCG_ORDERING') === 'None' ? 'None' : 'PerKey';
  const ordering = alone ? 'Global' : shared;
  return { cluster, group, topics, ordering, ...(key !== undefined && { key }), ...(accepts && { accepts }) };
}

/** Where status does not say what an event type reads, its workload does. */
function withInputs(status: Status, children: Child[]): Status {
  const entries = new Map(status.eventTypes?.map((it) => [it.name, it]));
  for (const workload of children.filter(isWorkload).filter(({ metadata }) => !metadata.deletionTimestamp)) {
    const name = eventTypeOf(workload) ?? '';
    // A status that has no entry for it has seen the event type go.
    const entry = entries.get(name) ?? (status.topics ? undefined : blankEntry(name));
    if (entry && !entry.reads) entries.set(name, { ...entry, reads: inputOfWorkload(workload) });
  }
  return entries.size > 0 ? { ...status, eventTypes: [...entries.values()] } : status;
}

/** The resource as the planner must see it: with a lost status recalled, and with its event types as they run. */
export function withRecoveredStatus(
  resource: Resource,
  checkpoint: FilesObject | undefined,
  children: Child[],
): Resource {
  const recalled = resource.status.topics === undefined && checkpoint ? statusIn(checkpoint) : undefined;
  return withRunningInputs({ ...resource, status: withInputs({ ...resource.status, ...recalled }, children) });
}

/**
 * Translates an event type, its pods, and what the broker says of its group, into the scaler's `Sample` and
 * `ScalingPolicy`.
 */
import { milliseconds } from '../../api/duration.ts';
import { isWorkload } from '../../api/kubernetes.ts';
import type { Resource } from '../../api/resource.ts';
import type { EventTypeSpec } from '../../api/spec.ts';
import type { GroupFacts } from '../../model/broker-facts.ts';
import { sharesPartitions } from '../../model/broker-model.ts';
import type { DriverPolicy } from '../../model/driver-policy.ts';
import type { GroupProgress, PartitionPosition } from '../../model/position.ts';
import { childrenOf, podsOf, type ObjectIndex } from '../../observe/related-objects.ts';
import { filesNameOf } from '../../plan/children/client-files.ts';
import { eventTypeOf } from '../../plan/children/naming.ts';
import { chosenReplicas } from '../../plan/children/workload.ts';
import { isReady, mayRun, podProblemOf, startupSecondsOf } from '../../plan/pods.ts';
import { scheduledAt } from '../../plan/schedules.ts';
import { isScaledExternally, replicaLimitsOf, replicaRangeOf, scalingOf } from '../../plan/size.ts';
import type { MembershipSample, Sample, ScalingPolicy } from '../../scaling/sample.ts';

type SampledTopics = ScalingPolicy['topics'];

/** A group's positions at one moment. */
export interface OffsetSnapshot {
  topics: SampledTopics;
  /** The partitions of all topics in turn, or a single position if the consumers share partitions. */
  positions: PartitionPosition[];
  /** The sum of the end offsets of all topics. */
  written: number;
}

/**
 * Where consumers share partitions, positions count from the first sample, so the records that were already waiting then
 * have negative positions. Adding this keeps them all positive.
 */
const POOL_ORIGIN = 2 ** 40;

/** What `owners` has for a partition that is assigned to no member. */
const NO_OWNER = -1;

/** Adds the positions of all partitions up to one, for consumers that all draw on the same backlog. */
function pooledPosition(positions: PartitionPosition[], clockOffset: number): PartitionPosition {
  const total = (part: 'read' | 'end') => positions.reduce((sum, it) => sum + it[part], POOL_ORIGIN);
  const oldest = positions.reduce((time, { since = Infinity }) => Math.min(time, since), Infinity);
  return {
    read: total('read'),
    end: total('end'),
    awaitsMore: positions.some((it) => it.awaitsMore),
    since: oldest < Infinity ? oldest / 1000 + clockOffset : undefined,
  };
}

/**
 * Returns `undefined` if any position is unknown, as it is for a partition without a leader. `clockOffset` turns a
 * timestamp in seconds into sample time.
 */
export function offsetSnapshotOf(
  { topics, written }: GroupProgress,
  isPooled: boolean,
  clockOffset: number,
): OffsetSnapshot | undefined {
  const positions = topics.flatMap((it) => it.positions);
  if (!positions.every((position) => position !== undefined)) return undefined;
  const sizes = topics.map((topic) => ({ name: topic.name, partitions: topic.positions.length }));
  return { topics: sizes, written, positions: isPooled ? [pooledPosition(positions, clockOffset)] : positions };
}

/** Says which member owns each partition. Members that read only other topics are counted apart. */
export function membershipOf(group: GroupFacts, topics: SampledTopics): MembershipSample {
  const members = group.members.filter((member) => topics.some(({ name }) => member.topics.includes(name)));
  const owners = topics.flatMap(({ name, partitions }) => {
    const ownersInTopic = new Array<number>(partitions).fill(NO_OWNER);
    members.forEach(({ assignment }, index) => {
      const assigned = assignment.find(({ topic }) => topic === name)?.partitions ?? [];
      for (const partition of assigned.filter((it) => it < partitions)) ownersInTopic[partition] = index;
    });
    return ownersInTopic;
  });
  const others = group.members.filter((member) => member.topics.length > 0).length - members.length;
  return { rebalancing: group.rebalancing, owners, members: members.length, others };
}

/** An event type that another autoscaler sizes gets its present `replicas` as both its minimum and its maximum. */
export function scalingPolicyOf(
  eventType: EventTypeSpec,
  driver: DriverPolicy,
  {
    topics,
    replicas,
    assignsAcrossTopics,
  }: { topics: SampledTopics; replicas: number; assignsAcrossTopics: boolean | undefined },
): ScalingPolicy {
  const { targetLag, scaleDownAfter = '0s' } = scalingOf(eventType);
  const external = isScaledExternally(eventType);
  const partitionCounts = topics.map(({ partitions }) => partitions);
  const limits = {
    ...replicaLimitsOf(driver, partitionCounts, assignsAcrossTopics),
    scheduled: scheduledAt(eventType, Date.now()).minReplicas,
  };
  const range = external ? { min: replicas, max: replicas } : replicaRangeOf(eventType, limits);
  return {
    ...range,
    topics,
    external,
    assignsAcrossTopics,
    pooled: sharesPartitions(driver),
    targetSeconds: milliseconds(targetLag) / 1000,
    downAfterSeconds: milliseconds(scaleDownAfter) / 1000,
  };
}

export interface SampledPods extends Pick<Sample, 'replicas' | 'ready' | 'podProblem' | 'podStarts'> {
  /** The name of the client files, if all running pods have the same files. */
  filesName?: string | undefined;
}

/** Returns `undefined` while the event type has no workload. */
export function sampledPodsOf(cache: ObjectIndex, resource: Resource, eventType: string): SampledPods | undefined {
  const workload = childrenOf(cache, resource)
    .filter(isWorkload)
    .find((it) => eventTypeOf(it) === eventType);
  if (!workload) return undefined;
  const pods = podsOf(cache, resource).filter((pod) => eventTypeOf(pod) === eventType);
  const trouble = pods.map(podProblemOf).find(Boolean);
  const filesNames = new Set(pods.filter(mayRun).map(filesNameOf));
  return {
    filesName: filesNames.size === 1 ? [...filesNames][0] : undefined,
    replicas: chosenReplicas(workload),
    ready: pods.filter(isReady).length,
    podStarts: startupSecondsOf(pods),
    podProblem: trouble && { reason: trouble.reason, message: trouble.message },
  };
}

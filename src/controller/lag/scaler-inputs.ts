/** Puts an event type, its pods, and what the broker says of its group, into the scaler's terms. */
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
import { isReady, mayRun, startsOf, troubleOf } from '../../plan/pods.ts';
import { scheduledAt } from '../../plan/schedules.ts';
import { isExternal, rangeOf, replicaLimitsOf, scalingOf } from '../../plan/size.ts';
import type { MembershipSample, Sample, ScalingPolicy } from '../../scaling/sample.ts';

type Topics = ScalingPolicy['topics'];

export interface OffsetSnapshot {
  topics: Topics;
  positions: PartitionPosition[];
  written: number;
}

/** A pool's positions count from the first sample, so what was waiting by then lies below zero. */
const POOL_ORIGIN = 2 ** 40;

function pooled(positions: PartitionPosition[], clockOffset: number): PartitionPosition {
  const total = (part: 'read' | 'end') => positions.reduce((sum, it) => sum + it[part], POOL_ORIGIN);
  const oldest = positions.reduce((time, { since = Infinity }) => Math.min(time, since), Infinity);
  return {
    read: total('read'),
    end: total('end'),
    awaitsMore: positions.some((it) => it.awaitsMore),
    since: oldest < Infinity ? oldest / 1000 + clockOffset : undefined,
  };
}

/** `undefined` if any part is unknown, such as a partition without a leader. `clockOffset` turns a timestamp in seconds into sample time. */
export function offsetSnapshotOf(
  { topics, written }: GroupProgress,
  pools: boolean,
  clockOffset: number,
): OffsetSnapshot | undefined {
  const positions = topics.flatMap((it) => it.positions);
  if (!positions.every((position) => position !== undefined)) return undefined;
  const sizes = topics.map(({ name, positions: own }) => ({ name, partitions: own.length }));
  return { topics: sizes, written, positions: pools ? [pooled(positions, clockOffset)] : positions };
}

export function membershipOf({ rebalancing, members: all }: GroupFacts, topics: Topics): MembershipSample {
  const members = all.filter((member) => topics.some(({ name }) => member.topics.includes(name)));
  const owners = topics.flatMap(({ name, partitions }) => {
    const ofTopic = new Array<number>(partitions).fill(-1);
    members.forEach(({ assignment }, index) => {
      const held = assignment.find(({ topic }) => topic === name)?.partitions ?? [];
      for (const partition of held.filter((it) => it < partitions)) ofTopic[partition] = index;
    });
    return ofTopic;
  });
  const others = all.filter((member) => member.topics.length > 0).length - members.length;
  return { rebalancing, owners, members: members.length, others };
}

export function scalingPolicyOf(
  eventType: EventTypeSpec,
  driver: DriverPolicy,
  { topics, replicas, spreads }: { topics: Topics; replicas: number; spreads: boolean | undefined },
): ScalingPolicy {
  const { targetLag, scaleDownAfter = '0s' } = scalingOf(eventType);
  const external = isExternal(eventType);
  const counts = topics.map(({ partitions }) => partitions);
  const room = {
    ...replicaLimitsOf(driver, counts, spreads),
    scheduled: scheduledAt(eventType, Date.now()).minReplicas,
  };
  return {
    ...(external ? { min: replicas, max: replicas } : rangeOf(eventType, room)),
    topics,
    external,
    spreads,
    pooled: sharesPartitions(driver),
    targetSeconds: milliseconds(targetLag) / 1000,
    downAfterSeconds: milliseconds(scaleDownAfter) / 1000,
  };
}

/** `files` names the client files, once all pods have the same. */
export type Pods = Pick<Sample, 'replicas' | 'ready' | 'trouble' | 'podStarts'> & { files?: string | undefined };

/** Absent while it has no workload. */
export function podSummaryOf(cache: ObjectIndex, resource: Resource, eventType: string): Pods | undefined {
  const workload = childrenOf(cache, resource)
    .filter(isWorkload)
    .find((it) => eventTypeOf(it) === eventType);
  if (!workload) return undefined;
  const pods = podsOf(cache, resource).filter((pod) => eventTypeOf(pod) === eventType);
  const trouble = pods.map(troubleOf).find(Boolean);
  const files = new Set(pods.filter(mayRun).map(filesNameOf));
  return {
    files: files.size === 1 ? [...files][0] : undefined,
    replicas: chosenReplicas(workload),
    ready: pods.filter(isReady).length,
    podStarts: startsOf(pods),
    trouble: trouble && { reason: trouble.reason, message: trouble.message },
  };
}

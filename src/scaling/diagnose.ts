/** Works out the state that status shows for an event type, including the cause of lag that more pods cannot cure. */
import type { EventTypeReason } from '../api/reasons/index.ts';
import type { ConsumerState } from '../model/recommendation.ts';
import type { ScalingInputs } from './inputs.ts';
import { startsTooSlowly } from './timing.ts';
import { at, sum } from './vectors.ts';

/** The states that more pods would not change. Each of them causes a warning event. */
export const INCURABLE_REASONS = new Set<EventTypeReason>([
  'StuckPartition',
  'HotPartition',
  'SlowDownstream',
  'AtMaximum',
  'CrashLoop',
  'Unschedulable',
  'PodCannotStart',
  'WaitingForPods',
  'NotAssigned',
]);

/** The Durable profile turns off librdkafka's automatic offset store, so an application that relies on it never commits. */
const LIBRDKAFKA_CURE =
  'with librdkafka, it must store the offset of each record after processing it (store_offsets), or else set enable.auto.offset.store to true in clientConfig.librdkafka, which can lose a record in a crash';

/**
 * A partition becomes hot when it has the `enter` share of the backlog, and stays hot down to the `leave` share. The two
 * differ so that the state does not flap.
 */
const HOT_SHARE = { enter: 0.75, leave: 0.6 };
/** A group that was behind keeps up again only below this fraction of the target, so that the state does not flap. */
const CAUGHT_UP_FRACTION = 1 / 2;

function partitionName({ policy }: ScalingInputs, index: number): string {
  let partition = index;
  for (const { name, partitions } of policy.topics) {
    if (partition < partitions) return `partition ${partition} of topic "${name}"`;
    partition -= partitions;
  }
  return `partition ${index}`;
}

function stuck(inputs: ScalingInputs): ConsumerState | undefined {
  const { commits, sample } = inputs;
  // The partition that stopped first is the likeliest cause of the others.
  const [first] = inputs.stuck;
  if (first === undefined && !inputs.isOldestOvertaken) return undefined;
  if (!commits) {
    const message =
      'records wait, but the group commits nothing: check that the application commits, and is not stuck on a record';
    return { reason: 'NotCommitting', message: inputs.policy.pooled ? message : `${message}; ${LIBRDKAFKA_CURE}` };
  }
  if (first === undefined || inputs.policy.pooled) {
    const message =
      'a record stays unacknowledged, which more pods cannot cure: see what its consumer does with the oldest one';
    return { reason: 'StuckPartition', message };
  }
  const where = `${partitionName(inputs, first)} is stuck at offset ${sample.positions[first]?.read ?? 0}`;
  // The message mentions commits because pods that never commit also end up here, if their predecessors did commit.
  return {
    reason: 'StuckPartition',
    message: `${where}, which more pods cannot cure: see what its consumer does with the records there, and that it commits them (with librdkafka, by store_offsets)`,
  };
}

function notAssigned(inputs: ScalingInputs): ConsumerState | undefined {
  const { unassigned, sample } = inputs;
  const waiting = unassigned.find(
    (partition) => sample.positions[partition]?.read !== sample.positions[partition]?.end,
  );
  if (waiting === undefined) return undefined;
  return {
    reason: 'NotAssigned',
    message: `the group has members, but none is given ${partitionName(inputs, waiting)}, which more pods cannot cure: check that the application subscribes to that topic, and give it a groupId that no other application uses`,
  };
}

/** Returns the partition that has most of the readable backlog, if there is such a partition. */
export function hotPartition(
  { sample, policy, ignored }: ScalingInputs,
  minShare = HOT_SHARE.enter,
): number | undefined {
  const backlog = sample.positions.map(({ read, end }, partition) => (ignored.has(partition) ? 0 : end - read));
  const largest = backlog.reduce((best, records, index) => (records > at(backlog, best) ? index : best), 0);
  return backlog.length < 2 || policy.max < 2 || at(backlog, largest) < minShare * sum(backlog) ? undefined : largest;
}

function hot(inputs: ScalingInputs, previous: ConsumerState | undefined): ConsumerState | undefined {
  const largest = hotPartition(inputs, previous?.reason === 'HotPartition' ? HOT_SHARE.leave : HOT_SHARE.enter);
  if (largest === undefined) return undefined;
  const message = `${partitionName(inputs, largest)} holds most of the backlog, and only one pod can read it: spread its keys, or make the consumer faster`;
  return { reason: 'HotPartition', message };
}

/** Commits trail the work, so one commit interval of the measured wait does not count. */
function isBehind(
  { lagSeconds = 0, commitSeconds, policy }: ScalingInputs,
  previous: ConsumerState | undefined,
): boolean {
  const wasBehind = previous !== undefined && previous.reason !== 'KeepingUp' && previous.reason !== 'Asleep';
  return wasBehind
    ? lagSeconds > policy.targetSeconds * CAUGHT_UP_FRACTION + commitSeconds
    : lagSeconds > policy.targetSeconds + commitSeconds;
}

function keepingUp(inputs: ScalingInputs): ConsumerState {
  const { policy } = inputs;
  const fact = 'no record is known to wait longer than targetLag';
  const caveat =
    'but a pod takes too long to start for a first burst to be met in time; spare pods are kept after a burst, and minReplicas or scaling.schedules can provide them for the first';
  const warns = policy.min < policy.max && inputs.isStartKnown && startsTooSlowly(inputs);
  return { reason: 'KeepingUp', message: warns ? `${fact}, ${caveat}` : fact };
}

function cureAtMaximum({ policy, isCapped, membersPerPod }: ScalingInputs): string {
  if (isCapped) return 'raise maxReplicas';
  if (!policy.assignsAcrossTopics && policy.topics.length > 1)
    return 'its assignor splits each topic on its own, so more pods would get nothing: make the consumer faster, or use the cooperative-sticky or round-robin assignor';
  return `it has a ${membersPerPod > 1 ? 'consumer' : 'pod'} for each partition, so make the consumer faster`;
}

export function diagnose(inputs: ScalingInputs, previous: ConsumerState | undefined): ConsumerState {
  const { sample, policy, lag, saturationLimit, hasOverduePods } = inputs;
  if (sample.replicas === 0 && lag === 0 && !policy.external)
    return { reason: 'Asleep', message: 'nothing waits; the next record starts a pod' };
  if (sample.podProblem && sample.ready < sample.replicas && lag > 0) return sample.podProblem;
  const blocked = notAssigned(inputs) ?? stuck(inputs);
  if (blocked) return blocked;
  if (saturationLimit !== undefined) {
    return {
      reason: 'SlowDownstream',
      message: `more pods processed no more records: look ${policy.pooled ? 'for a hot key with kubectl ocg keys, or ' : ''}at what they share, such as a database`,
    };
  }
  if (!isBehind(inputs, previous)) return keepingUp(inputs);
  if (hasOverduePods)
    return {
      reason: 'WaitingForPods',
      message: 'records wait longer than targetLag, and some pods have not joined the group',
    };
  const hotState = hot(inputs, previous);
  if (hotState) return hotState;
  if (sample.replicas >= policy.max && !policy.external)
    return { reason: 'AtMaximum', message: `records wait longer than targetLag: ${cureAtMaximum(inputs)}` };
  return { reason: 'Behind', message: 'records wait longer than targetLag' };
}

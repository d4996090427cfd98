/** Says how an event type is doing, and names the cause of lag that pods cannot cure. */
import type { EventTypeReason } from '../api/reasons/index.ts';
import type { ConsumerState } from '../model/recommendation.ts';
import type { ScalingInputs } from './inputs.ts';
import { isTight } from './timing.ts';
import { at, sum } from './vectors.ts';

/** States that more pods would not change. Each is worth a warning. */
export const INCURABLE = new Set<EventTypeReason>([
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

/** Of the backlog. The two differ so that the state does not flicker. */
const HOT_SHARE = { enter: 0.75, leave: 0.6 };

function nameOf({ goal }: ScalingInputs, index: number): string {
  let partition = index;
  for (const { name, partitions } of goal.topics) {
    if (partition < partitions) return `partition ${partition} of topic "${name}"`;
    partition -= partitions;
  }
  return `partition ${index}`;
}

function stuck(picture: ScalingInputs): ConsumerState | undefined {
  const { commits, sample } = picture;
  // The first to stop is the likeliest cause of the others.
  const [first] = picture.stuck;
  if (first === undefined && !picture.overtaken) return undefined;
  if (!commits) {
    const message =
      'records wait, but the group commits nothing: check that the application commits, and is not stuck on a record';
    return { reason: 'NotCommitting', message: picture.goal.pooled ? message : `${message}; ${LIBRDKAFKA_CURE}` };
  }
  if (first === undefined || picture.goal.pooled) {
    const message =
      'a record stays unacknowledged, which more pods cannot cure: see what its consumer does with the oldest one';
    return { reason: 'StuckPartition', message };
  }
  const where = `${nameOf(picture, first)} is stuck at offset ${sample.positions[first]?.read ?? 0}`;
  // Pods that never commit are also seen here, if the pods that they replaced did commit.
  return {
    reason: 'StuckPartition',
    message: `${where}, which more pods cannot cure: see what its consumer does with the records there, and that it commits them (with librdkafka, by store_offsets)`,
  };
}

function notAssigned(picture: ScalingInputs): ConsumerState | undefined {
  const { unassigned, sample } = picture;
  const waiting = unassigned.find(
    (partition) => sample.positions[partition]?.read !== sample.positions[partition]?.end,
  );
  if (waiting === undefined) return undefined;
  return {
    reason: 'NotAssigned',
    message: `the group has members, but none is given ${nameOf(picture, waiting)}, which more pods cannot cure: check that the application subscribes to that topic, and give it a groupId that no other application uses`,
  };
}

/** The partition that holds most of the backlog that can be read, if one does. */
export function hotPartition({ sample, goal, ignored }: ScalingInputs, share = HOT_SHARE.enter): number | undefined {
  const backlog = sample.positions.map(({ read, end }, partition) => (ignored.has(partition) ? 0 : end - read));
  const largest = backlog.reduce((best, records, index) => (records > at(backlog, best) ? index : best), 0);
  return backlog.length < 2 || goal.max < 2 || at(backlog, largest) < share * sum(backlog) ? undefined : largest;
}

function hot(picture: ScalingInputs, before: ConsumerState | undefined): ConsumerState | undefined {
  const largest = hotPartition(picture, before?.reason === 'HotPartition' ? HOT_SHARE.leave : HOT_SHARE.enter);
  if (largest === undefined) return undefined;
  const message = `${nameOf(picture, largest)} holds most of the backlog, and only one pod can read it: spread its keys, or make the consumer faster`;
  return { reason: 'HotPartition', message };
}

/** Commits trail the work, so that much of the wait is not real. The way back is longer, so that the state does not flicker. */
function isBehind({ lagSeconds = 0, commitSeconds, goal }: ScalingInputs, before: ConsumerState | undefined): boolean {
  const wasBehind = before !== undefined && before.reason !== 'KeepingUp' && before.reason !== 'Asleep';
  return wasBehind
    ? lagSeconds > goal.targetSeconds / 2 + commitSeconds
    : lagSeconds > goal.targetSeconds + commitSeconds;
}

function keepingUp(picture: ScalingInputs): ConsumerState {
  const { goal } = picture;
  const fact = 'no record is known to wait longer than targetLag';
  const caveat =
    'but a pod takes too long to start for a first burst to be met in time; it holds a reserve after one, and minReplicas or scaling.schedules can provide for it';
  const warns = goal.min < goal.max && picture.isStartKnown && isTight(picture);
  return { reason: 'KeepingUp', message: warns ? `${fact}, ${caveat}` : fact };
}

function cureAtMaximum({ goal, isCapped, membersPerPod }: ScalingInputs): string {
  if (isCapped) return 'raise maxReplicas';
  if (!goal.spreads && goal.topics.length > 1)
    return 'its assignor splits each topic on its own, so more pods would get nothing: make the consumer faster, or use the cooperative-sticky or round-robin assignor';
  return `it has a ${membersPerPod > 1 ? 'consumer' : 'pod'} for each partition, so make the consumer faster`;
}

export function diagnose(picture: ScalingInputs, before: ConsumerState | undefined): ConsumerState {
  const { sample, goal, lag, ceiling, shorthanded } = picture;
  if (sample.replicas === 0 && lag === 0 && !goal.external)
    return { reason: 'Asleep', message: 'nothing waits; the next record starts a pod' };
  if (sample.trouble && sample.ready < sample.replicas && lag > 0) return sample.trouble;
  const blocked = notAssigned(picture) ?? stuck(picture);
  if (blocked) return blocked;
  if (ceiling !== undefined) {
    return {
      reason: 'SlowDownstream',
      message: `more pods processed no more records: look ${goal.pooled ? 'for a hot key with kubectl ocg keys, or ' : ''}at what they share, such as a database`,
    };
  }
  if (!isBehind(picture, before)) return keepingUp(picture);
  if (shorthanded)
    return {
      reason: 'WaitingForPods',
      message: 'records wait longer than targetLag, and some pods have not joined the group',
    };
  return (
    hot(picture, before) ??
    (sample.replicas >= goal.max && !goal.external
      ? { reason: 'AtMaximum', message: `records wait longer than targetLag: ${cureAtMaximum(picture)}` }
      : { reason: 'Behind', message: 'records wait longer than targetLag' })
  );
}

/**
 * Carries out a confirmed move of a group's offsets. Each plan acts only on the phase that status has stored, so the
 * operator may be killed at any point.
 *
 * - `Stopping`: the event type counts as paused. Once its group is empty, the present and the new offsets are stored.
 * - `Moving`: the new offsets are committed, unless the group has them already.
 * - `Done` or `Failed`: the pods may start again.
 */
import type { EventTypeState } from '../../api/event-type-state.ts';
import { isLibraryMetadata } from '../../api/finished-records.ts';
import { isUnderWay, type OffsetMove, type OffsetPreview } from '../../api/offset-request.ts';
import type { Step } from '../../model/action.ts';
import { waiting } from '../../model/finding.ts';
import { occurrenceId } from '../acceptance.ts';
import { hasPods, type EventTypeContext, type ObservedInput } from '../event-type-context.ts';
import { SETTLE_MS } from '../group/moved-offsets.ts';
import {
  offsetsByTopic,
  partitionProgressOf,
  positionIn,
  storedOffsets,
  type PartitionProgress,
} from '../group/partition-progress.ts';
import { countEffect, offsetFor } from './effect.ts';
import { changeInLog, hidesSkippedRecords, mismatchOf, obstacleToMove, obstacleToRestart } from './obstacles.ts';
import { answerRequest } from './preview.ts';
import { reachableOffset } from './replay-target.ts';
import { resolveSkip } from './skip-target.ts';

const RESTORED = 'the resource was restored meanwhile: check its offsets, and ask again if need be';

export interface OffsetMovePlan extends Step {
  /** These fields replace those that status has stored. A field that is absent stays as it is. */
  state: Pick<EventTypeState, 'offsetMove' | 'stoppedAt' | 'rewindTime' | 'acceptedRewindTime'> & {
    offsetPreview?: OffsetPreview | undefined;
  };
}

const nowOf = ({ observed }: EventTypeContext) => new Date(observed.now).toISOString();

const waitFor = (move: OffsetMove, what: string): OffsetMovePlan => ({
  state: { offsetMove: move },
  finding: waiting('MovingOffsets', `moving the offsets of group "${move.group}" as requested: ${what}`),
});

const fail = (context: EventTypeContext, move: OffsetMove, failure: string): OffsetMovePlan =>
  waitFor({ ...move, phase: 'Failed', failure, metadata: undefined, endTime: nowOf(context) }, 'giving up');

/** The backup may be older than the end of the move, so going on could repeat it. */
const wasRestored = ({ observed }: EventTypeContext, move: OffsetMove) =>
  move.resourceUid !== observed.resource.metadata.uid;

/** A pod of the user's own workload may still commit while it terminates. */
const mayHavePods = (context: EventTypeContext) => hasPods(context) || Boolean(context.target?.value?.existing);

/** The group has stopped. Its offsets are final now, so the move is worked out again from them. */
function prepareCommit(
  context: EventTypeContext,
  input: ObservedInput,
  partitions: PartitionProgress[],
  move: OffsetMove,
): OffsetMovePlan {
  const change = changeInLog(partitions, move);
  if (change) return fail(context, move, change);
  const to = storedOffsets(input, partitions, (it) => reachableOffset(it, offsetFor(move.to, it), move.isForwardOnly));
  const commit = move.skips
    ? resolveSkip(context, input, partitions, move.skips)
    : { to, ...countEffect(partitions, to) };
  if ('refusal' in commit)
    return commit.isTemporary ? waitFor(move, commit.refusal) : fail(context, move, commit.refusal);
  const hidden = hidesSkippedRecords(context, partitions, commit.to);
  if (hidden) return fail(context, move, hidden);

  const moved = partitions.filter((it) => offsetFor(commit.to, it) !== undefined);
  const from = storedOffsets(input, moved, positionIn);
  return waitFor({ ...move, ...commit, from, phase: 'Moving' }, 'committing them');
}

function stop(
  context: EventTypeContext,
  input: ObservedInput,
  partitions: PartitionProgress[],
  move: OffsetMove,
): OffsetMovePlan {
  const obstacle = obstacleToMove(context, input) ?? obstacleToRestart(context, input);
  if (obstacle) return fail(context, move, obstacle);
  if (mayHavePods(context)) return waitFor(move, 'waiting for the pods to stop');
  if (input.group.members.length > 0) return waitFor(move, 'waiting for the last members to leave the group');
  // A consumer that assigns itself partitions is no member, and shows only by its commits. Each starts the wait again.
  const stoppedAt = occurrenceId(
    move.id,
    partitions.map((it) => it.committed),
  );
  const hasSettled = context.timers.hasLasted(`Stopped at ${stoppedAt}`, SETTLE_MS);
  return hasSettled ? prepareCommit(context, input, partitions, move) : waitFor(move, 'waiting for the last commits');
}

/**
 * Whether the commits have the metadata that the move gives them, or `undefined` if that cannot be read now. A skip may
 * change nothing else. Nor may a replay, which must still clear the library's list of finished records.
 */
function hasMetadata(
  { observed }: EventTypeContext,
  moved: PartitionProgress[],
  { group, skips, isForwardOnly, metadata = '' }: OffsetMove,
): boolean | undefined {
  if (isForwardOnly) return true;
  for (const [topic, partitions] of Map.groupBy(moved, (it) => it.topic)) {
    const reply = observed.inquiries.ask({ ask: 'CommitMetadata', groupId: group, topic });
    if (!reply.known) return undefined;
    const found = partitions.map(({ index }) => reply.value[index] ?? '');
    if (skips ? found.some((it) => it !== metadata) : found.some(isLibraryMetadata)) return false;
  }
  return true;
}

function finish(
  context: EventTypeContext,
  input: ObservedInput,
  partitions: PartitionProgress[],
  move: OffsetMove,
): OffsetMovePlan {
  const endTime = nowOf(context);
  const plan = waitFor({ ...move, phase: 'Done', metadata: undefined, endTime }, 'starting the pods again');
  // From here on, the checks of a stopped group take the new offsets for the place where it stopped.
  plan.state.stoppedAt = storedOffsets(
    input,
    partitions,
    (it) => offsetFor(move.to, it) ?? it.stoppedAt ?? it.committed,
  );
  if (move.repeats > 0 || move.crossesGrowth) plan.state.rewindTime = endTime;
  if (move.crossesGrowth) plan.state.acceptedRewindTime = endTime;
  return plan;
}

function commit(
  context: EventTypeContext,
  input: ObservedInput,
  partitions: PartitionProgress[],
  move: OffsetMove,
): OffsetMovePlan {
  const moved = partitions.filter((it) => offsetFor(move.to, it) !== undefined);
  const hasArrived = (it: PartitionProgress) => it.committed === offsetFor(move.to, it);
  const hasNewMetadata = hasMetadata(context, moved, move);
  if (hasNewMetadata === undefined) return waitFor(move, 'waiting for the broker');
  if (moved.every(hasArrived) && hasNewMetadata) return finish(context, input, partitions, move);
  if (wasRestored(context, move)) return fail(context, move, RESTORED);
  // The offsets may have been committed already, and the pods may have read on to where they were before.
  if (mayHavePods(context)) {
    return fail(
      context,
      move,
      'someone has started its pods meanwhile: check whether the offsets were moved, and ask again if not',
    );
  }

  // Retention may have moved the start of the log meanwhile, which is no change to the group.
  const isUntouched = (it: PartitionProgress) =>
    positionIn(it) === Math.max(offsetFor(move.from, it) ?? 0, it.bounds.start);
  if (!moved.every((it) => hasArrived(it) || isUntouched(it))) {
    return fail(context, move, 'someone else has changed its offsets meanwhile: ask again');
  }
  const obstacle = moved.every(isUntouched) && (obstacleToMove(context, input) ?? changeInLog(partitions, move));
  if (obstacle) return fail(context, { ...move, from: undefined }, obstacle);
  if (input.group.members.length > 0) return waitFor(move, 'waiting for the group to be empty');

  // A commit replaces the library's list of finished records, which a jump must keep where the offset stays.
  const toCommit = move.isForwardOnly ? moved.filter((it) => !hasArrived(it)) : moved;
  const offsets = offsetsByTopic(toCommit, (it) => offsetFor(move.to, it));
  return {
    ...waitFor(move, 'committing them'),
    actions: [{ do: 'Commit', groupId: move.group, offsets, metadata: move.metadata }],
  };
}

function continueMove(context: EventTypeContext, move: OffsetMove): OffsetMovePlan {
  const { observed, timers } = context;
  if (move.phase === 'Stopping' && wasRestored(context, move)) return fail(context, move, RESTORED);
  // The old cluster's offsets cannot be seen any more, and the hand-over may need the pods to drain it.
  if ((observed.broker.value?.cluster.id ?? move.cluster) !== move.cluster) {
    return fail(context, move, 'the spec has come to mean another cluster meanwhile: check the offsets on the old one');
  }
  const input = context.input.value;
  const mismatch = input && mismatchOf(input, move);
  if (mismatch) return fail(context, move, mismatch);

  const partitions = input && partitionProgressOf(context, input);
  let plan = waitFor(move, 'waiting for the broker');
  if (partitions) plan = (move.phase === 'Stopping' ? stop : commit)(context, input, partitions, move);

  // Offsets that were committed in time count as moved, however late the operator sees that. So it must see them first.
  const mayBeCommitted = move.phase === 'Moving' && !partitions;
  if (isUnderWay(plan.state.offsetMove) && !mayBeCommitted && timers.hasReached(Date.parse(move.deadline))) {
    return fail(
      context,
      move,
      'its group was not empty, or its offsets could not be committed, within 15 minutes of the request: stop any other consumer in the group, and ask again',
    );
  }
  return plan;
}

export function planOffsetMove(context: EventTypeContext): OffsetMovePlan {
  const { preview, started } = answerRequest(context);
  const stored = context.stored?.offsetMove;
  let plan: OffsetMovePlan = { state: {} };
  if (started) plan = waitFor(started, 'waiting for the pods to stop');
  else if (stored && isUnderWay(stored)) plan = continueMove(context, stored);
  return { ...plan, state: { ...plan.state, offsetPreview: preview } };
}

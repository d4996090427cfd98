/**
 * Recognises a consumer that chooses its partitions with `assign()`. It never joins its group, and shows only by its
 * commits.
 */
import { storedEventType } from '../../api/status.ts';
import { hasOffsets } from '../../model/broker-model.ts';
import { stalled, type Finding } from '../../model/finding.ts';
import { shortDigest } from '../children/naming.ts';
import type { EventTypeContext, ObservedInput } from '../event-type-context.ts';
import { isReady } from '../pods.ts';

/**
 * How long a ready pod is given to join. An application without a readiness probe counts as ready while it is still
 * starting.
 */
export const JOIN_WITHIN_MS = 45_000;

/** A timer with this prefix and a digest of the claim records that the consumer is self-assigned. */
export const SELF_ASSIGNED_PREFIX = 'SelfAssigned ';
/** A timer with this prefix and a digest of the offsets records since when those have been the group's offsets. */
const COMMITTED_PREFIX = 'Committed ';

const selfAssignedTimer = ({ claim }: ObservedInput) =>
  SELF_ASSIGNED_PREFIX + shortDigest([claim.cluster, claim.group, claim.topics]);

const offsetsTimer = ({ claim, group }: ObservedInput) =>
  COMMITTED_PREFIX + shortDigest(claim.topics.map((topic) => group.committed.get(topic)));

export const hasReadyPods = ({ pods, target }: EventTypeContext) => pods.some(isReady) || Boolean(target?.value?.ready);

/** Whether the offsets have stayed the same, with pods ready, for as long as a pod is given to join. */
export const hasStoppedCommitting = ({ timers }: EventTypeContext, input: ObservedInput) =>
  timers.hasLasted(offsetsTimer(input), JOIN_WITHIN_MS);

/**
 * Whether status shows that the operator had recognised the consumer before it restarted. If it had seen no commit, it
 * would have reported these pods as `NotJoined` by now.
 */
function wasRecognisedBeforeRestart({ observed, eventType }: EventTypeContext, { group }: ObservedInput): boolean {
  const { status } = observed.resource;
  const stored = storedEventType(status, eventType.name);
  const ready = status.conditions?.find(({ type }) => type === 'Ready');
  if (stored?.reason === 'SelfAssigned') return true;
  if (!group.neverJoined || !stored?.readyReplicas || ready?.status !== 'True') return false;
  return observed.now - Date.parse(ready.lastTransitionTime) > JOIN_WITHIN_MS;
}

/**
 * Whether a group that nobody has joined has read everything. The offsets that the operator commits are at the start of
 * the log, unless `startFrom` is `Latest`, so only a consumer can have moved them further.
 */
function hasReadEverything({ eventType, recommendation }: EventTypeContext, { group, topics }: ObservedInput): boolean {
  if (!group.neverJoined || eventType.startFrom === 'Latest' || recommendation?.lag !== 0) return false;
  return [...topics].some(
    ([name, { bounds }]) =>
      bounds.known && bounds.value.some((it, index) => it && (group.committed.get(name)?.[index] ?? 0) > it.start),
  );
}

/**
 * Whether the event type's consumers commit without joining. Once seen, that is remembered through idle times and new
 * pods, until a member joins. Every plan must call this, because a timer that a plan does not use is dropped.
 */
export function isSelfAssigned(context: EventTypeContext, input: ObservedInput): boolean {
  const { observed, eventType, timers } = context;
  if (!hasOffsets(observed.driver) || input.ownership.live.length > 0) return false;
  const previous = observed.reconcileState.timerStarts.get(eventType.name);
  const currentOffsets = offsetsTimer(input);
  const isWatched = hasReadyPods(context) && input.ownership.dead.length === 0 && input.group.committed.size > 0;
  if (isWatched) timers.since.set(currentOffsets, previous?.get(currentOffsets) ?? observed.now);
  const hasMoved = [...(previous?.keys() ?? [])].some((it) => it.startsWith(COMMITTED_PREFIX) && it !== currentOffsets);
  const hasCommitted = isWatched && (hasMoved || hasReadEverything(context, input));

  const timer = selfAssignedTimer(input);
  const isKnown = previous ? previous.has(timer) : wasRecognisedBeforeRestart(context, input);
  if (!isKnown && !hasCommitted) return false;
  timers.since.set(timer, previous?.get(timer) ?? observed.now);
  return true;
}

/**
 * Reports what the spec asks for that works only if the consumer joins its group. A single Global pod need not join,
 * since its StatefulSet already keeps it alone.
 */
export function selfAssignmentProblem({ eventType, pods }: EventTypeContext): Finding | undefined {
  const fact = 'its consumer commits without joining the group';
  if (eventType.failoverAfter !== undefined) {
    const message = `${fact}, so failoverAfter cannot tell whether it still runs: use subscribe() in place of assign(), or remove failoverAfter`;
    return stalled('SelfAssigned', message);
  }
  // The pods of a Deployment are all alike, so none can know which partitions are its own.
  if (eventType.ordering === 'Global' || pods.filter(isReady).length < 2) return undefined;
  const message = `${fact}, so several pods may read one partition: use subscribe() in place of assign(), or set minReplicas and maxReplicas to 1`;
  return { ...stalled('SelfAssigned', message), order: 'Unknown' };
}

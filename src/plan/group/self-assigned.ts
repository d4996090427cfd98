/** Recognises a consumer that chooses its partitions with `assign()`. It never joins its group, and shows only by its commits. */
import { storedEventType } from '../../api/status.ts';
import { hasOffsets } from '../../model/broker-model.ts';
import { stalled, type Finding } from '../../model/finding.ts';
import { digest } from '../children/naming.ts';
import type { EventTypeContext, Source } from '../event-type-context.ts';
import { isReady } from '../pods.ts';

/** An application without a readiness probe is called ready while it starts. */
export const JOIN_WITHIN_MS = 45_000;

/** The timers' states begin with these. The first is followed by the claim, and the second by the offsets. */
export const SELF_ASSIGNED = 'SelfAssigned ';
const COMMITTED = 'Committed ';

const selfAssignedState = ({ claim }: Source) =>
  SELF_ASSIGNED + digest(JSON.stringify([claim.cluster, claim.group, claim.topics]), 12);

const offsetsState = ({ claim, group }: Source) =>
  COMMITTED + digest(JSON.stringify(claim.topics.map((topic) => group.committed.get(topic))), 12);

export const hasReadyPods = ({ pods, target }: EventTypeContext) => pods.some(isReady) || Boolean(target?.value?.ready);

/** Whether the offsets have stayed as they are, under ready pods, for as long as a pod is given to join. */
export const hasStoppedCommitting = ({ timers }: EventTypeContext, source: Source) =>
  timers.lasted(offsetsState(source), JOIN_WITHIN_MS);

/** After a restart of the operator: its predecessor would have reported these pods by now, had it seen no commit. */
function wasAccepted({ observed, eventType }: EventTypeContext, { group }: Source): boolean {
  const { status } = observed.resource;
  const stored = storedEventType(status, eventType.name);
  const ready = status.conditions?.find(({ type }) => type === 'Ready');
  if (stored?.reason === 'SelfAssigned') return true;
  if (!group.neverJoined || !stored?.readyReplicas || ready?.status !== 'True') return false;
  return observed.now - Date.parse(ready.lastTransitionTime) > JOIN_WITHIN_MS;
}

/** The operator's own first offsets are at the log's start, unless `startFrom` is `Latest`. So a consumer has moved these. */
function hasReadEverything({ eventType, advice }: EventTypeContext, { group, topics }: Source): boolean {
  if (!group.neverJoined || eventType.startFrom === 'Latest' || advice?.lag !== 0) return false;
  return [...topics].some(
    ([name, { bounds }]) =>
      bounds.known && bounds.value.some((it, index) => it && (group.committed.get(name)?.[index] ?? 0) > it.start),
  );
}

/**
 * Whether the event type's consumers commit without joining. Once seen, that is remembered through idle times and new
 * pods, until a member joins. It must be asked in every plan, since timers forget what they are not asked.
 */
export function isSelfAssigned(situation: EventTypeContext, source: Source): boolean {
  const { observed, eventType, timers } = situation;
  if (!hasOffsets(observed.driver) || source.census.present.length > 0) return false;
  const earlier = observed.memory.since.get(eventType.name);
  const offsets = offsetsState(source);
  const isWatched = hasReadyPods(situation) && source.census.dead.length === 0 && source.group.committed.size > 0;
  if (isWatched) timers.since.set(offsets, earlier?.get(offsets) ?? observed.now);
  const hasMoved = isWatched && [...(earlier?.keys() ?? [])].some((it) => it.startsWith(COMMITTED) && it !== offsets);

  const state = selfAssignedState(source);
  const isKnown = earlier ? earlier.has(state) : wasAccepted(situation, source);
  if (!isKnown && !hasMoved && !(isWatched && hasReadEverything(situation, source))) return false;
  timers.since.set(state, earlier?.get(state) ?? observed.now);
  return true;
}

/** What the spec asks for that takes a member. One Global pod needs none, since its StatefulSet keeps it alone. */
export function needsMembership({ eventType, pods }: EventTypeContext): Finding | undefined {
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

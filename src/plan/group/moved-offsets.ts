/**
 * Keeps a pod from starting on offsets that someone has moved past unread records. Offsets can be moved or deleted only
 * while a group has no members, so status remembers in `stoppedAt` where the group was when its pods stopped.
 */
import type { EventTypeState } from '../../api/event-type-state.ts';
import type { Step } from '../../model/action.ts';
import { noTopicId } from '../../model/broker-facts.ts';
import { hasOffsets } from '../../model/broker-model.ts';
import { waiting, type Finding } from '../../model/finding.ts';
import { counted } from '../../model/wording.ts';
import { isAccepted, occurrenceId } from '../acceptance.ts';
import { hasClaim } from '../claim.ts';
import { hasPods, type EventTypeContext, type ObservedInput } from '../event-type-context.ts';
import { activeGrowth } from '../growth/history.ts';
import { isScaledExternally } from '../size.ts';
import { lostOffsets } from './lost-offsets.ts';
import {
  MAX_STORED_PARTITIONS,
  NO_OFFSET,
  partitionProgressOf,
  storedOffsets,
  type PartitionProgress,
} from './partition-progress.ts';
import { repairOffsets } from './repair-offsets.ts';
import { handOverStarts } from './start-offsets.ts';

/**
 * Offsets are remembered only after they have stayed the same for this long. A pod's last commit may land after the
 * offsets were read, and before the pod was seen to be gone.
 */
export const SETTLE_MS = 2000;

/** While pods run, status remembers no offsets. */
const RUNNING = { stoppedAt: undefined, movedBy: undefined };

export interface OffsetsPlan extends Step {
  /** These fields replace those that status has stored. A field that is absent stays as it is. */
  state: Pick<EventTypeState, 'stoppedAt' | 'movedBy' | 'rewindTime'>;
  startBlockedBy?: Finding | undefined;
}

/**
 * Whether the event type has read before and is sure to have no pods now. Under an autoscaler of the user's that is
 * never sure unless it is paused, because a pod may come and go without the operator seeing it.
 */
function isStopped(context: EventTypeContext): boolean {
  const { eventType, stored, stoppedForGrowth } = context;
  if (!stored?.reads || hasPods(context) || (isScaledExternally(eventType) && !eventType.paused)) return false;
  return stoppedForGrowth === undefined;
}

/** An ordered growth moves the offsets of its new partitions on purpose, so those are neither remembered nor compared. */
function withoutNewPartitions({ observed }: EventTypeContext, partitions: PartitionProgress[]): PartitionProgress[] {
  return partitions.filter(({ topic, index }) => index < (activeGrowth(observed, topic)?.from ?? Infinity));
}

/** Only a member with partitions counts. The operator itself joins an idle group for a moment, but takes none. */
const hasReader = ({ ownership }: ObservedInput) => ownership.live.some(({ assignment }) => assignment.length > 0);

/** Skipped records that retention has since deleted still count, because nothing else would report them. */
const skippedIn = ({ committed = 0, stoppedAt = Infinity }: PartitionProgress) => Math.max(0, committed - stoppedAt);

/** Raises an incident if the offsets have moved forward, and returns it unless it has been accepted. */
function reportSkipped(
  { observed, eventType, incidents }: EventTypeContext,
  { claim }: ObservedInput,
  partitions: PartitionProgress[],
) {
  const moved = partitions.filter((it) => skippedIn(it) > 0);
  const id = occurrenceId(
    claim.group,
    moved.map(({ topic, index, stoppedAt, committed }) => [topic, index, stoppedAt, committed]),
  );
  const [first] = moved;
  if (!first || isAccepted(observed.resource, id)) return undefined;
  const records = moved.reduce((total, it) => total + skippedIn(it), 0);
  const incident = {
    id,
    reason: 'OffsetsMoved' as const,
    eventType: eventType.name,
    records,
    message: `while it had no pods, someone moved group "${claim.group}" past ${counted(records, 'unread record')}, first from offset ${first.stoppedAt ?? 0} of partition ${first.index} of topic "${first.topic}", so no pod starts: move the offsets back or, to skip those records, run`,
  };
  incidents.raise(incident);
  return incidents.all.find((it) => it.id === id);
}

/**
 * Some tools move offsets by joining the group. What such a client has done is judged only after it has left. Until
 * then, no pod starts if the offsets have moved.
 */
function whileOtherClientReads(
  { stored }: EventTypeContext,
  { claim }: ObservedInput,
  partitions: PartitionProgress[],
): OffsetsPlan {
  const message = `another client is in group "${claim.group}", and its offsets have moved since the pods stopped: stop that client`;
  // A move back also waits until the client has left, since only then is the incident withdrawn.
  const hasMoved = stored?.movedBy !== undefined || partitions.some((it) => skippedIn(it) > 0);
  return { state: {}, startBlockedBy: hasMoved ? waiting('GroupInUse', message) : undefined };
}

/**
 * After a hand-over, someone may set the new group's offsets before its first pod starts. To catch a skip there too,
 * this treats the place where the group was meant to start as the place where it stopped.
 */
function withHandOverStarts(context: EventTypeContext, { claim, group, topics }: ObservedInput): EventTypeContext {
  const { stored, workload } = context;
  if (workload && hasClaim(workload, claim)) return context;
  const starts = (handOverStarts(context).value ?? []).flatMap(({ topic, id, offsets, unset }) => {
    const view = topics.get(topic);
    const committed = group.committed.get(topic);
    if (!unset || !committed) return [];
    if (!view || ![view.id, ''].includes(id)) return [];
    if (stored?.stoppedAt?.some((it) => it.topic === topic)) return [];
    const earliest = committed.map((offset = NO_OFFSET, partition) => Math.min(offset, offsets[partition] ?? 0));
    return [{ topic, id: view.id, offsets: earliest }];
  });
  if (!stored || starts.length === 0) return context;
  return { ...context, stored: { ...stored, stoppedAt: [...(stored.stoppedAt ?? []), ...starts] } };
}

/** Remembers the offsets of a group that has stopped, or compares them with those that status remembers. */
function checkStoppedGroup(
  context: EventTypeContext,
  input: ObservedInput,
  partitions: PartitionProgress[],
): OffsetsPlan {
  const { observed, stored, incidents, timers } = context;
  const current = storedOffsets(input, partitions, ({ committed }) => committed);
  const cannotRestore = !stored?.stoppedAt || [...input.topics.values()].some(({ id }) => id === noTopicId);
  const lost = cannotRestore ? lostOffsets(context, input) : undefined;
  if (lost) return { state: {}, finding: lost, startBlockedBy: lost };
  if (!stored?.stoppedAt) {
    const hasSettled = timers.hasLasted(occurrenceId(current), SETTLE_MS);
    return { state: { stoppedAt: hasSettled ? current : undefined } };
  }

  const skipped = reportSkipped(context, input, partitions);
  // Nothing is lost until a pod starts, so moving the offsets back withdraws the incident.
  const isSameInput = stored.stoppedAt.every(({ topic }) => input.topics.has(topic));
  if (isSameInput && stored.movedBy !== undefined && stored.movedBy !== skipped?.id) incidents.withdraw(stored.movedBy);
  if (skipped) {
    return {
      state: { stoppedAt: stored.stoppedAt, movedBy: skipped.id },
      startBlockedBy: incidents.findingOf(skipped),
    };
  }

  const state: OffsetsPlan['state'] = { stoppedAt: current, movedBy: undefined };
  const wasRewound = partitions.some(({ committed = Infinity, stoppedAt = 0 }) => committed < stoppedAt);
  if (wasRewound) state.rewindTime = new Date(observed.now).toISOString();
  // Once a pod runs, the move can no longer be seen. So no pod starts until status has stored what follows from it.
  const isUnstored = wasRewound || (isSameInput && stored.movedBy !== undefined);
  const storing = waiting('Starting', `noting that the offsets of group "${input.claim.group}" were moved`);
  return { state, startBlockedBy: isUnstored ? storing : undefined };
}

export function checkOffsets(original: EventTypeContext, input: ObservedInput): OffsetsPlan {
  const context = withHandOverStarts(original, input);
  const { observed, stored } = context;
  // The operator itself is moving the offsets, and will say where the group has stopped once it is done.
  if (stored?.offsetMove?.phase === 'Moving') return { state: {} };
  const all = hasOffsets(observed.driver) ? partitionProgressOf(context, input) : [];
  if (!all) {
    const unknown = waiting('NoLeader', 'its offsets cannot be checked while a partition has no leader');
    const mustCheck = stored?.stoppedAt !== undefined && !hasPods(context);
    return mustCheck ? { state: {}, startBlockedBy: unknown } : { state: RUNNING };
  }
  const stopped = isStopped(context) && all.length > 0 && all.length <= MAX_STORED_PARTITIONS;
  const partitions = stopped ? withoutNewPartitions(context, all) : all.map((it) => ({ ...it, stoppedAt: undefined }));
  // An ordered growth moves offsets on purpose, and puts them back itself.
  const outsideGrowth = partitions.filter(({ topic }) => !activeGrowth(observed, topic));
  const repair = repairOffsets(context, input, outsideGrowth);
  if (repair) return { ...repair, state: stopped ? {} : RUNNING, startBlockedBy: repair.finding };
  if (!stopped) return { state: RUNNING };
  if (hasReader(input)) return whileOtherClientReads(context, input, partitions);
  return checkStoppedGroup(context, input, partitions);
}

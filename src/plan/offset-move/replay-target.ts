/** Works out the offsets that a replay goes to, and refuses one that would miss or reorder records unless that is accepted. */
import type { TopicOffsets } from '../../api/event-type-state.ts';
import type { OffsetEffect, OffsetTarget } from '../../api/offset-request.ts';
import { acceptCommand, isAccepted, occurrenceId } from '../acceptance.ts';
import type { EventTypeContext, ObservedInput } from '../event-type-context.ts';
import { positionIn, storedOffsets, type PartitionProgress } from '../group/partition-progress.ts';
import { movesRecordsOf } from '../growth/crosses-growth.ts';
import { historyOf, historyProblemOf } from '../growth/history.ts';
import { countEffect, offsetFor } from './effect.ts';

export type TargetOffsets = Pick<
  OffsetEffect,
  'to' | 'isForwardOnly' | 'needsAllRecords' | 'skips' | 'crossesGrowth' | 'repeats' | 'passesOver'
>;

/** The offsets to move to, or the message with which the request is refused. */
export type Resolution = TargetOffsets | { refusal: string };

interface Wanted {
  offsetOf: (partition: PartitionProgress) => number | undefined;
  isForwardOnly?: boolean;
  /** Whether the partition may have lost records that the replay asks for. */
  isIncomplete?: (partition: PartitionProgress) => boolean;
}

/** Records behind an open transaction may yet be committed, so even a replay from `latest` stops short of them. */
const latestOf = ({ bounds }: PartitionProgress) => bounds.stable;

function wantedAtTime(
  { observed }: EventTypeContext,
  { claim }: ObservedInput,
  time: number,
): Wanted | { refusal: string } {
  if (time > observed.now) return { refusal: 'that time is in the future: use an earlier one, or latest' };
  const replies = new Map(
    claim.topics.map((topic) => [topic, observed.inquiries.ask({ ask: 'OffsetsAtTime', topic, time })]),
  );
  for (const reply of replies.values()) if (!reply.known) return { refusal: reply.problem.message };
  const offsetOf = (partition: PartitionProgress) => {
    const reply = replies.get(partition.topic);
    const found = reply?.known ? reply.value[partition.index] : undefined;
    return Math.min(found ?? Infinity, latestOf(partition));
  };
  // If no older record is left, nothing shows that the deleted ones were all older too.
  return { offsetOf, isIncomplete: (it) => it.bounds.start > 0 && offsetOf(it) <= it.bounds.start };
}

function wantedBeforeLastMove(
  { stored }: EventTypeContext,
  { claim, topics }: ObservedInput,
): Wanted | { refusal: string } {
  const move = stored?.offsetMove;
  const from = move?.group === claim.group && move.cluster === claim.cluster ? move.from : undefined;
  if (!from?.every(({ topic, id }) => topics.get(topic)?.id === id)) {
    return { refusal: 'status has no earlier offsets of its group and topics to go back to: use --from' };
  }
  return {
    offsetOf: (partition) => offsetFor(from, partition),
    // Undoing a rewind repeats nothing, even if the group has caught up since.
    isForwardOnly: move?.passesOver === 0,
    isIncomplete: (it) => (offsetFor(from, it) ?? Infinity) < it.bounds.start,
  };
}

function wantedBy(
  context: EventTypeContext,
  input: ObservedInput,
  target: Exclude<OffsetTarget, { to: 'PastRecord' }>,
): Wanted | { refusal: string } {
  switch (target.to) {
    case 'Earliest':
      return { offsetOf: ({ bounds }) => bounds.start };
    case 'Latest':
      return { offsetOf: latestOf, isForwardOnly: true };
    case 'Time':
      return wantedAtTime(context, input, target.time);
    case 'Previous':
      return wantedBeforeLastMove(context, input);
  }
}

/** Keeps an offset within the log, and with `isForwardOnly` keeps it from going back. */
export function reachableOffset(partition: PartitionProgress, offset: number | undefined, isForwardOnly = false) {
  if (offset === undefined) return undefined;
  const lowest = isForwardOnly ? positionIn(partition) : partition.bounds.start;
  return Math.min(Math.max(offset, lowest), partition.bounds.end);
}

function refusalForDeleted(
  { observed }: EventTypeContext,
  { claim, topics }: ObservedInput,
  incomplete: PartitionProgress[],
): string | undefined {
  const [first] = incomplete;
  const starts = incomplete.map(({ topic, index, bounds }) => [topics.get(topic)?.id, index, bounds.start]);
  const id = occurrenceId(claim.group, 'replay', starts);
  if (!first || isAccepted(observed.resource, id)) return undefined;
  return `the log may not reach back that far, since partition ${first.index} of topic "${first.topic}" has nothing older left, and starts at offset ${first.bounds.start}: use a later time or earliest or, to replay what is left, ask again after you have run ${acceptCommand(observed.resource, id)}`;
}

/** A group that goes back to before a growth reads the old and the new partition of a key side by side. */
function checkGrowths(
  { observed, eventType, stored }: EventTypeContext,
  { claim, topics }: ObservedInput,
  partitions: PartitionProgress[],
  to: TopicOffsets[],
): { refusal: string } | Pick<OffsetEffect, 'crossesGrowth'> {
  const crossed = [];
  for (const [topic, { id }] of topics) {
    const known = historyOf(observed, topic);
    const problem = historyProblemOf(known);
    if (problem) return { refusal: problem.message };
    const { boundary: last, earlier = [] } = known.history ?? {};
    const own = partitions.filter((it) => it.topic === topic);
    for (const boundary of last ? [last, ...earlier] : []) {
      const isBefore = (it: PartitionProgress) =>
        (offsetFor(to, it) ?? positionIn(it)) < (boundary.marks[it.index] ?? 0);
      if (movesRecordsOf(observed, eventType, boundary.from, boundary.to) && own.some(isBefore))
        crossed.push({ topic, id, boundary });
    }
  }
  const [first] = crossed;
  if (!first) return {};
  const id = occurrenceId(
    claim.group,
    'replay',
    crossed.map((it) => [it.id, it.boundary.to]),
    stored?.rewindTime,
  );
  if (isAccepted(observed.resource, id)) return { crossesGrowth: true };
  const { topic, boundary } = first;
  return {
    refusal: `it would go back to before topic "${topic}" grew from ${boundary.from} to ${boundary.to} partitions, and read the old and new records of a key in no order: replay from after ${boundary.time} or, to read them anyway, ask again after you have run ${acceptCommand(observed.resource, id)}`,
  };
}

export function resolveReplay(
  context: EventTypeContext,
  input: ObservedInput,
  partitions: PartitionProgress[],
  target: Exclude<OffsetTarget, { to: 'PastRecord' }>,
): Resolution {
  const wanted = wantedBy(context, input, target);
  if ('refusal' in wanted) return wanted;
  const { offsetOf, isForwardOnly, isIncomplete } = wanted;
  const incomplete = isIncomplete && !isForwardOnly ? partitions.filter(isIncomplete) : undefined;
  const deleted = refusalForDeleted(context, input, incomplete ?? []);
  if (deleted) return { refusal: deleted };

  const to = storedOffsets(input, partitions, (it) => reachableOffset(it, offsetOf(it), isForwardOnly));
  // The group may read on until its pods stop, so any replay that is not forward only may turn out to be a rewind.
  const growths = isForwardOnly ? {} : checkGrowths(context, input, partitions, to);
  if ('refusal' in growths) return growths;
  const needsAllRecords = incomplete?.length === 0;
  return { to, isForwardOnly, needsAllRecords, ...growths, ...countEffect(partitions, to) };
}

/**
 * Counts the records that retention, or a request to delete records, removed before the group had read them, and
 * reports them as `RecordsLost`. In status, `cleared` says for each partition up to which offset they have been
 * counted.
 */
import type { CountedDeletion } from '../../api/event-type-state.ts';
import type { TopicView } from '../../model/broker-view.ts';
import type { DeletedUnread } from '../../model/position.ts';
import { counted } from '../../model/wording.ts';
import { occurrenceId } from '../acceptance.ts';
import type { EventTypeContext, ObservedInput } from '../event-type-context.ts';
import { storedTopic } from '../topics/topic-context.ts';

const partitionKey = ({ topic, partition }: Pick<CountedDeletion, 'topic' | 'partition'>) => `${partition} ${topic}`;

/**
 * The group's position on each topic. On one that it has yet to start on, that is where the topic ended when the spec
 * named it.
 */
function positionsOf({ observed, stored }: EventTypeContext, { claim, group }: ObservedInput) {
  const starts = [...(stored?.handOver?.marks ?? []), ...(stored?.startAt ?? [])];
  const topics = new Set([...claim.topics, ...starts.map(({ topic }) => topic)]);
  return [...topics].flatMap((topic) => {
    const view = observed.broker.value?.topics.get(topic);
    if (!view?.known || !view.value) return [];
    const { id, bounds, partitions } = view.value;
    const committed = group.committed.get(topic);
    if (committed) return [{ topic, bounds, offsets: committed }];

    const start = starts.find((it) => it.topic === topic && [id, ''].includes(it.id));
    // A topic that was deleted and created again must be read from offset 0, although the group's offsets went with the
    // old one.
    const formerId = storedTopic(observed.resource, topic)?.id ?? id;
    const wasRecreated = stored?.reads !== undefined && formerId !== id;
    if (!start && !wasRecreated) return [];
    return [{ topic, bounds, offsets: partitions.map((_, partition) => start?.offsets[partition] ?? 0) }];
  });
}

/**
 * The gaps between the group's position and the start of each log. A consumer soon commits past such a gap, so the gaps
 * that the lag sampler has seen since the last plan count too.
 */
function findGaps(context: EventTypeContext, input: ObservedInput): DeletedUnread[] {
  const sampled = context.observed.offsetFindings.get(context.eventType.name);
  const gaps = new Map(sampled?.deletedUnread.map((it) => [partitionKey(it), it]));
  for (const { topic, bounds, offsets } of positionsOf(context, input)) {
    for (const [partition, committed] of offsets.entries()) {
      const start = bounds.known ? bounds.value[partition]?.start : undefined;
      if (committed === undefined || start === undefined || committed >= start) continue;
      // Clients do not commit past the transaction markers at the end of a log, and deleting those loses no record.
      const nextRecord = Math.min(start, Math.max(committed, sampled?.nextRecord(topic, partition) ?? 0));
      const key = partitionKey({ topic, partition });
      gaps.set(key, { topic, partition, from: gaps.get(key)?.from ?? nextRecord, to: start });
    }
  }
  return [...gaps.values()];
}

const hasAllBounds = ({ bounds }: TopicView) => bounds.known && !bounds.value.includes(undefined);

/** Raises the incident, and returns what status must remember so that no record is counted twice. */
export function reportDeletedUnread(context: EventTypeContext, input: ObservedInput): CountedDeletion[] | undefined {
  const { eventType, stored, incidents } = context;
  if (![...input.topics.values()].every(hasAllBounds)) return stored?.cleared;

  const countedOffsets = new Map(stored?.cleared?.map((it) => [partitionKey(it), it.offset]));
  const gaps = findGaps(context, input);
  const losses = gaps
    .map((gap) => {
      // A counted offset beyond the start of the log dates from before the topic was deleted and created again.
      const countedTo = countedOffsets.get(partitionKey(gap)) ?? 0;
      return { ...gap, from: countedTo > gap.to ? gap.from : Math.max(gap.from, countedTo) };
    })
    .filter(({ from, to }) => from < to);

  const [first] = losses;
  if (first) {
    const earlier = incidents.of(eventType.name).find(({ reason }) => reason === 'RecordsLost');
    const records = losses.reduce((total, { from, to }) => total + to - from, earlier?.records ?? 0);
    if (earlier) incidents.withdraw(earlier.id);
    incidents.raise({
      id: occurrenceId(input.claim.group, input.topics.get(first.topic)?.id, losses),
      reason: 'RecordsLost',
      eventType: eventType.name,
      records,
      message: `up to ${counted(records, 'record')} were deleted before group "${input.claim.group}" had committed them, lately offsets ${first.from} to ${first.to - 1} of partition ${first.partition} of topic "${first.topic}": restore what you can, raise the retention, then run`,
    });
  }
  return gaps.length > 0 ? gaps.map(({ topic, partition, to }) => ({ topic, partition, offset: to })) : undefined;
}

/** Counts the records that retention, or a request to delete records, has removed before the group read them. */
import type { Cleared } from '../../api/event-type-state.ts';
import type { DeletedUnread } from '../../model/position.ts';
import { counted } from '../../model/wording.ts';
import { occurrenceId } from '../acceptance.ts';
import type { EventTypeContext, Source } from '../event-type-context.ts';
import { storedTopic } from '../topics/topic-context.ts';

const keyOf = ({ topic, partition }: Pick<Cleared, 'topic' | 'partition'>) => `${partition} ${topic}`;

/** Where the group stands. On a topic that it has yet to start on, that is where the topic ended when the spec named it. */
function positionsOf({ observed, stored }: EventTypeContext, { claim, group }: Source) {
  const due = [...(stored?.handOver?.marks ?? []), ...(stored?.startAt ?? [])];
  const topics = new Set([...claim.topics, ...due.map(({ topic }) => topic)]);
  return [...topics].flatMap((topic) => {
    const view = observed.broker.value?.topics.get(topic);
    if (!view?.known || !view.value) return [];
    const { id, bounds, partitions } = view.value;
    const mark = due.find((it) => it.topic === topic && [id, ''].includes(it.id));
    // All of a topic that has been made again is due, although the group's offsets went with the old one.
    const formerId = storedTopic(observed.resource, topic)?.id ?? id;
    const isDue = mark !== undefined || (stored?.reads !== undefined && formerId !== id);
    const offsets = group.committed.get(topic) ?? (isDue ? partitions.map((_, at) => mark?.offsets[at] ?? 0) : []);
    return [{ topic, bounds, offsets }];
  });
}

/** A consumer soon commits past the gap, so what the lag sampler has seen counts beside what shows now. */
function overtakings(situation: EventTypeContext, source: Source): DeletedUnread[] {
  const seen = situation.observed.sampled.get(situation.eventType.name);
  const found = new Map(seen?.overtaken.map((it) => [keyOf(it), it]));
  for (const { topic, bounds, offsets } of positionsOf(situation, source)) {
    for (const [partition, committed] of offsets.entries()) {
      const start = bounds.known ? bounds.value[partition]?.start : undefined;
      if (committed === undefined || start === undefined || committed >= start) continue;
      // Clients do not commit past a tail of transaction markers, and those are no loss.
      const nextRecord = Math.min(start, Math.max(committed, seen?.nextRecord(topic, partition) ?? 0));
      const key = keyOf({ topic, partition });
      found.set(key, { topic, partition, from: found.get(key)?.from ?? nextRecord, to: start });
    }
  }
  return [...found.values()];
}

/** Gives what status must remember, so that no record is counted twice. */
export function countOvertaken(situation: EventTypeContext, source: Source): Cleared[] | undefined {
  const { eventType, stored, incidents } = situation;
  const isReadable = ({ bounds }: { bounds: { known: boolean; value?: unknown[] } }) =>
    bounds.known && !bounds.value?.includes(undefined);
  if (![...source.topics.values()].every(isReadable)) return stored?.cleared;

  const counts = new Map(stored?.cleared?.map((it) => [keyOf(it), it.offset]));
  const found = overtakings(situation, source);
  const losses = found
    .map((it) => {
      // A count beyond the start of the log belongs to a topic that has been made again.
      const countedTo = counts.get(keyOf(it)) ?? 0;
      return { ...it, from: countedTo > it.to ? it.from : Math.max(it.from, countedTo) };
    })
    .filter(({ from, to }) => from < to);

  const [first] = losses;
  if (first) {
    const earlier = incidents.of(eventType.name).find(({ reason }) => reason === 'RecordsLost');
    const records = losses.reduce((total, { from, to }) => total + to - from, earlier?.records ?? 0);
    if (earlier) incidents.withdraw(earlier.id);
    incidents.raise({
      id: occurrenceId(source.claim.group, source.topics.get(first.topic)?.id, losses),
      reason: 'RecordsLost',
      eventType: eventType.name,
      records,
      message: `up to ${counted(records, 'record')} were deleted before group "${source.claim.group}" had committed them, lately offsets ${first.from} to ${first.to - 1} of partition ${first.partition} of topic "${first.topic}": restore what you can, raise the retention, then run`,
    });
  }
  return found.length > 0 ? found.map(({ topic, partition, to }) => ({ topic, partition, offset: to })) : undefined;
}

/** Every record that the spec selects is handled. */
import { destroys, excuseLoss } from './excuses.ts';
import { sameTopic, type Handling, type Harm, type History, type Reader, type Sent } from './history.ts';

const partitionOf = ({ cluster, topic, incarnation, partition }: Sent) =>
  [cluster, topic, incarnation, partition].join('/');

/** By this time the reader's first offsets were committed: status was green, or one of its pods was at work. */
export function startedBy({ statuses }: History, reader: Reader, handlings: Handling[]): number {
  const green = statuses.find(({ at, green }) => green && at > reader.addedAt);
  return Math.min(green?.at ?? Infinity, handlings[0]?.event.at ?? Infinity);
}

export function findLosses(history: History, reader: Reader, handlings: Handling[]): Harm[] {
  const started = startedBy(history, reader, handlings);
  const beforeStart = history.causes.filter(({ at }) => at < started);
  const isSelected = (record: Sent) =>
    reader.topics.some((topic) => sameTopic(topic, record)) &&
    (reader.startFrom === 'Earliest' || record.at > started) &&
    !beforeStart.some((cause) => destroys(cause, record));

  // A reader that was removed, or that is stuck, owes only the records that it has passed over.
  const owesAll = history.settled && reader.removedAt === undefined;
  const reached = new Map<string, number>();
  for (const { record } of handlings) {
    reached.set(partitionOf(record), Math.max(record.offset, reached.get(partitionOf(record)) ?? 0));
  }
  const isOwed = (record: Sent) => owesAll || record.offset < (reached.get(partitionOf(record)) ?? 0);

  const handled = new Set(handlings.map(({ record }) => record.id));
  return history.sent
    .filter((record) => !handled.has(record.id) && isSelected(record) && isOwed(record))
    .map((record) => ({
      kind: 'lost',
      reader: reader.id,
      record,
      detail: 'it was never handled',
      excuse: excuseLoss(history, reader, record),
    }));
}

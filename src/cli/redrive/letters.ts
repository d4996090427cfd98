/** Picks one event type's dead letters from the records of a dead-letter topic, and puts them in their original order. */
import { isDeepStrictEqual } from 'node:util';
import { topicsOf } from '../../api/resource.ts';
import { eventTypeHeaderOf, headerText, recordBytes, type LogRecord, type RecordData } from '../../model/records.ts';
import { isSkipped, type ChosenEventType } from '../event-type.ts';

/** The headers that the Node library adds to a dead letter. */
const HEADERS = {
  topic: 'dead-letter-topic',
  partition: 'dead-letter-partition',
  offset: 'dead-letter-offset',
  error: 'dead-letter-error',
};

/** The letters of one run are kept in memory, and must all be written before its transaction times out. */
const MAX_RUN_BYTES = 16 * 2 ** 20;

export interface DeadLetter {
  /** Where the letter is in the dead-letter topic. */
  stored: Pick<LogRecord, 'partition' | 'offset' | 'timestamp'>;
  origin: { topic: string; partition: number; offset: number };
  error: string;
  /** The record as it was before it became a dead letter. */
  original: RecordData;
}

/** Why a record of the dead-letter topic is not sent. */
export type NotSentReason = 'notDeadLetter' | 'otherTopic' | 'otherEventType' | 'duplicate';

export interface LetterSelection {
  letters: DeadLetter[];
  notSent: Record<NotSentReason, number>;
  /** For each partition that was read, the offset after the last record that the selection accounts for. */
  reached: Map<number, number>;
  /** True if the selection stopped at a limit, and more letters wait. */
  hasMore: boolean;
}

const wholeNumberIn = (text = '') => (/^\d{1,15}$/.test(text) ? Number(text) : undefined);

/** Anyone who may write to the dead-letter topic can set the headers, so the topic that they name is checked. */
function toDeadLetter(chosen: ChosenEventType, record: LogRecord): DeadLetter | NotSentReason {
  const topic = headerText(record, HEADERS.topic);
  const partition = wholeNumberIn(headerText(record, HEADERS.partition));
  const offset = wholeNumberIn(headerText(record, HEADERS.offset));
  if (topic === undefined || partition === undefined || offset === undefined) return 'notDeadLetter';
  if (!topicsOf(chosen.eventType).includes(topic)) return 'otherTopic';
  if (isSkipped(chosen, topic, eventTypeHeaderOf(record))) return 'otherEventType';
  const { key, value, headers, ...stored } = record;
  return {
    stored,
    origin: { topic, partition, offset },
    error: headerText(record, HEADERS.error) ?? '',
    original: { key, value, headers: headers.filter(([name]) => !Object.values(HEADERS).includes(name)) },
  };
}

/** Merges the partitions by the time of their records, and keeps the order within each partition. */
export async function* oldestFirst(partitions: AsyncIterator<LogRecord, void>[]): AsyncGenerator<LogRecord, void> {
  const heads = new Map<AsyncIterator<LogRecord, void>, LogRecord>();
  async function advance(partition: AsyncIterator<LogRecord, void>): Promise<void> {
    const { value: record } = await partition.next();
    if (record) heads.set(partition, record);
    else heads.delete(partition);
  }
  for (const partition of partitions) await advance(partition);
  while (heads.size > 0) {
    const [partition, record] = [...heads].reduce((a, b) => (b[1].timestamp < a[1].timestamp ? b : a));
    yield record;
    await advance(partition);
  }
}

const originPartitionOf = ({ origin }: DeadLetter) => `${origin.topic} ${origin.partition}`;

/**
 * Keys fail in any order, so the letters are sorted by their original offsets. Offsets cannot be compared across the
 * partitions that a key had before and after a growth, so those partitions keep the order in which the key failed in
 * them.
 */
function inOriginalOrder(letters: DeadLetter[]): DeadLetter[] {
  const byOffset = (ofPartitions: DeadLetter[]) =>
    [...Map.groupBy(ofPartitions, originPartitionOf).values()].flatMap((ofPartition) =>
      ofPartition.sort((a, b) => a.origin.offset - b.origin.offset),
    );
  const streamOf = (letter: DeadLetter) => {
    const { key } = letter.original;
    return key ? `${letter.origin.topic} key ${key.toString('hex')}` : originPartitionOf(letter);
  };
  const streams = new Map(
    Array.from(Map.groupBy(letters, streamOf), ([stream, ofStream]) => [stream, byOffset(ofStream)]),
  );
  // Each place in the sorted list is given to the next letter of the key that has that place.
  return byOffset(letters).flatMap((letter) => streams.get(streamOf(letter))?.shift() ?? []);
}

/**
 * Takes up to `maxLetters` letters. A consumer that crashes between writing a dead letter and committing writes the
 * letter again, so a second letter for the same record is left out.
 */
export async function selectLetters(
  chosen: ChosenEventType,
  records: AsyncIterable<LogRecord>,
  maxLetters: number,
): Promise<LetterSelection> {
  const letters: DeadLetter[] = [];
  const notSent = { notDeadLetter: 0, otherTopic: 0, otherEventType: 0, duplicate: 0 };
  const reached = new Map<number, number>();
  const byOrigin = new Map<string, RecordData>();
  const originOf = (letter: DeadLetter) => `${originPartitionOf(letter)} ${letter.origin.offset}`;
  let bytes = 0;
  let hasMore = false;
  for await (const record of records) {
    const letter = toDeadLetter(chosen, record);
    if (typeof letter === 'string') {
      notSent[letter]++;
    } else if (isDeepStrictEqual(byOrigin.get(originOf(letter)), letter.original)) {
      notSent.duplicate++;
    } else {
      hasMore = letters.length >= maxLetters || bytes >= MAX_RUN_BYTES;
      if (hasMore) break;
      letters.push(letter);
      byOrigin.set(originOf(letter), letter.original);
      bytes += recordBytes(record);
    }
    reached.set(record.partition, record.offset + 1);
  }
  return { letters: inOriginalOrder(letters), notSent, reached, hasMore };
}

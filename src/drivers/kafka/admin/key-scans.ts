/** Reads the keys and headers of records, outside any group, to find out what producers have done. */
import { ANY_EVENT_TYPE } from '../../../api/event-types-file.ts';
import { EVENT_TYPE_HEADER } from '../../../api/names.ts';
import { assertNoError, onTopic } from '../../../kafka/errors.ts';
import { ListOffsets } from '../../../kafka/protocol.ts';
import { batchesIn } from '../../../kafka/records/batches.ts';
import { recordsIn, type StoredRecord } from '../../../kafka/records/read.ts';
import type { TopicMetadataCache } from '../../../kafka/topics.ts';
import type {
  DroppedTypeInquiry,
  KeyInquiry,
  KeyRecords,
  Overlap,
  OverlapInquiry,
  Replies,
} from '../../../model/inquiry.ts';
import type { FetchOnce } from './fetch.ts';

const FETCH_BYTES = 2 ** 20;
/** The resource's reconcile waits for a scan, so each has a limit of time. */
const KEY_SCAN_MS = 2000;
const TYPE_SCAN_MS = 5000;
const OVERLAP_SCAN_MS = 20_000;
/** These bound the memory that the keys of a growth take. */
const MOST_KEYS = 200_000;
const MOST_KEY_BYTES = 2 ** 24;

interface Scan {
  topic: string;
  partition: number;
  from: number;
  to: number;
  deadline: number;
}

function visitRange(records: Iterable<StoredRecord>, { from, to }: Scan, visit: (record: StoredRecord) => void): void {
  for (const record of records) if (record.offset >= from && record.offset < to) visit(record);
}

/** Resolves to false if it ran out of time, or met an open transaction, before the end. */
async function scan(fetch: FetchOnce, range: Scan, visit: (record: StoredRecord) => void): Promise<boolean> {
  const { topic, partition, from, to, deadline } = range;
  for (let at = from; at < to;) {
    if (performance.now() > deadline) return false;
    const before = at;
    for (const { header, end, hidden, bytes } of batchesIn(await fetch(topic, partition, at, FETCH_BYTES))) {
      if (!bytes) break;
      if (!hidden) visitRange(recordsIn(header, bytes), range, visit);
      at = end;
    }
    if (at <= before) return false;
  }
  return true;
}

/** The first offset with this timestamp or a later one. `undefined` if there is none. */
export async function offsetAt(topics: TopicMetadataCache, topic: string, index: number, timestamp: number) {
  return topics.withLeaders(topic, async () => {
    const leader = await topics.leaderOf({ topic, index });
    const partitions = [{ index, leaderEpoch: -1, timestamp }];
    const request = { replicaId: -1, isolationLevel: 0, topics: [{ name: topic, partitions }] };
    const found = (await leader.reads.send(ListOffsets, request)).topics[0]?.partitions ?? [];
    assertNoError(found, onTopic('read the offsets of', topic, 'Describe'));
    return found.find(({ offset }) => offset >= 0)?.offset;
  });
}

export async function findKey(fetch: FetchOnce, inquiry: KeyInquiry, recentFrom = Infinity): Promise<KeyRecords> {
  const { topic, partition, committed, to } = inquiry;
  const wanted = Buffer.from(inquiry.key);
  const from = Math.max(inquiry.from ?? 0, Math.min(committed, recentFrom));
  const found = { records: 0, unread: 0, firstTime: Infinity, lastTime: -Infinity };
  const deadline = performance.now() + KEY_SCAN_MS;
  const complete = await scan(fetch, { topic, partition, from, to, deadline }, ({ key, offset, timestamp }) => {
    if (!key?.equals(wanted)) return;
    found.records++;
    if (offset >= committed) found.unread++;
    found.firstTime = Math.min(found.firstTime, timestamp);
    found.lastTime = Math.max(found.lastTime, timestamp);
  });
  return { ...found, complete };
}

/** `logStarts` has the oldest offset of each partition. Records in different partitions can only be compared by their timestamps. */
export async function findOverlap(fetch: FetchOnce, inquiry: OverlapInquiry, logStarts: number[]): Promise<Overlap> {
  const { topic, starts, ends } = inquiry;
  const firstInNew = new Map<string, number>();
  const overlapping = new Set<string>();
  let keyBytes = 0;
  let complete = true;

  const noteNew = ({ key, timestamp }: StoredRecord) => {
    const text = key?.toString('latin1');
    if (text === undefined || firstInNew.has(text)) return;
    keyBytes += text.length;
    if (firstInNew.size < MOST_KEYS && keyBytes < MOST_KEY_BYTES) firstInNew.set(text, timestamp);
    else complete = false;
  };
  const compareOld = ({ key, timestamp }: StoredRecord) => {
    const text = key?.toString('latin1');
    if (text !== undefined && timestamp > (firstInNew.get(text) ?? Infinity)) overlapping.add(text);
  };

  // The new partitions are the last ones, and must be read first. Each gets an equal share of the time that is left.
  const end = performance.now() + OVERLAP_SCAN_MS;
  for (const [partition, to] of [...ends.entries()].reverse()) {
    const from = Math.max(starts[partition] ?? 0, logStarts[partition] ?? 0);
    const deadline = performance.now() + (end - performance.now()) / (partition + 1);
    const visit = partition < starts.length ? compareOld : noteNew;
    if (!(await scan(fetch, { topic, partition, from, to, deadline }, visit))) complete = false;
  }
  return { keys: overlapping.size, complete };
}

/** `starts` has the group's next offset in each partition. */
export async function findDroppedType(
  fetch: FetchOnce,
  inquiry: DroppedTypeInquiry,
  starts: number[],
): Promise<Replies['DroppedType']> {
  const { topic, handled, kept } = inquiry;
  const found = { isFound: false, complete: true };
  const visit = ({ headers }: StoredRecord) => {
    const type = headers[EVENT_TYPE_HEADER]?.toString();
    if (type === undefined || kept.includes(type)) return;
    found.isFound ||= handled.includes(type) || handled.includes(ANY_EVENT_TYPE);
  };
  const deadline = performance.now() + TYPE_SCAN_MS;
  for (const [partition, to] of inquiry.to.entries()) {
    const from = starts[partition] ?? to;
    if (!found.isFound && !(await scan(fetch, { topic, partition, from, to, deadline }, visit))) found.complete = false;
  }
  return found;
}

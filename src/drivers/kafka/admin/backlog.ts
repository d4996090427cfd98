/**
 * Measures how many records a group has yet to read. A difference of offsets is not enough: clients commit no further
 * than their last record, so transaction markers and aborted records would count as a backlog for ever.
 */
import { ErrorCode } from '../../../kafka/error-codes.ts';
import { errorForCode, onTopic } from '../../../kafka/errors.ts';
import type { BatchScan, TopicOffsetRanges } from '../../../model/broker-facts.ts';
import type { BacklogInquiry, BacklogReply } from '../../../model/inquiry.ts';

/**
 * Once records have been found in this many partitions, the backlog of the others is estimated from their offsets,
 * unless the inquiry is `thorough`.
 */
const MAX_PARTITIONS_SCANNED = 32;

type ScanBatches = (partition: number, offset: number) => Promise<BatchScan>;

interface UnreadRange {
  partition: number;
  from: number;
  to: number;
}

/** Offsets beyond an open transaction cannot be scanned, so each of them counts as an unread record. */
async function measureRange(
  scan: ScanBatches,
  { partition, from, to }: UnreadRange,
): Promise<Omit<BacklogReply, 'written'>> {
  let offset = from;
  while (offset < to) {
    const scanned = await scan(partition, offset);
    if (scanned.to <= offset) return { records: to - offset, bytes: 0 };
    if (scanned.first && scanned.first.offset < to) {
      const records = Math.min(to - scanned.first.offset, scanned.records + Math.max(0, to - scanned.to));
      return { records, oldest: scanned.first.time, bytes: (to - offset) * (scanned.bytesPerOffset ?? 0) };
    }
    offset = scanned.to;
  }
  return { records: 0, bytes: 0 };
}

export async function measureBacklog(
  scan: ScanBatches,
  { topic, from, to, thorough }: BacklogInquiry,
  committed: (number | undefined)[],
  offsetRanges: TopicOffsetRanges,
): Promise<BacklogReply> {
  const known = offsetRanges.filter((it) => it !== undefined);
  if (known.length < offsetRanges.length)
    throw errorForCode(ErrorCode.LeaderNotAvailable, onTopic('read', topic, 'Read'));
  const ranges = known.map(({ start, end }, partition) => ({
    partition,
    from: Math.max(start, committed[partition] ?? 0, from?.[partition] ?? 0),
    to: to ? Math.min(end, to[partition] ?? 0) : end,
  }));
  const sizeOf = (range: UnreadRange) => range.to - range.from;
  const largestFirst = ranges.filter((range) => range.from < range.to).sort((a, b) => sizeOf(b) - sizeOf(a));

  const backlog: BacklogReply = { records: 0, bytes: 0, written: known.reduce((total, { end }) => total + end, 0) };
  let partitionsLeftToScan = thorough ? Infinity : MAX_PARTITIONS_SCANNED;
  for (const range of largestFirst) {
    const found = partitionsLeftToScan > 0 ? await measureRange(scan, range) : { records: sizeOf(range), bytes: 0 };
    if (found.records > 0) partitionsLeftToScan--;
    backlog.records += found.records;
    backlog.bytes = Math.max(backlog.bytes, found.bytes);
    if (found.oldest !== undefined) backlog.oldest = Math.min(backlog.oldest ?? Infinity, found.oldest);
  }
  return backlog;
}

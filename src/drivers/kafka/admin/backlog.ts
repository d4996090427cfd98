/** Measures what a group has yet to read. Clients commit no further than their last record, so markers must be looked past. */
import { Code } from '../../../kafka/codes.ts';
import { onTopic, rejection } from '../../../kafka/errors.ts';
import type { BatchScan, TopicOffsetRanges } from '../../../model/broker-facts.ts';
import type { BacklogInquiry, BacklogReply } from '../../../model/inquiry.ts';

/** Once records have been found in this many partitions, the rest are counted in offsets, unless it is `thorough`. */
const PARTITIONS_LOOKED_INTO = 32;

type Skim = (partition: number, offset: number) => Promise<BatchScan>;

interface Range {
  partition: number;
  from: number;
  to: number;
}

/** What lies behind an open transaction cannot be looked into, and counts as waiting. */
async function measure(skim: Skim, { partition, from, to }: Range): Promise<Omit<BacklogReply, 'written'>> {
  for (let at = from; at < to;) {
    const seen = await skim(partition, at);
    if (seen.to <= at) return { records: to - at, bytes: 0 };
    if (seen.first && seen.first.offset < to) {
      const records = Math.min(to - seen.first.offset, seen.records + Math.max(0, to - seen.to));
      return { records, oldest: seen.first.time, bytes: (to - at) * (seen.bytesPerOffset ?? 0) };
    }
    at = seen.to;
  }
  return { records: 0, bytes: 0 };
}

export async function measureBacklog(
  skim: Skim,
  { topic, from, to, thorough }: BacklogInquiry,
  committed: (number | undefined)[],
  bounds: TopicOffsetRanges,
): Promise<BacklogReply> {
  const known = bounds.filter((it) => it !== undefined);
  if (known.length < bounds.length) throw rejection(Code.LeaderNotAvailable, onTopic('read', topic, 'Read'));
  const ranges = known.map(({ start, end }, partition) => ({
    partition,
    from: Math.max(start, committed[partition] ?? 0, from?.[partition] ?? 0),
    to: to ? Math.min(end, to[partition] ?? 0) : end,
  }));
  const largestFirst = ranges.filter((it) => it.from < it.to).sort((a, b) => b.to - b.from - (a.to - a.from));

  const backlog: BacklogReply = { records: 0, bytes: 0, written: known.reduce((total, { end }) => total + end, 0) };
  let looksLeft = thorough ? Infinity : PARTITIONS_LOOKED_INTO;
  for (const range of largestFirst) {
    const found = looksLeft > 0 ? await measure(skim, range) : { records: range.to - range.from, bytes: 0 };
    if (found.records > 0) looksLeft--;
    backlog.records += found.records;
    backlog.bytes = Math.max(backlog.bytes, found.bytes);
    if (found.oldest !== undefined) backlog.oldest = Math.min(backlog.oldest ?? Infinity, found.oldest);
  }
  return backlog;
}

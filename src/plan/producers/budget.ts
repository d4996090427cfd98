/** Divides a fixed budget for sampling among all topics, and chooses the offsets that each sample reads. */
import type { TopicOffsetRanges } from '../../model/broker-facts.ts';
import type { SampleCost, SampleRange } from '../../model/key-sample.ts';

/** What the whole operator may spend in a second. At this rate, each of 1,000 busy topics is sampled twice a minute. */
const PER_SECOND = { topics: 35, records: 1000, bytes: 4 * 2 ** 20, requests: 120 };
/** A topic is sampled at most this often. */
export const SAMPLE_INTERVAL_MS = 5000;

const MAX_SAMPLE_RECORDS = 1000;
const MAX_SAMPLE_BYTES = 512 * 1024;
/** If a topic has too many partitions to read this much of each, its partitions take turns. */
const MIN_PARTITION_RECORDS = 4;

/** The keys that all event types together remember, and the limits for one of them. */
const REMEMBERED_KEYS = { total: 2 ** 16, min: 64, max: 4096 };

export interface SampleLimits {
  records: number;
  bytes: number;
}

/** The more topics are being written to, the smaller each sample is, so that all of them still get their turn soon. */
export function sampleLimits(busyTopics: number): SampleLimits {
  const secondsOfBudget = Math.max(SAMPLE_INTERVAL_MS / 1000 / Math.max(1, busyTopics), 1 / PER_SECOND.topics);
  return {
    records: Math.min(MAX_SAMPLE_RECORDS, Math.floor(PER_SECOND.records * secondsOfBudget)),
    bytes: Math.min(MAX_SAMPLE_BYTES, Math.floor(PER_SECOND.bytes * secondsOfBudget)),
  };
}

/** How many seconds of the budget a sample has used. */
export const secondsSpent = ({ bytes, requests }: SampleCost) =>
  Math.max(1 / PER_SECOND.topics, bytes / PER_SECOND.bytes, requests / PER_SECOND.requests);

/** The result is a power of two, so that it seldom changes. A change makes each event type forget its keys. */
export function keysPerCheck(checks: number): number {
  const { total, min, max } = REMEMBERED_KEYS;
  return Math.min(max, Math.max(min, 2 ** Math.floor(Math.log2(total / checks))));
}

/**
 * Chooses the newest of the offsets that were written after `seen`. Each `turn` begins at another partition, because a
 * broker sends a batch that exceeds the limit only for the first partition of a request.
 */
export function rangesToSample(
  seen: (number | undefined)[],
  bounds: TopicOffsetRanges,
  maxRecords: number,
  turn: number,
): SampleRange[] {
  const written = bounds.flatMap((offsets, partition): SampleRange[] => {
    const from = Math.max(seen[partition] ?? Infinity, offsets?.start ?? 0);
    return offsets && from < offsets.stable ? [{ partition, from, to: offsets.stable }] : [];
  });
  const count = Math.min(written.length, Math.floor(maxRecords / MIN_PARTITION_RECORDS));
  const first = (turn * (count < written.length ? count : 1)) % written.length;
  const chosen = [...written.slice(first), ...written.slice(0, first)].slice(0, count);
  return chosen.map((it) => ({ ...it, from: Math.max(it.from, it.to - Math.floor(maxRecords / count)) }));
}

/**
 * Computes how the keys in a sample of records are distributed over partitions. Every share is an estimate for the
 * whole topic: a sampled record is weighted by the number of records that its partition retains.
 */
import { isUtf8 } from 'node:buffer';
import type { PartitionSample } from '../../model/broker-facts.ts';
import { sum } from '../../scaling/vectors.ts';

const MAX_LISTED_KEYS = 10;
const MAX_SHOWN_KEY_LENGTH = 200;
const DORMANT_AFTER_MS = 24 * 3600_000;

export interface KeySummary {
  /** The key as text, or in hexadecimal if `binary` is set. A long key is truncated, and ends with `…`. */
  key: string;
  binary: boolean;
  share: number;
  partitions: number[];
}

/** These fields are part of the JSON output. */
export interface KeyDistribution {
  sampled: number;
  partitions: { partition: number; records: number; share: number }[];
  distinctKeys: number;
  nullKeys: number;
  nullShare: number;
  hottestKeys: KeySummary[];
  /** How many keys were found in more than one partition. */
  splitKeyCount: number;
  /** The hottest of the keys that were found in more than one partition. */
  splitKeys: KeySummary[];
  /** How many consumers can have work, given that each partition (or each key, on Pulsar) goes to one consumer. */
  maxConsumers: number;
  /** How many consumers' worth of work there is when the busiest partition or key keeps its consumer fully busy. */
  busyConsumers: number;
}

interface KeyUsage {
  share: number;
  partitions: Set<number>;
}

function summarize([latin1Key, { share, partitions }]: [string, KeyUsage]): KeySummary {
  const bytes = Buffer.from(latin1Key, 'latin1');
  const binary = !isUtf8(bytes);
  const text = bytes.toString(binary ? 'hex' : 'utf8');
  const key = text.length > MAX_SHOWN_KEY_LENGTH ? `${text.slice(0, MAX_SHOWN_KEY_LENGTH).toWellFormed()}…` : text;
  return { key, binary, share, partitions: [...partitions] };
}

/**
 * Treats a partition as empty if it received nothing in the day before the topic's last record. Such a partition keeps
 * no consumer busy, however many records it retains.
 */
export function withDormantAsEmpty(samples: PartitionSample[]): PartitionSample[] {
  const lastRecordTime = samples.reduce((time, { newest }) => Math.max(time, newest), 0);
  const cutoff = Math.min(Date.now(), lastRecordTime) - DORMANT_AFTER_MS;
  return samples.map((it) => (it.newest > 0 && it.newest < cutoff ? { ...it, totalRecords: 0, records: [] } : it));
}

/** The map's keys are the record keys decoded as Latin-1, which turns any bytes into a string without loss. */
function countKeys(samples: PartitionSample[], totalRecords: number, growthOffsets: number[]) {
  const keys = new Map<string, KeyUsage>();
  const partitionBeforeGrowth = new Map<string, number>();
  let nullKeys = 0;
  let nullShare = 0;
  for (const [partition, { totalRecords: retained, records }] of samples.entries()) {
    const weight = retained / totalRecords / records.length;
    for (const { key, offset = Infinity } of records) {
      if (key === null) {
        nullKeys += 1;
        nullShare += weight;
        continue;
      }
      const text = key.toString('latin1');
      const usage = keys.get(text) ?? { share: 0, partitions: new Set<number>() };
      if (offset < (growthOffsets[partition] ?? 0)) partitionBeforeGrowth.set(text, partition);
      else usage.partitions.add(partition);
      keys.set(text, { ...usage, share: usage.share + weight });
    }
  }
  // A key that has had no record since the growth is listed under its old partition.
  for (const [text, partition] of partitionBeforeGrowth) {
    const partitions = keys.get(text)?.partitions;
    if (partitions?.size === 0) partitions.add(partition);
  }
  return { keys, nullKeys, nullShare };
}

/**
 * `assignsKeys` says that consumers are assigned keys and not partitions. `growthOffsets` gives, for each partition,
 * the offset at which an ordered growth took place. A key's partition before that growth does not count as a second
 * partition.
 */
export function keyDistribution(
  samples: PartitionSample[],
  assignsKeys = false,
  growthOffsets: number[] = [],
): KeyDistribution {
  const total = Math.max(1, sum(samples.map(({ totalRecords }) => totalRecords)));
  const { keys, nullKeys, nullShare } = countKeys(samples, total, growthOffsets);
  const hottest = [...keys].sort(([, a], [, b]) => b.share - a.share);
  const split = hottest.filter(([, { partitions }]) => partitions.size > 1);
  // Each of these shares is a part of the load that only one consumer can read.
  const indivisibleShares = assignsKeys
    ? hottest.map(([, { share }]) => share)
    : samples.map(({ totalRecords }) => totalRecords / total).filter(Boolean);
  const largestShare = indivisibleShares.reduce((max, share) => Math.max(max, share), 0);
  return {
    sampled: sum(samples.map(({ records }) => records.length)),
    partitions: samples.map(({ totalRecords: records }, partition) => ({ partition, records, share: records / total })),
    distinctKeys: keys.size,
    nullKeys,
    nullShare,
    hottestKeys: hottest.slice(0, MAX_LISTED_KEYS).map(summarize),
    splitKeyCount: split.length,
    splitKeys: split.slice(0, MAX_LISTED_KEYS).map(summarize),
    maxConsumers: indivisibleShares.length + (assignsKeys ? nullKeys : 0),
    busyConsumers: largestShare === 0 ? nullKeys : Number((1 / largestShare).toFixed(1)),
  };
}

export const formatKey = ({ key, binary }: KeySummary) => (binary ? `0x${key}` : JSON.stringify(key));

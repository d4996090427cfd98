/** Describes a sample of a topic's newest records, which has a hash of each key, and neither keys nor values. */
import { partitionFor } from '../api/partitioner.ts';

/** The offsets of a partition from `from` up to, but not including, `to`. */
export interface SampleRange {
  partition: number;
  from: number;
  to: number;
}

export interface HashedRecord {
  partition: number;
  /** It is `undefined` if the key is null or empty. */
  keyHash: number | undefined;
  /** The value of the `event-type` header. */
  eventType: string | undefined;
}

export interface SampleCost {
  /** The bytes that were downloaded, plus those that were decompressed. */
  bytes: number;
  /** A connection that had to be opened counts as several requests. */
  requests: number;
}

export interface KeySample extends SampleCost {
  records: HashedRecord[];
}

const FNV_OFFSET_BASIS = 0x811c9dc5;
const FNV_PRIME = 0x01000193;

/**
 * Returns a whole number below 2^52, made of 31 bits of murmur2 and 21 bits of FNV-1a. Two keys with the same hash would
 * look like one key in two partitions, and with 32 bits that would happen every day in a large fleet.
 */
export function hashKey(key: Buffer): number {
  let fnv = FNV_OFFSET_BASIS;
  for (const byte of key) fnv = Math.imul(fnv ^ byte, FNV_PRIME);
  return partitionFor(key, 2 ** 31) * 2 ** 21 + (fnv >>> 11);
}

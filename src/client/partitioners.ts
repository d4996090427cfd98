/** The partitioners that the library offers. A partitioner maps a record's key to a partition. */
import { partitionFor } from '../api/partitioner.ts';

/** A partitioner must map a key to the same partition every time, in every producer. */
export type Partitioner = (key: Buffer, partitions: number) => number;

/** Chooses the same partition as Java's client and librdkafka's `murmur2_random`. */
export const javaPartitioner: Partitioner = partitionFor;

/** Any number with this many digits is a safe integer. */
const MAX_DIGITS = 15;

/**
 * Partitions a key that ends in a number by that number, so that consecutive keys fill the partitions evenly. Other
 * keys are hashed as by `javaPartitioner`.
 */
export const evenPartitioner: Partitioner = (key, partitions) => {
  const [digits] = /\d+$/.exec(key.subarray(-MAX_DIGITS).toString('latin1')) ?? [];
  return digits === undefined ? partitionFor(key, partitions) : Number(digits) % partitions;
};

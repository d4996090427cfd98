import { partitionFor } from '../api/partitioner.ts';

/** It must give one key the same partition every time, in every producer. */
export type Partitioner = (key: Buffer, partitions: number) => number;

/** Agrees with Java's client, and with librdkafka's `murmur2_random`. */
export const javaPartitioner: Partitioner = partitionFor;

/** Deals out keys that end in a number by that number, so that a run of them fills partitions evenly. Others are hashed. */
export const evenPartitioner: Partitioner = (key, partitions) => {
  const [digits] = /\d+$/.exec(key.subarray(-15).toString('latin1')) ?? [];
  return digits === undefined ? partitionFor(key, partitions) : Number(digits) % partitions;
};

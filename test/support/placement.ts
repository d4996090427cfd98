/** Where the default partitioners of Java's client and of librdkafka put a key. */
import { crc32 } from 'node:zlib';
import { partitionFor } from '../../src/api/partitioner.ts';

export const likeJava = partitionFor;
export const likeLibrdkafka = (key, partitions) => crc32(key) % partitions;

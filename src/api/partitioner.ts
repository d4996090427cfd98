/** Computes the partition of a key in the same way as Kafka's Java client. */

const SEED = 0x9747b28c;
const MULTIPLIER = 0x5bd1e995;

/** MurmurHash2, 32 bits, with the seed that Kafka's Java client uses. */
function murmur2(bytes: Buffer): number {
  const tailLength = bytes.length % 4;
  const wordsLength = bytes.length - tailLength;
  let hash = SEED ^ bytes.length;
  for (let position = 0; position < wordsLength; position += 4) {
    const word = Math.imul(bytes.readInt32LE(position), MULTIPLIER);
    hash = Math.imul(hash, MULTIPLIER) ^ Math.imul(word ^ (word >>> 24), MULTIPLIER);
  }
  if (tailLength > 0) hash = Math.imul(hash ^ bytes.readUIntLE(wordsLength, tailLength), MULTIPLIER);
  hash = Math.imul(hash ^ (hash >>> 13), MULTIPLIER);
  return hash ^ (hash >>> 15);
}

/** Returns the partition that Java's default partitioner, and librdkafka's `murmur2_random`, choose for a key. */
export function partitionFor(key: string | Buffer, partitions: number): number {
  const hash = murmur2(typeof key === 'string' ? Buffer.from(key) : key);
  // Java makes the hash positive by clearing its sign bit.
  return (hash & 0x7fffffff) % partitions;
}

/** Remembers the partition in which each of a fixed number of keys was last seen. It has only the hashes of the keys. */

/**
 * A key is forgotten after this long. Correcting a producer moves keys once more, and without this limit a rare key
 * would raise the alarm again days later.
 */
const KEY_MEMORY_MS = 120_000;

/** In place of a partition, this says that one sample has the key in more than one. */
export const SEVERAL_PARTITIONS = -1;

/** The numbers in a slot are the hash, the partition, and the time until which they are remembered. */
const SLOT_LENGTH = 3;

/** Each hash has one slot, from which it displaces any other. So a full table can miss a move, but never invents one. */
export class KeyTable {
  readonly size: number;
  readonly #slots: Float64Array;

  constructor(size: number) {
    this.size = size;
    this.#slots = new Float64Array(size * SLOT_LENGTH);
  }

  /** Takes the partition of each key in a sample, by hash. Returns true if any key has been in more than one. */
  update(partitions: Map<number, number>, now: number): boolean {
    // All keys are looked up before any is stored, so that a large sample does not displace what it is compared with.
    const split = new Set([...partitions].flatMap(([hash, it]) => (this.#conflicts(hash, it, now) ? hash : [])));
    for (const [hash, partition] of partitions) {
      const slot = this.#slotOf(hash);
      this.#slots[slot] = hash;
      this.#slots[slot + 1] = partition;
      // A split key is forgotten. Otherwise one stray record would count twice: when the key leaves, and when it returns.
      this.#slots[slot + 2] = split.has(hash) ? 0 : now + KEY_MEMORY_MS;
    }
    return split.size > 0;
  }

  #conflicts(hash: number, partition: number, now: number): boolean {
    if (partition === SEVERAL_PARTITIONS) return true;
    const slot = this.#slotOf(hash);
    return this.#slots[slot] === hash && this.#slots[slot + 1] !== partition && now < (this.#slots[slot + 2] ?? 0);
  }

  #slotOf(hash: number): number {
    return (hash % this.size) * SLOT_LENGTH;
  }
}

/**
 * Limits the memory that unpacked (decompressed) batches take, over all partitions.
 *
 * A partition keeps its decompressed batch until the last record has been queued for the handler, and a stuck key can
 * delay that for ever. So the partitions take turns, and a partition whose turn is over decompresses its batch again
 * later.
 */

/** A partition may keep its batch for this long while others wait. */
const TURN_MS = 1000;
/** While partitions wait, the budget checks this often whether a turn is over. */
const RECHECK_MS = TURN_MS / 4;

export interface Unpacker {
  /** Drops the decompressed batch. */
  evict(): void;
  /** Called when the unpacker may call `mayUnpack` again. */
  wake(): void;
}

export class UnpackBudget {
  readonly #limit: number;
  readonly #signal: AbortSignal;
  /** The reservations, oldest first. */
  readonly #reservations = new Map<Unpacker, { bytes: number; since: number }>();
  readonly #waiting = new Set<Unpacker>();
  #bytes = 0;
  #woken: Unpacker | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(limit: number, signal: AbortSignal) {
    this.#limit = limit;
    this.#signal = signal;
  }

  /** Whether the unpacker may decompress a batch now. If it may not, its `wake` is called when its turn comes. */
  mayUnpack(unpacker: Unpacker): boolean {
    const isNext = this.#waiting.size === 0 || this.#woken === unpacker;
    if (isNext && this.#freeSpace()) return true;
    this.#waiting.add(unpacker);
    if (this.#timer === undefined) this.#wakeAfter(RECHECK_MS);
    return false;
  }

  reserve(unpacker: Unpacker, bytes: number): void {
    this.#reservations.set(unpacker, { bytes, since: performance.now() });
    this.#bytes += bytes;
  }

  release(unpacker: Unpacker): void {
    const reservation = this.#reservations.get(unpacker);
    if (!reservation) return;
    this.#reservations.delete(unpacker);
    this.#bytes -= reservation.bytes;
    if (this.#waiting.size > 0) this.#wakeAfter(0);
  }

  #freeSpace(): boolean {
    for (const [unpacker, { since }] of this.#reservations) {
      if (this.#bytes < this.#limit || performance.now() - since < TURN_MS) break;
      unpacker.evict();
      this.release(unpacker);
    }
    return this.#bytes < this.#limit;
  }

  #wakeAfter(ms: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#wakeInTurn(), ms).unref();
  }

  #wakeInTurn(): void {
    this.#timer = undefined;
    for (const unpacker of [...this.#waiting]) {
      if (this.#signal.aborted) return;
      if (!this.#freeSpace()) {
        this.#wakeAfter(RECHECK_MS);
        return;
      }
      this.#waiting.delete(unpacker);
      this.#woken = unpacker;
      unpacker.wake();
      this.#woken = undefined;
    }
  }
}

/**
 * Limits the bytes of compressed batches that are held unpacked, over all partitions. A partition holds its batch until
 * the last record has been admitted, which a stuck key can put off for ever. So partitions take turns, and one whose turn is
 * over unpacks its batch again later.
 */
const TURN_MS = 1000;

export interface Unpacker {
  /** Drops its unpacked batch. */
  evict(): void;
  /** It may ask again. */
  wake(): void;
}

export class UnpackBudget {
  readonly #limit: number;
  readonly #signal: AbortSignal;
  /** Oldest first. */
  readonly #holders = new Map<Unpacker, { bytes: number; since: number }>();
  readonly #waiting = new Set<Unpacker>();
  #bytes = 0;
  #woken: Unpacker | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(limit: number, signal: AbortSignal) {
    this.#limit = limit;
    this.#signal = signal;
  }

  /** If not, it is woken when its turn has come. */
  mayUnpack(unpacker: Unpacker): boolean {
    const isNext = this.#waiting.size === 0 || this.#woken === unpacker;
    if (isNext && this.#makeRoom()) return true;
    this.#waiting.add(unpacker);
    if (this.#timer === undefined) this.#wakeAfter(TURN_MS / 4);
    return false;
  }

  hold(unpacker: Unpacker, bytes: number): void {
    this.#holders.set(unpacker, { bytes, since: performance.now() });
    this.#bytes += bytes;
  }

  release(unpacker: Unpacker): void {
    const held = this.#holders.get(unpacker);
    if (!held) return;
    this.#holders.delete(unpacker);
    this.#bytes -= held.bytes;
    if (this.#waiting.size > 0) this.#wakeAfter(0);
  }

  #makeRoom(): boolean {
    for (const [holder, { since }] of this.#holders) {
      if (this.#bytes < this.#limit || performance.now() - since < TURN_MS) break;
      holder.evict();
      this.release(holder);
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
      if (!this.#makeRoom()) {
        this.#wakeAfter(TURN_MS / 4);
        return;
      }
      this.#waiting.delete(unpacker);
      this.#woken = unpacker;
      unpacker.wake();
      this.#woken = undefined;
    }
  }
}

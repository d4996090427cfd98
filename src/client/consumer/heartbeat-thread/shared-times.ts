/**
 * The timestamps that the main thread and the heartbeat thread exchange. They are kept in shared memory, because a
 * blocked thread cannot receive messages.
 */

const SLOTS = {
  /** When the main thread's event loop last ran, by `monotonicMs`. */
  tickedAt: 0,
  /** When the heartbeat thread sent its last successful heartbeat, by `monotonicMs` and by `Date.now`. */
  lastContactAt: 1,
  lastContactWallClock: 2,
};

/** A monotonic clock that reads the same in every thread, unlike `performance.now()`. */
export const monotonicMs = () => Number(process.hrtime.bigint() / 1_000_000n);

export class SharedTimes {
  readonly buffer: SharedArrayBuffer;
  readonly #slots: BigInt64Array;

  constructor(buffer = new SharedArrayBuffer(BigInt64Array.BYTES_PER_ELEMENT * Object.keys(SLOTS).length)) {
    this.buffer = buffer;
    this.#slots = new BigInt64Array(buffer);
  }

  get(name: keyof typeof SLOTS): number {
    return Number(Atomics.load(this.#slots, SLOTS[name]));
  }

  set(name: keyof typeof SLOTS, ms: number): void {
    Atomics.store(this.#slots, SLOTS[name], BigInt(ms));
  }
}

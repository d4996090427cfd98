/** The times that the two threads tell each other. They are in shared memory, since a blocked thread reads no messages. */
const SLOTS = { tickedAt: 0, heardAt: 1, heardOn: 2 };

/** The same in every thread, unlike `performance.now()`. */
export const monotonicMs = () => Number(process.hrtime.bigint() / 1_000_000n);

export class SharedTimes {
  readonly buffer: SharedArrayBuffer;
  readonly #slots: BigInt64Array;

  constructor(buffer = new SharedArrayBuffer(8 * Object.keys(SLOTS).length)) {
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

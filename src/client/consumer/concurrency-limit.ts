/**
 * Lowers the number of concurrent handlers when they block the event loop, and raises it again when they stop doing so.
 *
 * CPU-bound handlers that resume together block the loop for the sum of their times, and no commit or transaction can
 * proceed meanwhile. Running fewer of them costs no throughput, because they share one thread anyway.
 */

/** A block of the event loop is measured by how late a timer with this interval fires. */
const TICK_MS = 100;
/** After a longer block, the limit is lowered in proportion, to a value that would block for `ACCEPTABLE_BLOCK_MS`. */
const MAX_BLOCK_MS = 1000;
const ACCEPTABLE_BLOCK_MS = 500;
/** While blocks are shorter than this, the limit can double and still leave a wide margin. */
const NEGLIGIBLE_BLOCK_MS = ACCEPTABLE_BLOCK_MS / 4;
const RAISE_EVERY_MS = 1000;

export class ConcurrencyLimit {
  /** Called when more handlers may run. */
  onRaise: () => void = () => undefined;
  readonly #max: number;
  readonly #timer = setInterval(() => this.#tick(), TICK_MS).unref();
  #value: number;
  #tickedAt = performance.now();
  #changedAt = performance.now();
  #longestBlockMs = 0;

  constructor(max: number) {
    this.#max = max;
    this.#value = max;
  }

  get value(): number {
    return this.#value;
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  #tick(): void {
    const now = performance.now();
    const blockedMs = now - this.#tickedAt - TICK_MS;
    this.#tickedAt = now;
    this.#longestBlockMs = Math.max(this.#longestBlockMs, blockedMs);
    if (blockedMs > MAX_BLOCK_MS) this.#set(Math.floor((this.#value * ACCEPTABLE_BLOCK_MS) / blockedMs));
    else if (now - this.#changedAt >= RAISE_EVERY_MS) this.#raise();
  }

  #raise(): void {
    let step = 0;
    if (this.#longestBlockMs < NEGLIGIBLE_BLOCK_MS) step = this.#value;
    else if (this.#longestBlockMs < ACCEPTABLE_BLOCK_MS) step = 1;
    this.#set(this.#value + step);
    this.onRaise();
  }

  #set(value: number): void {
    this.#value = Math.max(1, Math.min(this.#max, value));
    this.#changedAt = performance.now();
    this.#longestBlockMs = 0;
  }
}

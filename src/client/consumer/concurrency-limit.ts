/**
 * Handlers that compute block the event loop, and many that wake together block it for the sum of their times. No commit or
 * transaction can go on meanwhile. Running fewer of them costs nothing, since they only take turns on one thread.
 */
const TICK_MS = 100;
/** A longer block lowers the limit, in proportion, to what would block for `BEARABLE_MS`. */
const TOO_LONG_MS = 1000;
const BEARABLE_MS = 500;
const RAISE_EVERY_MS = 1000;

export class ConcurrencyLimit {
  /** Called when more handlers may run. */
  onRaise: () => void = () => undefined;
  readonly #most: number;
  readonly #timer = setInterval(() => this.#tick(), TICK_MS).unref();
  #value: number;
  #tickedAt = performance.now();
  #changedAt = performance.now();
  #longestBlockMs = 0;

  constructor(most: number) {
    this.#most = most;
    this.#value = most;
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
    if (blockedMs > TOO_LONG_MS) this.#set(Math.floor((this.#value * BEARABLE_MS) / blockedMs));
    else if (now - this.#changedAt >= RAISE_EVERY_MS) this.#raise();
  }

  #raise(): void {
    const step = this.#longestBlockMs < BEARABLE_MS / 4 ? this.#value : Number(this.#longestBlockMs < BEARABLE_MS);
    this.#set(this.#value + step);
    this.onRaise();
  }

  #set(value: number): void {
    this.#value = Math.max(1, Math.min(this.#most, value));
    this.#changedAt = performance.now();
    this.#longestBlockMs = 0;
  }
}

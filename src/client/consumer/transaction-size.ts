/**
 * Adapts the size of transactions to what the network and the broker's quotas allow. A transaction that exceeds its
 * timeout is aborted, and all its work must be repeated.
 */

const INITIAL_BYTES = 256 * 1024;
const MIN_BYTES = 4 * 1024;
const MAX_BYTES = 8 * 2 ** 20;
/** A full transaction that is quicker than this doubles the size. */
const QUICK_MS = 1000;
/** A transaction that is slower than this cuts the size to what would have taken `QUICK_MS`. */
const SLOW_MS = 3000;

export class TransactionSize {
  /** The bytes of outputs for the next transaction. It always takes the outputs of at least one record. */
  bytes = INITIAL_BYTES;

  /** Adjusts the size after a transaction. `ms` includes the throttle time that the transaction caused. */
  adjust(written: number, ms: number): void {
    if (ms > SLOW_MS) this.bytes = Math.max(MIN_BYTES, Math.floor((written * QUICK_MS) / ms));
    else if (ms < QUICK_MS && written >= this.bytes) this.bytes = Math.min(MAX_BYTES, 2 * this.bytes);
  }
}

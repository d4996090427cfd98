/** A transaction that outlasts its timeout is all done again. So its size follows what the link and the quotas allow. */
const FIRST_BYTES = 256 * 1024;
const LEAST_BYTES = 4 * 1024;
const MOST_BYTES = 8 * 2 ** 20;
const QUICK_MS = 1000;
const SLOW_MS = 3000;

export class TransactionSize {
  /** Of outputs. A transaction takes at least those of one record. */
  bytes = FIRST_BYTES;

  /** `ms` includes the throttle that the transaction has earned. */
  note(written: number, ms: number): void {
    if (ms > SLOW_MS) this.bytes = Math.max(LEAST_BYTES, Math.floor((written * QUICK_MS) / ms));
    else if (ms < QUICK_MS && written >= this.bytes) this.bytes = Math.min(MOST_BYTES, 2 * this.bytes);
  }
}

/**
 * Tells an application that refuses everything from one that refuses a few records, and pauses all requests to the
 * first. A lower concurrency would not spare it, because a refusal takes no time.
 */

/** This many answers of 429 or 503, with no other answer between them, concern the application and not a record. */
const RUN_LENGTH = 16;
/** The pause after each further refusal. It is short, because records that would be accepted may wait behind the others. */
const PAUSE_MS = 100;

export class Refusals {
  #inARow = 0;
  #firstAttemptsInARow = 0;
  #pause: NodeJS.Timeout | undefined;
  readonly #onResume: () => void;

  constructor(onResume: () => void) {
    this.#onResume = onResume;
  }

  get isPaused(): boolean {
    return this.#pause !== undefined;
  }

  get isGeneral(): boolean {
    return this.#inARow >= RUN_LENGTH;
  }

  recordOtherAnswer(): void {
    this.#inARow = 0;
    this.#firstAttemptsInARow = 0;
  }

  recordRefusal(isFirstAttempt: boolean, retryAfterMs: number): void {
    this.#inARow++;
    if (isFirstAttempt) this.#firstAttemptsInARow++;
    if (!this.isGeneral || this.isPaused) return;
    // `Retry-After` applies to all records only if those that were never tried before are refused too.
    const refusesNewRecords = this.#firstAttemptsInARow >= RUN_LENGTH;
    if (refusesNewRecords) this.#firstAttemptsInARow = 0;
    const resume = () => {
      this.#pause = undefined;
      this.#onResume();
    };
    this.#pause = setTimeout(resume, Math.max(PAUSE_MS, refusesNewRecords ? retryAfterMs : 0));
  }
}

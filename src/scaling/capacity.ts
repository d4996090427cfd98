/** So many records were processed in so many seconds. */
export interface Work {
  records: number;
  seconds: number;
}

/** Enough to average out the second by which the time of a commit is uncertain, and the record by which its count is. */
const MEMORY = { seconds: 60, records: 20 };
const CHANGE = 1.3;
/** A span this long is believed at once, since waiting for another would make records late. */
const CONVINCING_SECONDS = 20;
/** How long a measurement is trusted. That doubles each time that an old one is confirmed. */
const TRUST_SECONDS = { first: 600, longest: 3600 };

/** How many records a second one member can process. */
export class Capacity {
  /** Known once a member has been seen with a backlog. */
  measured: number | undefined;
  /** The most that a member is known to have done. */
  proven = 0;
  /** The busy seconds behind `measured`. */
  #evidence = 0;
  #surprise: { at: number; faster: boolean } | undefined;
  #trustedSince: number | undefined;
  #trustSeconds = TRUST_SECONDS.first;

  /** At first the size is trusted too, so that a restart of the operator does not question it. */
  isOld(now: number): boolean {
    return now - (this.#trustedSince ??= now) > this.#trustSeconds;
  }

  /** A member worked all through this: for `sure`, or else probably. */
  measure(now: number, work: Work, sure: boolean): void {
    const { records, seconds } = work;
    const rate = records / seconds;
    const known = this.measured ?? rate;
    // What timing and a count of whole records cannot explain is a change, and then the past no longer counts.
    const tolerance = CHANGE + 1 / seconds + 1 / records;
    const changed = rate > known * tolerance || rate < known / tolerance;
    const doubtful =
      this.measured === undefined
        ? !sure && seconds < CONVINCING_SECONDS
        : changed && !(sure && rate < known && seconds >= CONVINCING_SECONDS);
    if (doubtful && !this.#isConfirmed(now, work, rate > known)) return;

    const weight = changed ? 0 : Math.min(this.#evidence, Math.max(MEMORY.seconds, MEMORY.records / known));
    this.measured = (known * weight + records) / (weight + seconds);
    this.#evidence = weight + seconds;
    if (!doubtful && now - seconds >= (this.#surprise?.at ?? now)) this.#surprise = undefined;
    if (weight === 0) this.#trustSeconds = TRUST_SECONDS.first;
    else if (this.isOld(now)) this.#trustSeconds = Math.min(2 * this.#trustSeconds, TRUST_SECONDS.longest);
    this.#trustedSince = now;
  }

  /** A member did this, and may have idled too. Its first record may have been begun earlier. */
  witness(now: number, work: Work): void {
    const rate = (work.records - 1) / (work.seconds + 1);
    const { measured = Infinity } = this;
    if (rate > 2 * measured && !this.#isConfirmed(now, work, true)) return;
    this.proven = Math.max(this.proven, rate);
    if (rate > measured) [this.measured, this.#evidence] = [rate, work.seconds];
  }

  /**
   * One odd span proves nothing: a consumer that stops dead shows one slow span, and one that skips ahead one fast span. A
   * second, which began after the first, does.
   */
  #isConfirmed(now: number, { seconds }: Work, faster: boolean): boolean {
    if (this.#surprise?.faster !== faster || now - this.#surprise.at > TRUST_SECONDS.first)
      this.#surprise = { at: now, faster };
    if (now - seconds < this.#surprise.at - 1e-3) return false;
    this.#surprise = undefined;
    return true;
  }
}

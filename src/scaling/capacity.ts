/** So many records were processed in so many seconds. */
export interface Work {
  records: number;
  seconds: number;
}

/** Enough to average out the second by which the time of a commit is uncertain. */
const MEMORY_SECONDS = 60;
const CHANGE = 1.3;
/** How long a measurement is trusted. That doubles each time that an old one is confirmed. */
const TRUST_SECONDS = { first: 600, longest: 3600 };

/** How many records a second one member can process. */
export class Capacity {
  /** Known once a member has been seen with a backlog. */
  measured: number | undefined;
  /** The busy seconds behind `measured`. */
  #evidence = 0;
  /** The most that a member is known to have done. */
  proven = 0;

  #trustedSince: number | undefined;
  #trustSeconds = TRUST_SECONDS.first;

  /** At first the size is trusted too, so that a restart of the operator does not question it. */
  isOld(now: number): boolean {
    return now - (this.#trustedSince ??= now) > this.#trustSeconds;
  }

  /** A member worked all through this. */
  measure(now: number, { records, seconds }: Work): void {
    const rate = records / seconds;
    const known = this.measured ?? rate;
    // What timing and a count of whole records cannot explain is a change, and the past no longer counts.
    const tolerance = CHANGE + 1 / seconds + 1 / Math.max(1, records);
    const weight = rate > known * tolerance || rate < known / tolerance ? 0 : Math.min(this.#evidence, MEMORY_SECONDS);
    this.measured = (known * weight + records) / (weight + seconds);
    this.#evidence = weight + seconds;
    if (weight === 0) this.#trustSeconds = TRUST_SECONDS.first;
    else if (this.isOld(now)) this.#trustSeconds = Math.min(2 * this.#trustSeconds, TRUST_SECONDS.longest);
    this.#trustedSince = now;
  }

  /** A member did this, and may have idled too. */
  witness({ records, seconds }: Work): void {
    const rate = records / (seconds + 1);
    this.proven = Math.max(this.proven, rate);
    if (this.measured !== undefined && rate > this.measured) [this.measured, this.#evidence] = [rate, seconds];
  }
}

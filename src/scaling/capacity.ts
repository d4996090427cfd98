/** So many records were processed in so many seconds. */
export interface Work {
  records: number;
  seconds: number;
}

/** Enough to average out the second by which the time of a commit is uncertain, and the record by which its count is. */
const MEMORY = { seconds: 60, records: 20 };
/** Where records take very different times, the memory grows to this many hiccups, so that one moves the estimate by little. */
const HICCUPS_IN_MEMORY = 30;
/** Both ends of a span are known only to a second, so this much lost time is no hiccup. */
const TIMING_SECONDS = 2;
/** A hiccup counts for this long at most. More lost time than that is a slowdown, even if it passes. */
const LONGEST_HICCUP_SECONDS = 30;
/** Costly records are rare, so their memory must outlast the time between them. */
const HICCUP_FADES_IN_SECONDS = 3600;
/** A slowdown must lose this many times the longest hiccup before it is believed. */
const BEYOND_HICCUP = 1.5;
/** A slowdown that ends sooner than this was a hiccup after all. */
const PASSING_SECONDS = 90;
/** A rate that differs from the known one by less than this factor is the same rate. */
const CHANGE = 1.3;
/** A span this long is believed at once, since waiting for another would make records late. */
const CONVINCING_SECONDS = 20;
/** One span that is this many times as fast as measured is more likely a skip than work. */
const SKIP_FACTOR = 2;
/** How long a measurement is trusted. That doubles each time that an old one is confirmed. */
const TRUST_SECONDS = { first: 600, longest: 3600 };

const NO_WORK: Work = { records: 0, seconds: 0 };

const rateOf = ({ records, seconds }: Work) => records / seconds;

const plus = (one: Work, other: Work): Work => ({
  records: one.records + other.records,
  seconds: one.seconds + other.seconds,
});

/** How many records a second one member can process. It pools the spans of all members. */
export class Capacity {
  /** The most that a member is known to have done. */
  proven = 0;
  /** When a member was last seen with a backlog. */
  measuredAt = -Infinity;
  #pool: Work | undefined;
  /** Spans that disagree with the pool, since `at`. */
  #surprise: (Work & { at: number; faster: boolean }) | undefined;
  /** The pool as it was before the last slowdown. */
  #former: { pool: Work; at: number } | undefined;
  /** The most seconds that members have lost, and then worked on as before. */
  #hiccup = { seconds: 0, at: 0 };
  #trustedSince: number | undefined;
  #trustSeconds = TRUST_SECONDS.first;

  /** Known once a member has been seen with a backlog. */
  get measured(): number | undefined {
    return this.#pool && rateOf(this.#pool);
  }

  /** Takes up an earlier measurement, unless a higher one has been made since. */
  restore(rate: number): void {
    if (rate <= (this.measured ?? 0)) return;
    const seconds = MEMORY.seconds / 2;
    this.#pool = { records: Math.max(rate, this.proven) * seconds, seconds };
  }

  /** At first the size is trusted too, so that a restart of the operator does not question it. */
  isOld(now: number): boolean {
    return now - (this.#trustedSince ??= now) > this.#trustSeconds;
  }

  /** A member worked all through this: for `sure`, or else probably. */
  measure(now: number, work: Work, sure: boolean): void {
    const rate = rateOf(work);
    // What timing and a count of whole records cannot explain may be a change.
    const tolerance = CHANGE + 1 / work.seconds + 1 / work.records;
    this.measuredAt = now;
    this.#undoPassingSlowdown(now, rate);
    const known = this.measured;
    if (known === undefined) {
      const isBelieved = sure || work.seconds >= CONVINCING_SECONDS || this.#isRepeated(now, work, false);
      if (isBelieved) this.#replace(now, work);
    } else if (rate > known * tolerance) {
      if (this.#isLucky(now, rate, known)) this.#add(now, work);
      else if (this.#isRepeated(now, work, true)) this.#replace(now, work);
    } else if (rate < known / tolerance) {
      this.#noteSlowSpan(now, work, sure, known);
    } else {
      this.#confirm(now, work, known);
    }
  }

  /** A member did this, and may have idled too. Its first record may have been begun earlier. */
  witness(now: number, work: Work): void {
    const least = { records: work.records - 1, seconds: work.seconds + 1 };
    const rate = rateOf(least);
    this.#undoPassingSlowdown(now, rate);
    const { measured = Infinity } = this;
    if (rate > SKIP_FACTOR * measured && !this.#isRepeated(now, work, true)) return;
    this.proven = Math.max(this.proven, rate);
    if (rate <= measured) return;
    if (this.#isLucky(now, rate, measured)) this.#add(now, least);
    else this.#pool = least;
  }

  /** A member that fell behind in this span has caught up at once. */
  noteRecovery(now: number, work: Work): void {
    const usual = this.#former?.pool ?? this.#pool;
    if (usual) this.#noteLostTime(now, work, rateOf(usual));
  }

  hasHiccups(now: number): boolean {
    return this.hiccupAt(now) > TIMING_SECONDS;
  }

  /** The seconds that a member may lose at any time. */
  hiccupAt(now: number): number {
    return this.#hiccup.seconds * Math.exp((this.#hiccup.at - now) / HICCUP_FADES_IN_SECONDS);
  }

  /** Where there are hiccups, a span that is somewhat fast is only one that had none. */
  #isLucky(now: number, rate: number, known: number): boolean {
    return this.hasHiccups(now) && rate <= SKIP_FACTOR * known;
  }

  #noteLostTime(now: number, work: Work, usualRate: number): number {
    const lost = Math.min(LONGEST_HICCUP_SECONDS, work.seconds - work.records / usualRate);
    this.#hiccup = { seconds: Math.max(lost, this.hiccupAt(now)), at: now };
    return lost;
  }

  #noteHiccup(now: number, work: Work, usualRate: number): void {
    const lost = this.#noteLostTime(now, work, usualRate);
    this.#add(now, { records: work.records, seconds: work.records / usualRate + lost });
  }

  #add(now: number, work: Work): void {
    const pool = this.#pool ?? work;
    const memory = Math.max(MEMORY.seconds, MEMORY.records / rateOf(pool), HICCUPS_IN_MEMORY * this.hiccupAt(now));
    const kept = Math.min(1, memory / pool.seconds);
    this.#pool = plus({ records: kept * pool.records, seconds: kept * pool.seconds }, work);
  }

  #confirm(now: number, work: Work, known: number): void {
    const surprise = this.#surprise;
    if (surprise && now - work.seconds >= surprise.at) {
      this.#surprise = undefined;
      if (!surprise.faster) this.#noteHiccup(now, surprise, known);
    }
    this.#add(now, work);
    if (this.isOld(now)) this.#trustSeconds = Math.min(2 * this.#trustSeconds, TRUST_SECONDS.longest);
    this.#trustedSince = now;
  }

  #noteSlowSpan(now: number, work: Work, sure: boolean, known: number): void {
    const isRepeated = this.#isRepeated(now, work, false);
    const slow = this.#surprise ?? work;
    const lost = slow.seconds - slow.records / known;
    const isBelieved = isRepeated || (sure && work.seconds >= CONVINCING_SECONDS);
    if (!isBelieved || lost < BEYOND_HICCUP * this.hiccupAt(now)) return;
    this.#former ??= this.#pool && { pool: this.#pool, at: now };
    this.#replace(now, { records: slow.records, seconds: slow.seconds });
  }

  #undoPassingSlowdown(now: number, rate: number): void {
    const former = this.#former;
    const slow = this.#pool;
    if (!former || !slow) return;
    if (now - former.at > PASSING_SECONDS) this.#former = undefined;
    else if (rate >= rateOf(former.pool) && rate > CHANGE * rateOf(slow)) {
      this.#former = undefined;
      this.#surprise = undefined;
      this.#pool = former.pool;
      this.#noteHiccup(now, slow, rateOf(former.pool));
    }
  }

  #replace(now: number, work: Work): void {
    this.#pool = work;
    this.#surprise = undefined;
    this.#trustSeconds = TRUST_SECONDS.first;
    this.#trustedSince = now;
  }

  /**
   * One odd span proves nothing: a consumer that stops dead shows one slow span, and one that skips ahead one fast span. A
   * second, which began after the first, does.
   */
  #isRepeated(now: number, work: Work, faster: boolean): boolean {
    const earlier = this.#surprise;
    const known = this.measured;
    const goesOn = earlier?.faster === faster && now - earlier.at <= Math.max(PASSING_SECONDS, 3 * work.seconds);
    if (earlier && !goesOn && !earlier.faster && known !== undefined) this.#noteHiccup(now, earlier, known);
    const at = goesOn ? earlier.at : now;
    this.#surprise = { ...plus(goesOn ? earlier : NO_WORK, work), at, faster };
    return now - work.seconds >= at - 1e-3;
  }
}

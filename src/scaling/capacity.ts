/**
 * Estimates how many records per second one member can process, from the spans of work of all members.
 *
 * A member shows its capacity only while it has a backlog. The estimator must also tell a lasting slowdown from a
 * hiccup, which is time that a member loses once, for example on a costly record.
 */

/** A number of records, and the time that a member took to process them. */
export interface WorkSpan {
  records: number;
  seconds: number;
}

/**
 * The estimate averages over at least this much work. That is enough to cancel the errors of a commit's time, which is
 * known to a second, and of its count, which is known to a record.
 */
const AVERAGING_WINDOW = { seconds: 60, records: 20 };
/**
 * If records take very different times, the average covers this many times the longest hiccup, so that one hiccup moves
 * it only a little.
 */
const HICCUPS_IN_WINDOW = 30;
/** Both ends of a span are known only to a second, so this much lost time is no hiccup. */
const TIMING_ERROR_SECONDS = 2;
/** A hiccup counts as at most this long. Losing more time than that is a slowdown, even if it passes. */
const MAX_HICCUP_SECONDS = 30;
/** Costly records are rare, so a hiccup must be remembered for longer than the time between them. */
const HICCUP_FADES_IN_SECONDS = 3600;
/** A slowdown must lose this many times the longest hiccup before it is believed. */
const SLOWDOWN_OVER_HICCUP = 1.5;
/** A slowdown that ends sooner than this was a hiccup after all. */
const PASSING_SECONDS = 90;
/** A rate that differs from the known one by less than this factor is the same rate. */
const RATE_CHANGE_FACTOR = 1.3;
/** A span this long is believed at once, because waiting for a second span would make records late. */
const CONVINCING_SECONDS = 20;
/** A single span that is this many times as fast as the estimate more likely shows skipped offsets than real work. */
const SKIP_FACTOR = 2;
/** How long a measurement is trusted. The time doubles whenever an old measurement is confirmed. */
const TRUST_SECONDS = { first: 600, longest: 3600 };
/** Two outliers belong to the same change if they are at most this many span lengths apart. */
const OUTLIER_GAP_IN_SPANS = 3;
/** Absorbs rounding errors when two times are compared. */
const TIME_EPSILON = 1e-3;

const NO_WORK: WorkSpan = { records: 0, seconds: 0 };

const rateOf = ({ records, seconds }: WorkSpan) => records / seconds;

const plus = (one: WorkSpan, other: WorkSpan): WorkSpan => ({
  records: one.records + other.records,
  seconds: one.seconds + other.seconds,
});

export class CapacityEstimator {
  /** The highest rate that a member has been seen to reach, which is a lower bound of its capacity. */
  proven = 0;
  /** When a member was last seen with a backlog. */
  measuredAt = -Infinity;
  /** The recent spans of all members, added up. */
  #pool: WorkSpan | undefined;
  /** The sum of the spans since `at` that disagree with the estimate. */
  #outliers: (WorkSpan & { at: number; faster: boolean }) | undefined;
  /** The estimate as it was before the last slowdown. */
  #beforeSlowdown: { pool: WorkSpan; at: number } | undefined;
  /** The longest time that a member has lost before working on at its usual rate. */
  #hiccup = { seconds: 0, at: 0 };
  #trustedSince: number | undefined;
  #trustSeconds = TRUST_SECONDS.first;

  /** The estimate, which is `undefined` until a member has been seen with a backlog. */
  get measured(): number | undefined {
    return this.#pool && rateOf(this.#pool);
  }

  /**
   * Restores an earlier measurement, unless a higher one has been made since. It gets half the usual weight. The proven
   * rate raises it only if nothing has been measured, because that rate may date from before a slowdown.
   */
  restore(rate: number): void {
    if (rate <= (this.measured ?? 0)) return;
    const seconds = AVERAGING_WINDOW.seconds / 2;
    const restored = this.#pool ? rate : Math.max(rate, this.proven);
    this.#pool = { records: restored * seconds, seconds };
  }

  /**
   * Whether the measurement needs confirming. The first call starts the period of trust, so that a restart of the
   * operator does not cause a trial of a smaller size.
   */
  isOld(now: number): boolean {
    this.#trustedSince ??= now;
    return now - this.#trustedSince > this.#trustSeconds;
  }

  /**
   * Records a span in which a member had a backlog. `isCertain` is false if the member was only probably busy
   * throughout.
   */
  measure(now: number, work: WorkSpan, isCertain: boolean): void {
    const rate = rateOf(work);
    // A difference counts as a change only if errors of timing and of counting whole records cannot explain it.
    const tolerance = RATE_CHANGE_FACTOR + 1 / work.seconds + 1 / work.records;
    this.measuredAt = now;
    this.#undoPassingSlowdown(now, rate);
    const known = this.measured;
    if (known === undefined) {
      const isBelieved = isCertain || work.seconds >= CONVINCING_SECONDS || this.#confirmsOutlier(now, work, false);
      if (isBelieved) this.#replace(now, work);
    } else if (rate > known * tolerance) {
      if (this.#isHiccupFree(now, rate, known)) this.#add(now, work);
      else if (this.#confirmsOutlier(now, work, true)) this.#replace(now, work);
    } else if (rate < known / tolerance) {
      this.#recordSlowSpan(now, work, isCertain, known);
    } else {
      this.#confirm(now, work, known);
    }
  }

  /**
   * Records a span in which a member may also have been idle. One record and one second are conceded, because the first
   * record may have been started before the span.
   */
  recordLowerBound(now: number, work: WorkSpan): void {
    const lowerBound = { records: work.records - 1, seconds: work.seconds + 1 };
    const rate = rateOf(lowerBound);
    this.#undoPassingSlowdown(now, rate);
    const { measured = Infinity } = this;
    if (rate > SKIP_FACTOR * measured && !this.#confirmsOutlier(now, work, true)) return;
    this.proven = Math.max(this.proven, rate);
    if (rate <= measured) return;
    if (this.#isHiccupFree(now, rate, measured)) this.#add(now, lowerBound);
    else this.#pool = lowerBound;
  }

  /** Records that a member fell behind in this span and caught up at once, which indicates a hiccup. */
  recordRecovery(now: number, work: WorkSpan): void {
    const usual = this.#beforeSlowdown?.pool ?? this.#pool;
    if (usual) this.#recordLostTime(now, work, rateOf(usual));
  }

  hasHiccups(now: number): boolean {
    return this.hiccupAt(now) > TIMING_ERROR_SECONDS;
  }

  /** The seconds that a member may lose at any time. */
  hiccupAt(now: number): number {
    return this.#hiccup.seconds * Math.exp((this.#hiccup.at - now) / HICCUP_FADES_IN_SECONDS);
  }

  /** If hiccups are common, a somewhat fast span is merely a span without one. */
  #isHiccupFree(now: number, rate: number, known: number): boolean {
    return this.hasHiccups(now) && rate <= SKIP_FACTOR * known;
  }

  #recordLostTime(now: number, work: WorkSpan, usualRate: number): number {
    const lost = Math.min(MAX_HICCUP_SECONDS, work.seconds - work.records / usualRate);
    this.#hiccup = { seconds: Math.max(lost, this.hiccupAt(now)), at: now };
    return lost;
  }

  #recordHiccup(now: number, work: WorkSpan, usualRate: number): void {
    const lost = this.#recordLostTime(now, work, usualRate);
    this.#add(now, { records: work.records, seconds: work.records / usualRate + lost });
  }

  #add(now: number, work: WorkSpan): void {
    const pool = this.#pool ?? work;
    const windowSeconds = Math.max(
      AVERAGING_WINDOW.seconds,
      AVERAGING_WINDOW.records / rateOf(pool),
      HICCUPS_IN_WINDOW * this.hiccupAt(now),
    );
    const kept = Math.min(1, windowSeconds / pool.seconds);
    this.#pool = plus({ records: kept * pool.records, seconds: kept * pool.seconds }, work);
  }

  #confirm(now: number, work: WorkSpan, known: number): void {
    const outliers = this.#outliers;
    if (outliers && now - work.seconds >= outliers.at) {
      this.#outliers = undefined;
      if (!outliers.faster) this.#recordHiccup(now, outliers, known);
    }
    this.#add(now, work);
    if (this.isOld(now)) this.#trustSeconds = Math.min(2 * this.#trustSeconds, TRUST_SECONDS.longest);
    this.#trustedSince = now;
  }

  #recordSlowSpan(now: number, work: WorkSpan, isCertain: boolean, known: number): void {
    const isRepeated = this.#confirmsOutlier(now, work, false);
    const slow = this.#outliers ?? work;
    const lost = slow.seconds - slow.records / known;
    const isBelieved = isRepeated || (isCertain && work.seconds >= CONVINCING_SECONDS);
    if (!isBelieved || lost < SLOWDOWN_OVER_HICCUP * this.hiccupAt(now)) return;
    this.#beforeSlowdown ??= this.#pool && { pool: this.#pool, at: now };
    this.#replace(now, { records: slow.records, seconds: slow.seconds });
  }

  #undoPassingSlowdown(now: number, rate: number): void {
    const former = this.#beforeSlowdown;
    const slow = this.#pool;
    if (!former || !slow) return;
    if (now - former.at > PASSING_SECONDS) this.#beforeSlowdown = undefined;
    else if (rate >= rateOf(former.pool) && rate > RATE_CHANGE_FACTOR * rateOf(slow)) {
      this.#beforeSlowdown = undefined;
      this.#outliers = undefined;
      this.#pool = former.pool;
      this.#recordHiccup(now, slow, rateOf(former.pool));
    }
  }

  #replace(now: number, work: WorkSpan): void {
    this.#pool = work;
    this.#outliers = undefined;
    this.#trustSeconds = TRUST_SECONDS.first;
    this.#trustedSince = now;
  }

  /**
   * Records an outlier, and returns whether it confirms an earlier one. A single outlier proves nothing: a consumer
   * that stops dead shows one slow span, and a consumer that skips ahead shows one fast span. Proof takes a second span
   * that began after the first.
   */
  #confirmsOutlier(now: number, work: WorkSpan, faster: boolean): boolean {
    const earlier = this.#outliers;
    const known = this.measured;
    const continues =
      earlier?.faster === faster && now - earlier.at <= Math.max(PASSING_SECONDS, OUTLIER_GAP_IN_SPANS * work.seconds);
    if (earlier && !continues && !earlier.faster && known !== undefined) this.#recordHiccup(now, earlier, known);
    const at = continues ? earlier.at : now;
    this.#outliers = { ...plus(continues ? earlier : NO_WORK, work), at, faster };
    return now - work.seconds >= at - TIME_EPSILON;
  }
}

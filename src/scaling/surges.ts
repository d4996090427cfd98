/** Detects surges, which are sudden rises of the load, and measures drift, which is its gradual rise. */
import type { LearnedValues, Surge } from '../api/learned-values.ts';
import type { ArrivalHistory } from './arrivals.ts';

/** A surge is at least this many times the usual load. Smaller rises count as drift. */
const SURGE_FACTOR = 1.5;
/**
 * A surge must also exceed the usual count by this many standard deviations of a Poisson process, which rules out
 * chance.
 */
const DEVIATIONS = 5;
/** The short span finds a large surge quickly, and the long one finds a surge of few records. */
const SHORT_SECONDS = 5;
const LONG_SECONDS = 20;
/** The usual load is the average over about this long. */
const USUAL_SECONDS = 120;
/** A load that stays high for longer is the new usual one. */
const MAX_SURGE_SECONDS = 600;
/**
 * The load is rising if its averages over these two spans differ by more than this fraction, and by more than chance
 * explains.
 */
const TREND = { recentSeconds: 60, earlierSeconds: 300, fraction: 0.03 };
/** A rise is forgotten slowly, so that the calm half hours of a restless load do not hide it. */
const DRIFT_FADES_IN_SECONDS = 1800;
/** This many surges are enough to find a period among a few stray ones, and few enough to keep in status. */
const REMEMBERED_SURGES = 8;
/** Surges are kept for a little more than a day, so that yesterday's are known. */
const FORGOTTEN_AFTER_SECONDS = 25 * 3600;
/** A surge dwarfs another if it is this many times as large. The surges of one recurring job differ by much less. */
const DWARFING_FACTOR = 2;

/** Moves an exponential moving average with the time constant `span` towards `target`, for `seconds`. */
const towards = (value: number, target: number, seconds: number, span: number) =>
  target + (value - target) * Math.exp(-seconds / span);

const noiseOf = (rate: number, seconds: number) => (DEVIATIONS * Math.sqrt(rate * seconds + 1)) / seconds;

export class SurgeDetector {
  /** The surges that have ended, oldest first. */
  past: Surge[];
  /** The surge that is under way. */
  current: Surge | undefined;
  /** By how many records a second the load has lately risen, without a surge, in the time that a pod takes to start. */
  drift: number;
  #usual: number | undefined;
  #averages = { recent: 0, earlier: 0 };
  /** The load's average over the time that a pod takes to start. */
  #trailing = 0;
  #last = { at: 0, total: 0 };

  constructor({ surges = [], drift = 0 }: LearnedValues) {
    this.past = surges;
    this.drift = drift;
  }

  get isRising(): boolean {
    const { recent, earlier } = this.#averages;
    return (
      !this.current && recent - earlier > Math.max(TREND.fraction * earlier, noiseOf(earlier, TREND.earlierSeconds))
    );
  }

  update(arrivals: ArrivalHistory, startSeconds: number): void {
    const { at: now, total } = arrivals.latest;
    const seconds = now - this.#last.at;
    const records = total - this.#last.total;
    this.#last = { at: now, total };
    if (arrivals.span < LONG_SECONDS) return;
    const rate = arrivals.rate(LONG_SECONDS);
    if (this.#usual === undefined) this.#resetAverages(rate);
    const usual = this.#usual ?? rate;

    const isSudden = (span: number) =>
      arrivals.rate(span) > Math.max(SURGE_FACTOR * usual, usual + noiseOf(usual, span));
    if (!this.current && (isSudden(SHORT_SECONDS) || isSudden(LONG_SECONDS)))
      this.current = { at: now, rate: 0, records: Math.max(0, arrivals.rate(SHORT_SECONDS) * SHORT_SECONDS - records) };
    if (this.current) {
      this.#follow(this.current, records, usual, arrivals);
      return;
    }
    this.#usual = Math.min(towards(usual, rate, seconds, USUAL_SECONDS), rate + noiseOf(rate, LONG_SECONDS));
    this.#averages.recent = towards(this.#averages.recent, rate, seconds, TREND.recentSeconds);
    this.#averages.earlier = towards(this.#averages.earlier, rate, seconds, TREND.earlierSeconds);
    this.#trailing = towards(this.#trailing, rate, seconds, startSeconds);
    this.drift = Math.max(rate - this.#trailing, towards(this.drift, 0, seconds, DRIFT_FADES_IN_SECONDS));
    if (now - (this.past[0]?.at ?? now) > FORGOTTEN_AFTER_SECONDS) this.past = this.past.slice(1);
  }

  #follow(surge: Surge, records: number, usual: number, arrivals: ArrivalHistory): void {
    const lasted = arrivals.latest.at - surge.at;
    const rate = arrivals.rate(LONG_SECONDS);
    surge.records += records;
    surge.rate = Math.max(surge.rate, arrivals.rate(SHORT_SECONDS));
    // A surge is over once the load is nearer to the usual load than to the surge's own average.
    const hasEnded = lasted >= LONG_SECONDS && rate <= (usual + surge.records / lasted) / 2;
    if (!hasEnded && lasted < MAX_SURGE_SECONDS) return;
    this.current = undefined;
    this.#resetAverages(rate);
    this.#remember(surge);
  }

  #resetAverages(rate: number): void {
    this.#usual = rate;
    this.#trailing = rate;
    this.#averages = { recent: rate, earlier: rate };
  }

  /**
   * If there are too many surges, the oldest is dropped, unless it dwarfs all the others, as a daily job does among
   * small ones.
   */
  #remember(surge: Surge): void {
    const all = [...this.past, surge];
    const [oldest = surge, ...others] = all;
    const staysKnown = others.every(({ records }) => DWARFING_FACTOR * records < oldest.records);
    this.past = all.length > REMEMBERED_SURGES ? all.toSpliced(staysKnown ? 1 : 0, 1) : all;
  }
}

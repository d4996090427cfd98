/** Tells the sudden rises of the load from its drift, and remembers both. */
import type { Learned, Surge } from '../api/learned.ts';
import type { Arrivals } from './arrivals.ts';

/** A surge is half as much again as the usual load. Smaller rises count as drift. */
const SUDDEN = 1.5;
/** It must also exceed the usual count by this many standard deviations of a Poisson process, which chance does not. */
const DEVIATIONS = 5;
/** The short span finds a large surge quickly, and the long one finds a surge of few records. */
const SHORT_SECONDS = 5;
const LONG_SECONDS = 20;
/** The usual load is the average over about this long. */
const USUAL_SECONDS = 120;
/** A load that stays high for longer is the new usual one. */
const LONGEST_SURGE_SECONDS = 600;
/** A trend is a difference between the averages over these two spans, of more than this part and more than chance. */
const TREND = { recentSeconds: 60, earlierSeconds: 300, part: 0.03 };
/** A rise is forgotten slowly, so that the calm half hours of a restless load do not hide it. */
const DRIFT_FADES_IN_SECONDS = 1800;
/** Enough to find a rhythm among a few stray surges, and few enough for status. */
const REMEMBERED = 8;
/** A little more than a day, so that yesterday's surges are known. */
const FORGOTTEN_AFTER_SECONDS = 25 * 3600;
/** Surges of one rhythm differ by much less than this factor. */
const DWARFS = 2;

const towards = (value: number, goal: number, seconds: number, span: number) =>
  goal + (value - goal) * Math.exp(-seconds / span);

const noiseOf = (rate: number, seconds: number) => (DEVIATIONS * Math.sqrt(rate * seconds + 1)) / seconds;

export class Surges {
  /** Oldest first. */
  past: Surge[];
  /** The one that is under way. */
  current: Surge | undefined;
  /** By how many records a second the load has lately risen, without a surge, in the time that a pod takes to start. */
  drift: number;
  #usual: number | undefined;
  #averages = { recent: 0, earlier: 0 };
  /** The load's average over the time that a pod takes to start. */
  #trailing = 0;
  #last = { at: 0, total: 0 };

  constructor({ surges = [], drift = 0 }: Learned) {
    this.past = surges;
    this.drift = drift;
  }

  get isRising(): boolean {
    const { recent, earlier } = this.#averages;
    return !this.current && recent - earlier > Math.max(TREND.part * earlier, noiseOf(earlier, TREND.earlierSeconds));
  }

  update(arrivals: Arrivals, startSeconds: number): void {
    const { at: now, total } = arrivals.latest;
    const seconds = now - this.#last.at;
    const records = total - this.#last.total;
    this.#last = { at: now, total };
    if (arrivals.span < LONG_SECONDS) return;
    const rate = arrivals.rate(LONG_SECONDS);
    if (this.#usual === undefined) this.#settleAt(rate);
    const usual = this.#usual ?? rate;

    const isSudden = (span: number) => arrivals.rate(span) > Math.max(SUDDEN * usual, usual + noiseOf(usual, span));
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

  #follow(surge: Surge, records: number, usual: number, arrivals: Arrivals): void {
    const lasted = arrivals.latest.at - surge.at;
    const rate = arrivals.rate(LONG_SECONDS);
    surge.records += records;
    surge.rate = Math.max(surge.rate, arrivals.rate(SHORT_SECONDS));
    // It is over once the load is nearer to the usual one than to the surge's own average.
    const hasEnded = lasted >= LONG_SECONDS && rate <= (usual + surge.records / lasted) / 2;
    if (!hasEnded && lasted < LONGEST_SURGE_SECONDS) return;
    this.current = undefined;
    this.#settleAt(rate);
    this.#remember(surge);
  }

  #settleAt(rate: number): void {
    this.#usual = rate;
    this.#trailing = rate;
    this.#averages = { recent: rate, earlier: rate };
  }

  /** Of too many, the oldest goes, except for one that dwarfs all the others, such as a daily job among small ones. */
  #remember(surge: Surge): void {
    const all = [...this.past, surge];
    const [oldest = surge, ...others] = all;
    const staysKnown = others.every(({ records }) => DWARFS * records < oldest.records);
    this.past = all.length > REMEMBERED ? all.toSpliced(staysKnown ? 1 : 0, 1) : all;
  }
}

/**
 * Detects that more pods did not process more records, as when they share a slow database, and limits the group to the
 * size that was enough.
 */

/** The number of members that have a backlog, and the records per second that they process together. */
export interface BusyLoad {
  busy: number;
  total: number;
  /** The rate of the fastest member. It is Infinity if any member keeps up. */
  fastest: number;
}

/**
 * How long a limit lasts. A slow database often recovers within minutes. Each failed try doubles the wait, because it
 * costs two rebalances.
 */
const INITIAL_BACKOFF_SECONDS = 300;
const MAX_BACKOFF_SECONDS = 3600;
/** How long more pods get to warm up before they are judged. */
const TRIAL_SECONDS = 20;

/** More pods have helped if they bring this part of the gain that their number promises. */
const USEFUL_GAIN_FRACTION = 1 / 3;
/** Totals that differ by less than this factor are the same, within the error of measuring. */
const SAME_RATE_FACTOR = 1.12;
/** A step is too small to judge unless it multiplies the number of busy members by at least this factor. */
const MIN_STEP_FACTOR = 1.3;
/** A member that keeps this part of its speed is not slowed by the others. */
const UNSLOWED_FRACTION = 0.85;
/** A total that rises by this factor at one size shows that the bottleneck has eased. */
const EASED_FACTOR = 1.35;
/**
 * If more pods brought some gain, the limit is this many times the size that the gain is worth, because partitions
 * divide unevenly.
 */
const UNEVEN_MARGIN = 2;

export class SaturationDetector {
  /** The most pods that help. The limit is lifted from time to time, to try a larger size again. */
  replicas: number | undefined;
  /** The load at the size before the last scale-up. */
  #before: (BusyLoad & { replicas: number }) | undefined;
  #unprovenSince: number | undefined;
  /** The throughput that the group had with more pods than the limit. */
  #saturatedTotal = 0;
  /** A throughput below this, at the limit, shows that the extra pods had helped after all. */
  #minTotal = 0;
  #limitedUntil = 0;
  #backoffSeconds = INITIAL_BACKOFF_SECONDS;

  /** Whether the last scale-up has yet to show that it raised the throughput. */
  get isStepUnproven(): boolean {
    return this.#unprovenSince !== undefined;
  }

  /**
   * `load` is `undefined` until the members have been measured at this size. `capacity` is passed too, because it
   * follows a change sooner than `load` does.
   */
  update(now: number, replicas: number, load: BusyLoad | undefined, capacity: number): void {
    if (now > this.#limitedUntil) this.replicas = undefined;
    if (!load) {
      this.#unprovenSince = undefined;
    } else if (load.busy === 0) {
      this.replicas = undefined;
      this.#before = undefined;
      this.#unprovenSince = undefined;
      this.#backoffSeconds = INITIAL_BACKOFF_SECONDS;
    } else if (this.replicas === undefined) {
      this.#judge(now, replicas, load, capacity);
    } else if (
      replicas <= this.replicas &&
      (load.total < this.#minTotal || load.total > EASED_FACTOR * this.#saturatedTotal)
    ) {
      // Fewer pods do less after all, or the bottleneck has eased.
      this.replicas = undefined;
      this.#before = { ...load, replicas };
    }
  }

  #judge(now: number, replicas: number, load: BusyLoad, capacity: number): void {
    const before = this.#before;
    const grown = before !== undefined && replicas > before.replicas;
    const helped =
      grown && load.total - before.total > USEFUL_GAIN_FRACTION * before.total * (load.busy / before.busy - 1);
    // A step that is too small is judged together with the next one. If some member is as fast as before, the others
    // are only warming up.
    if (
      grown &&
      (load.busy < MIN_STEP_FACTOR * before.busy ||
        (!helped && load.fastest > (UNSLOWED_FRACTION * before.total) / before.busy))
    ) {
      this.#unprovenSince = undefined;
    } else if (!grown || helped) {
      this.#before = { ...load, replicas, total: Math.min(load.total, load.busy * capacity) };
      this.#unprovenSince = undefined;
    } else {
      this.#unprovenSince ??= now;
      if (now - this.#unprovenSince >= TRIAL_SECONDS) this.#setLimit(now, replicas, load, before);
    }
  }

  #setLimit(now: number, replicas: number, load: BusyLoad, before: BusyLoad & { replicas: number }): void {
    const gain = load.total / before.total;
    this.replicas =
      gain < SAME_RATE_FACTOR ? before.replicas : Math.min(replicas, Math.ceil(UNEVEN_MARGIN * gain * before.replicas));
    this.#minTotal = load.total * Math.min(1 / SAME_RATE_FACTOR, (1 + this.replicas / replicas) / 2);
    this.#saturatedTotal = load.total;
    this.#limitedUntil = now + this.#backoffSeconds;
    this.#unprovenSince = undefined;
    this.#backoffSeconds = Math.min(2 * this.#backoffSeconds, MAX_BACKOFF_SECONDS);
  }
}

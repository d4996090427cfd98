/** The members that have a backlog, and what they process together in a second. */
export interface Load {
  busy: number;
  total: number;
  /** What the fastest member processes. Infinity if one keeps up. */
  fastest: number;
}

/** A slow database often recovers within minutes. Each try that fails doubles the wait, since it costs two rebalances. */
const FIRST_HOLD_SECONDS = 300;
const LONGEST_HOLD_SECONDS = 3600;
/** How long more pods get to warm up before they are judged. */
const TRIAL_SECONDS = 20;

/** More pods have helped if they bring this part of the gain that their number promises. */
const USEFUL_GAIN = 1 / 3;
/** Totals that differ by less than this factor are the same, within the error of measuring. */
const SAME = 1.12;
/** A step that makes fewer members busy than this many times as before is too small to judge. */
const CLEAR_STEP = 1.3;
/** A member that keeps this part of its speed is not slowed by the others. */
const UNSLOWED = 0.85;
/** A total that rises by this factor at one size shows that the bottleneck has eased. */
const EASED = 1.35;
/** Partitions split unevenly, so pods that brought some gain keep this many times the number that it is worth. */
const UNEVEN = 2;

/** Notices that more pods did not process more, as when they share a slow database, and keeps to the size that was enough. */
export class SaturationDetector {
  /** The most pods that help. It is lifted from time to time, to try again. */
  replicas: number | undefined;
  /** At the size before the last step up. */
  #before: (Load & { replicas: number }) | undefined;
  #doubtSince: number | undefined;
  /** What the group processed with more pods, and below what it would show that they had helped. */
  #total = 0;
  #least = 0;
  #until = 0;
  #holdSeconds = FIRST_HOLD_SECONDS;

  /** Whether the last step up has yet to show its worth. */
  get inDoubt(): boolean {
    return this.#doubtSince !== undefined;
  }

  /** `load` is `undefined` until the members have been measured at this size. `capacity` follows a change sooner than it. */
  update(now: number, replicas: number, load: Load | undefined, capacity: number): void {
    if (now > this.#until) this.replicas = undefined;
    if (!load) {
      this.#doubtSince = undefined;
    } else if (load.busy === 0) {
      [this.replicas, this.#before, this.#doubtSince] = [undefined, undefined, undefined];
      this.#holdSeconds = FIRST_HOLD_SECONDS;
    } else if (this.replicas === undefined) {
      this.#judge(now, replicas, load, capacity);
    } else if (replicas <= this.replicas && (load.total < this.#least || load.total > EASED * this.#total)) {
      // Fewer pods do less after all, or the bottleneck has eased.
      [this.replicas, this.#before] = [undefined, { ...load, replicas }];
    }
  }

  #judge(now: number, replicas: number, load: Load, capacity: number): void {
    const before = this.#before;
    const grown = before !== undefined && replicas > before.replicas;
    const helped = grown && load.total - before.total > USEFUL_GAIN * before.total * (load.busy / before.busy - 1);
    // Too small a step is judged with the next. If some member is as fast as before, the others are only warming up.
    if (
      grown &&
      (load.busy < CLEAR_STEP * before.busy || (!helped && load.fastest > (UNSLOWED * before.total) / before.busy))
    ) {
      this.#doubtSince = undefined;
    } else if (!grown || helped) {
      this.#before = { ...load, replicas, total: Math.min(load.total, load.busy * capacity) };
      this.#doubtSince = undefined;
    } else if (now - (this.#doubtSince ??= now) >= TRIAL_SECONDS) {
      const gain = load.total / before.total;
      this.replicas = gain < SAME ? before.replicas : Math.min(replicas, Math.ceil(UNEVEN * gain * before.replicas));
      this.#least = load.total * Math.min(1 / SAME, (1 + this.replicas / replicas) / 2);
      [this.#total, this.#until, this.#doubtSince] = [load.total, now + this.#holdSeconds, undefined];
      this.#holdSeconds = Math.min(2 * this.#holdSeconds, LONGEST_HOLD_SECONDS);
    }
  }
}

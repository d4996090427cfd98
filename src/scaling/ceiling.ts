/** The members that have a backlog, and what they process together in a second. */
export interface Load {
  busy: number;
  total: number;
  /** What the fastest member processes. Infinity if one keeps up. */
  fastest: number;
}

const FIRST_HOLD_SECONDS = 300;
const LONGEST_HOLD_SECONDS = 3600;
/** How long more pods get to warm up before they are judged. */
const TRIAL_SECONDS = 20;

/** Notices that more pods did not process more, as when they share a slow database, and keeps to the size that was enough. */
export class Ceiling {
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
    } else if (replicas <= this.replicas && (load.total < this.#least || load.total > 1.35 * this.#total)) {
      // Fewer pods do less after all, or the bottleneck has eased.
      [this.replicas, this.#before] = [undefined, { ...load, replicas }];
    }
  }

  #judge(now: number, replicas: number, load: Load, capacity: number): void {
    const before = this.#before;
    const grown = before !== undefined && replicas > before.replicas;
    const helped = grown && load.total - before.total > (before.total * (load.busy / before.busy - 1)) / 3;
    // Too small a step is judged with the next. If some member is as fast as before, the others are only warming up.
    if (grown && (load.busy < 1.3 * before.busy || (!helped && load.fastest > (0.85 * before.total) / before.busy))) {
      this.#doubtSince = undefined;
    } else if (!grown || helped) {
      this.#before = { ...load, replicas, total: Math.min(load.total, load.busy * capacity) };
      this.#doubtSince = undefined;
    } else if (now - (this.#doubtSince ??= now) >= TRIAL_SECONDS) {
      this.replicas = Math.max(before.replicas, Math.ceil((before.replicas * load.total) / before.total - 0.35));
      this.#least = load.total * Math.min(0.9, (1 + this.replicas / replicas) / 2);
      [this.#total, this.#until, this.#doubtSince] = [load.total, now + this.#holdSeconds, undefined];
      this.#holdSeconds = Math.min(2 * this.#holdSeconds, LONGEST_HOLD_SECONDS);
    }
  }
}

/** Estimates how long a new pod takes to join the group. The estimate is the slowest of the recent starts. */

/** The start time that is assumed until a start has been timed. */
const DEFAULT_START_SECONDS = 10;
/** A longer wait for pods is a fault, and says nothing about the next start. It leaves room for a new node and a large image. */
export const MAX_START_SECONDS = 600;
/**
 * Starts differ, for example when only some need a new node. The next start is slower than all of the last eight only
 * once in nine times.
 */
const REMEMBERED_STARTS = 8;
/** A start that is this much older than the latest may well have been of another image or another cluster. */
const OUTDATED_SECONDS = 24 * 3600;
/**
 * A pod whose readiness probe has failed once appears to have started late. A timed start that is this many times as
 * fast disproves that.
 */
const DISPROVING_FACTOR = 4;

export class StartTimeEstimator {
  #timed: { seconds: number; at: number | undefined }[];
  /** The start time according to the pods that existed before the scaler did. It is 0 once it no longer counts. */
  #fromExistingPods: number | undefined;

  constructor(remembered: number | undefined) {
    this.#timed = remembered === undefined ? [] : [{ seconds: remembered, at: undefined }];
  }

  /** The slowest timed start, or `undefined` if no start has been timed. */
  get timed(): number | undefined {
    return this.#timed.length > 0 ? Math.max(...this.#timed.map(({ seconds }) => seconds)) : undefined;
  }

  get isKnown(): boolean {
    return this.#timed.length > 0 || Boolean(this.#fromExistingPods);
  }

  get seconds(): number {
    return Math.max(this.timed ?? DEFAULT_START_SECONDS, this.#fromExistingPods ?? 0);
  }

  /**
   * A pod without a readiness probe is ready before it has joined, so only a start that is slower than the default is
   * informative.
   */
  observePods(starts: number[]): void {
    if (this.#fromExistingPods !== undefined || starts.length === 0) return;
    const informative = starts.filter((seconds) => seconds > DEFAULT_START_SECONDS && seconds <= MAX_START_SECONDS);
    this.#fromExistingPods = Math.max(0, ...informative.slice(-REMEMBERED_STARTS));
  }

  add(now: number, seconds: number): void {
    const earlier = this.#timed.map((it) => ({ seconds: it.seconds, at: it.at ?? now }));
    this.#timed = [...earlier.filter(({ at }) => now - at < OUTDATED_SECONDS), { seconds, at: now }].slice(
      -REMEMBERED_STARTS,
    );
    if (this.#timed.length === REMEMBERED_STARTS || DISPROVING_FACTOR * seconds < (this.#fromExistingPods ?? 0))
      this.#fromExistingPods = 0;
  }
}

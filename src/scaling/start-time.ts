/** Until a start has been timed. */
const USUAL_SECONDS = 10;
/** A longer wait for pods is a fault, and says nothing about the next start. It leaves room for a new node and a large image. */
export const LONGEST_START_SECONDS = 600;
/** Starts differ, as when only some need a new node. The next is slower than the last eight once in nine times. */
const REMEMBERED = 8;
/** A start this much older than the latest was of another image or another cluster, as likely as not. */
const OUTDATED_SECONDS = 24 * 3600;
/** A pod whose probe has failed once seems to have started late. A timed start this many times as fast shows that. */
const DISPROVES = 4;

/** How long a new pod takes to join the group. It plans for the slowest of the recent starts. */
export class StartTime {
  #timed: { seconds: number; at: number | undefined }[];
  /** By the pods that were there first. It is 0 once it no longer counts. */
  #ofPods: number | undefined;

  constructor(remembered: number | undefined) {
    this.#timed = remembered === undefined ? [] : [{ seconds: remembered, at: undefined }];
  }

  /** `undefined` if no start has been timed. */
  get timed(): number | undefined {
    return this.#timed.length > 0 ? Math.max(...this.#timed.map(({ seconds }) => seconds)) : undefined;
  }

  get isKnown(): boolean {
    return this.#timed.length > 0 || Boolean(this.#ofPods);
  }

  get seconds(): number {
    return Math.max(this.timed ?? USUAL_SECONDS, this.#ofPods ?? 0);
  }

  /** A pod without a readiness probe is ready before it has joined, so only a start that is slower than usual tells anything. */
  seePods(starts: number[]): void {
    if (this.#ofPods !== undefined || starts.length === 0) return;
    const telling = starts.filter((seconds) => seconds > USUAL_SECONDS && seconds <= LONGEST_START_SECONDS);
    this.#ofPods = Math.max(0, ...telling.slice(-REMEMBERED));
  }

  add(now: number, seconds: number): void {
    const earlier = this.#timed.map((it) => ({ seconds: it.seconds, at: it.at ?? now }));
    this.#timed = [...earlier.filter(({ at }) => now - at < OUTDATED_SECONDS), { seconds, at: now }].slice(-REMEMBERED);
    if (this.#timed.length === REMEMBERED || DISPROVES * seconds < (this.#ofPods ?? 0)) this.#ofPods = 0;
  }
}

/** Until a start has been timed. */
const USUAL_SECONDS = 10;
/** A longer wait for pods is a fault, and says nothing about the next start. It leaves room for a new node and a large image. */
export const LONGEST_START_SECONDS = 600;
/** Starts differ, as when only some need a new node. The next is slower than the last eight once in nine times. */
const REMEMBERED = 8;

/** How long a new pod takes to join the group. It plans for the slowest of the recent starts. */
export class StartTime {
  #recent: number[];
  #hasSeenPods = false;

  constructor(remembered: number | undefined) {
    this.#recent = remembered === undefined ? [] : [remembered];
  }

  /** `undefined` if nothing is known. */
  get known(): number | undefined {
    return this.#recent.length > 0 ? Math.max(...this.#recent) : undefined;
  }

  get seconds(): number {
    return this.known ?? USUAL_SECONDS;
  }

  /** A pod without a readiness probe is ready before it has joined, so only a start that is slower than usual tells anything. */
  seePods(starts: number[]): void {
    if (this.#hasSeenPods || starts.length === 0) return;
    this.#hasSeenPods = true;
    for (const seconds of starts.filter((it) => it > USUAL_SECONDS)) this.add(seconds);
  }

  add(seconds: number): void {
    if (seconds <= LONGEST_START_SECONDS) this.#recent = [...this.#recent, seconds].slice(-REMEMBERED);
  }
}

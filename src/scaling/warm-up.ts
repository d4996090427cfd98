import type { Capacity } from './capacity.ts';

/** New pods are taken to be slow for this many of their start times, and for a minute at least, as a JVM is. */
const WARM_UP = { starts: 1.5, seconds: 60 };
/** A measurement this recent is of pods that are warm by now. */
const CURRENT_SECONDS = 10;

/**
 * New pods are often slow at first, and catch up before they reach their full speed. No backlog is left then to show that
 * speed, so what was measured before they came is taken up again.
 */
export class WarmUp {
  #members = Infinity;
  #before: { capacity: number; until: number } | undefined;

  update(now: number, members: number, startSeconds: number, capacity: Capacity): void {
    const known = this.#before?.capacity ?? capacity.measured;
    if (members > this.#members && known !== undefined)
      this.#before = { capacity: known, until: now + Math.max(WARM_UP.seconds, WARM_UP.starts * startSeconds) };
    this.#members = members;
    if (!this.#before || now < this.#before.until) return;
    if (now - capacity.measuredAt > CURRENT_SECONDS) capacity.restore(this.#before.capacity);
    this.#before = undefined;
  }
}

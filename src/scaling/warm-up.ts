/** Keeps the slow start of new pods from lowering the capacity estimate for good. */
import type { CapacityEstimator } from './capacity.ts';

/** New pods are assumed to be slow for this many start times, and for at least a minute, as a JVM is. */
const WARM_UP = { starts: 1.5, seconds: 60 };
/** A measurement this recent was made on pods that had warmed up. */
const CURRENT_SECONDS = 10;

/**
 * New pods are often slow at first, and catch up before they reach their full speed. No backlog is then left to show
 * that speed, so the capacity from before they joined is restored.
 */
export class WarmUp {
  #members = Infinity;
  #before: { capacity: number; until: number } | undefined;

  update(now: number, members: number, startSeconds: number, capacity: CapacityEstimator): void {
    const known = this.#before?.capacity ?? capacity.measured;
    if (members > this.#members && known !== undefined)
      this.#before = { capacity: known, until: now + Math.max(WARM_UP.seconds, WARM_UP.starts * startSeconds) };
    this.#members = members;
    if (!this.#before || now < this.#before.until) return;
    if (now - capacity.measuredAt > CURRENT_SECONDS) capacity.restore(this.#before.capacity);
    this.#before = undefined;
  }
}

/** Decides from the times at which samples showed a fault whether it is reported, so that the report does not flap. */

/** Sightings that are further apart than this have nothing to do with each other. No report lasts longer after one. */
const FORGET_AFTER_MS = 30 * 60_000;
/** A report lasts at least this long after the last sighting. */
const MIN_REPORT_MS = 45_000;
/** A report outlasts the longest pause between two sightings by this factor, since a rare fault is rarely sampled. */
const PAUSES_TO_CLEAR = 3;
/** A restart loses the pauses. This one is assumed, which leaves time to find the fault again in a large fleet. */
const ASSUMED_PAUSE_MS = 60_000;

export interface Sightings {
  lastAt: number;
  /** It is `undefined` after a single sighting. One stray record, or one key that is moved by hand, is not reported. */
  longestPauseMs?: number | undefined;
}

export function withSighting(before: Sightings | undefined, now: number): Sightings {
  if (!before || now - before.lastAt > FORGET_AFTER_MS) return { lastAt: now };
  return { lastAt: now, longestPauseMs: Math.max(before.longestPauseMs ?? 0, now - before.lastAt) };
}

/** Continues a fault that status reports, and that this process has not seen for itself. */
export const inheritedSightings = (now: number): Sightings => ({ lastAt: now, longestPauseMs: ASSUMED_PAUSE_MS });

export function isReported({ lastAt, longestPauseMs }: Sightings, now: number): boolean {
  if (longestPauseMs === undefined) return false;
  return now - lastAt < Math.min(FORGET_AFTER_MS, Math.max(MIN_REPORT_MS, PAUSES_TO_CLEAR * longestPauseMs));
}

/**
 * The clock by which lag samples are timed. "Sample time" is in seconds since 1970, like the wall clock, but it never jumps.
 * Because its origin is the wall clock's, a time that is stored in status still means the same in the next process.
 */

export const sampleTime = () => (performance.timeOrigin + performance.now()) / 1000;

/** What must be added to a wall-clock time, in seconds, to turn it into sample time. */
export const clockOffset = () => sampleTime() - Date.now() / 1000;

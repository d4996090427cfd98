import type { Assignor } from './assignment.ts';
import type { Change, Present } from './forecast.ts';
import type { Goal, Sample } from './sample.ts';

/** All that has been learned of an event type. Decisions are pure functions of it. Times are in seconds. */
export interface Picture extends Present {
  goal: Goal;
  sample: Sample;
  /** Records that are not committed, and how long the oldest has waited, if that is known. */
  lag: number;
  lagSeconds: number | undefined;
  /** The oldest record has waited much longer than its place in the backlog explains. */
  overtaken: boolean;
  assignors: Assignor[];
  membersPerPod: number;
  startSeconds: number;
  pauseSeconds: number;
  commitSeconds: number;
  /** When the members last changed. */
  steadySince: number;
  /** The change that is under way, if any. */
  pending: Change | undefined;
  /** Pods have been missing from the group for much longer than they take to start. */
  shorthanded: boolean;
  /** If `capacity` was never measured, it is a guess, and `proven` the safe figure. */
  measured: boolean;
  capacityIsOld: boolean;
  proven: number;
  /** Whether any member has been seen to commit, and whether one is late with it now. */
  commits: boolean;
  stalling: boolean;
  /** Since there was last no lag, or no surge in arrivals. Infinity at first. */
  surgeFor: number;
  /** The highest arrival rate of the recent past. */
  peakRate: number;
  /** The most pods that have been seen to help, and whether the last step up has yet to show its worth. */
  ceiling: number | undefined;
  inDoubt: boolean;
}

import type { Surge } from '../api/learned.ts';
import type { Assignor } from './assignment.ts';
import type { Change, Present } from './forecast.ts';
import type { Sample, ScalingPolicy } from './sample.ts';

/** All that has been learned of an event type. Decisions are pure functions of it. Times are in seconds. */
export interface ScalingInputs extends Present {
  /** Its `max` is no more than the pods that can have work. `isCapped` tells whether the user has set it lower than that. */
  goal: ScalingPolicy;
  isCapped: boolean;
  sample: Sample;
  /** Records that are not committed, and how long the oldest has waited, if that is known. */
  lag: number;
  lagSeconds: number | undefined;
  /** The oldest record has waited much longer than its place in the backlog explains. */
  overtaken: boolean;
  assignors: Assignor[];
  membersPerPod: number;
  startSeconds: number;
  /** Otherwise `startSeconds` is a guess. */
  isStartKnown: boolean;
  pauseSeconds: number;
  commitSeconds: number;
  /** When the members last changed. */
  steadySince: number;
  rebalancing: boolean;
  /** The change that is under way, if any. */
  pending: Change | undefined;
  /** Pods have been missing from the group for much longer than they take to start. */
  shorthanded: boolean;
  /** The size has changed so lately that its pods may yet come. */
  awaitsNewPods: boolean;
  /** The group has members, but none of them has any of the partitions. */
  isUnread: boolean;
  /** The partitions that no member has been given for a while, and those that do not move. Together they are `ignored`. */
  unassigned: number[];
  stuck: ReadonlySet<number>;
  /** If `capacity` was never measured, it is a guess, and `proven` the safe figure. */
  measured: boolean;
  capacityIsOld: boolean;
  proven: number;
  /** The time that a member may lose at any moment, as on a costly record. */
  hiccupSeconds: number;
  /** Whether any member has been seen to commit, and whether one is late with it now. */
  commits: boolean;
  stalling: boolean;
  /** Since there was last no lag, or no surge in arrivals. Infinity at first. */
  surgeFor: number;
  /** Past sudden rises of the load, oldest first, and how fast it rises between them. */
  surges: Surge[];
  drift: number;
  /** The load has been rising for minutes. */
  isRising: boolean;
  /** The most pods that have been seen to help, and whether the last step up has yet to show its worth. */
  ceiling: number | undefined;
  inDoubt: boolean;
}

/**
 * The input of the scaler's decisions: everything that it has learned about an event type from the samples so far. The
 * decisions are pure functions of it.
 */
import type { Surge } from '../api/learned-values.ts';
import type { Assignor } from './assignment.ts';
import type { ForecastState, ResizeTiming } from './forecast.ts';
import type { Sample, ScalingPolicy } from './sample.ts';

/** All times are in seconds. */
export interface ScalingInputs extends ForecastState {
  /** The user's policy, with `max` lowered to the number of pods that can have work. */
  policy: ScalingPolicy;
  /** Whether the user's maximum is below the number of pods that can have work. */
  isCapped: boolean;
  sample: Sample;
  /** The number of records that are not committed. */
  lag: number;
  /** How long the oldest of those records has waited, if that is known. */
  lagSeconds: number | undefined;
  /** Whether the oldest record has waited much longer than its position in the backlog explains. */
  isOldestOvertaken: boolean;
  /** The assignors that the group may be using. */
  assignors: Assignor[];
  membersPerPod: number;
  /** How long a new pod takes to join the group. It is a guess unless `isStartKnown` is true. */
  startSeconds: number;
  isStartKnown: boolean;
  /** How long a rebalance stops the members. */
  pauseSeconds: number;
  /** The members' commit interval. */
  commitSeconds: number;
  /** When the members last changed. */
  steadySince: number;
  rebalancing: boolean;
  /** What is left of the resize that is under way, if there is one. */
  pendingResize: ResizeTiming | undefined;
  /** Whether pods have been missing from the group for much longer than they take to start. */
  hasOverduePods: boolean;
  /** Whether the size changed so recently that its new pods may still join. */
  awaitsNewPods: boolean;
  /** Whether the group has members, but none of them has any of the partitions. */
  hasNoAssignedPartitions: boolean;
  /** The partitions that have had no owner for a while. They are part of `ignored`. */
  unassigned: number[];
  /** The partitions whose committed offset does not move. They are the rest of `ignored`. */
  stuck: ReadonlySet<number>;
  /** Whether `capacity` was measured. If it was not, it is a guess. */
  measured: boolean;
  capacityIsOld: boolean;
  /** The highest rate that a member has been seen to reach, which is a safe lower bound of `capacity`. */
  proven: number;
  /** The time that a member may lose at any moment, for example on a costly record. */
  hiccupSeconds: number;
  /** Whether any member has been seen to commit. */
  commits: boolean;
  /** Whether a member is late with its commit now. */
  isCommitOverdue: boolean;
  /** The time since there was last either no lag or no jump in arrivals. It is Infinity at first. */
  secondsSinceCalm: number;
  /** The past sudden rises of the load, oldest first. */
  surges: Surge[];
  /** By how many records per second the load has recently risen during one pod start, apart from surges. */
  drift: number;
  /** Whether the load has been rising for minutes. */
  isRising: boolean;
  /** The size beyond which more pods have been seen to process no more records. */
  saturationLimit: number | undefined;
  /** Whether the last scale-up has yet to show that it raised the throughput. */
  isStepUnproven: boolean;
}

/** The limits that the safety checks put on an event type's workload, whatever the spec and the scaler ask for. */
import type { Finding } from '../model/finding.ts';

export interface WorkloadConstraints {
  /** Set during a hand-over: the pods keep their template. */
  frozenBy?: Finding | undefined;
  /** Set while a workload that has no pods must not get any. */
  startBlockedBy?: Finding | undefined;
  /** At least one pod must run, because records are waiting that the scaler may not know of. */
  needsPod?: boolean | undefined;
  /**
   * The consumers choose their partitions with `assign()`. All pods are alike, so more pods would read the same
   * records.
   */
  isSelfAssigned?: boolean | undefined;
}

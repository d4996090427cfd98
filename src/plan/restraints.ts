import type { Finding } from '../model/finding.ts';

/** What keeps a workload from following the spec and the scaler. */
export interface Restraints {
  /** During a hand-over: the pods keep their template. */
  frozenBy?: Finding | undefined;
  /** A workload that has no pods gets none. */
  startBlockedBy?: Finding | undefined;
  /** Records wait that the scaler may not know of. */
  needsPod?: boolean | undefined;
  /** Its pods choose their own partitions, and are all alike. */
  cannotShare?: boolean | undefined;
}

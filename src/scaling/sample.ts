/** What the scaler is told. Times are in seconds, and partitions are numbered through all topics, in one fixed order. */
import type { PartitionPosition } from '../model/position.ts';
import type { ConsumerState } from '../model/recommendation.ts';

export interface MembershipSample {
  rebalancing: boolean;
  /** For each partition, the index of its member, or -1. */
  owners: number[];
  members: number;
  /** Members of the same group that read none of its topics. */
  others?: number;
}

export interface Sample {
  at: number;
  positions: PartitionPosition[];
  /** The size that was chosen, and the pods that are ready. */
  replicas: number;
  ready: number;
  /** Absent if the group was not described this time. */
  membership?: MembershipSample;
  /** How long each ready pod took to become so. */
  podStarts?: number[] | undefined;
  /** Why some pod does not run, if Kubernetes knows. */
  trouble?: ConsumerState | undefined;
}

export interface ScalingPolicy {
  min: number;
  max: number;
  targetSeconds: number;
  /** A step down waits until fewer pods would have done for this long. */
  downAfterSeconds?: number | undefined;
  /** Someone else decides the size. */
  external?: boolean;
  topics: { name: string; partitions: number }[];
  /** The assignor deals out the partitions of all topics together. Otherwise it splits each topic on its own. */
  spreads?: boolean | undefined;
  /** All members draw on one backlog, which is then the only position. Its `since` is always that of the oldest record. */
  pooled?: boolean;
}

/** After a longer gap between samples, it is not known when a member committed, or when a pod joined. */
export const LONGEST_GAP_SECONDS = 5;

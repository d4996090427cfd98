/**
 * What the controller passes to the scaler: samples of a group, and the policy to scale it by. Times are in seconds.
 * Partitions are numbered consecutively across all topics, in a fixed order.
 */
import type { PartitionPosition } from '../model/position.ts';
import type { ConsumerState } from '../model/recommendation.ts';

export interface MembershipSample {
  rebalancing: boolean;
  /** For each partition, the index of its member, or -1. */
  owners: number[];
  members: number;
  /** The number of members of the same group that read none of the event type's topics. */
  others?: number;
}

export interface Sample {
  at: number;
  positions: PartitionPosition[];
  /** `replicas` is the desired number of pods, and `ready` is the number that are ready. */
  replicas: number;
  ready: number;
  /** The membership is absent if the group was not described for this sample. */
  membership?: MembershipSample;
  /** How long each ready pod took to become ready. */
  podStarts?: number[] | undefined;
  /** Why some pod does not run, if Kubernetes knows. */
  podProblem?: ConsumerState | undefined;
}

export interface ScalingPolicy {
  min: number;
  max: number;
  targetSeconds: number;
  /** A scale-down waits until fewer pods would have been enough for this long. */
  downAfterSeconds?: number | undefined;
  /** Whether something else, such as an HPA, decides the size. */
  external?: boolean;
  topics: { name: string; partitions: number }[];
  /** Whether the assignor distributes the partitions of all topics together, rather than each topic separately. */
  assignsAcrossTopics?: boolean | undefined;
  /**
   * Whether all members share one backlog, as on a broker for which `sharesPartitions` is true. The sample then has a
   * single position, whose `since` is always the time of the oldest record.
   */
  pooled?: boolean;
}

/** After a longer gap between samples, it is not known when a member committed, or when a pod joined. */
export const MAX_SAMPLE_GAP_SECONDS = 5;

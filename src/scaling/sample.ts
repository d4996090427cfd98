/** What the scaler is told. Times are in seconds, and partitions are numbered through all topics, in one fixed order. */
import type { PartitionBounds } from '../api/facts.ts';

/** How far a group has read a partition, and how far it could. */
export interface Position {
  read: number;
  end: number;
  /** Offsets in between that are known to hold no record. */
  gaps?: number;
  /** When the next record says that it was made, if it has been looked at. */
  since?: number | undefined;
}

export interface Membership {
  rebalancing: boolean;
  /** For each partition, the index of its member, or -1. */
  owners: number[];
  members: number;
}

export interface Sample {
  at: number;
  positions: Position[];
  /** The size that was chosen, and the pods that are ready. */
  replicas: number;
  ready: number;
  /** Absent if the group was not described this time. */
  membership?: Membership;
  /** Why some pod does not run, if Kubernetes knows. */
  trouble?: { reason: string; message: string };
}

export interface Goal {
  min: number;
  max: number;
  targetSeconds: number;
  topics: { name: string; partitions: number }[];
}

/** Records that retention has removed, or that an open transaction hides, wait for nobody. */
export function positionOf(bounds: PartitionBounds, committed: number | undefined, readCommitted: boolean): Position {
  const end = readCommitted ? bounds.stable : bounds.end;
  return { read: Math.min(Math.max(committed ?? 0, bounds.start), end), end };
}

import type { PartitionBounds } from '../api/facts.ts';

/** How far a group has read a partition, and how far it could. */
export interface Position {
  read: number;
  end: number;
}

export interface Sample {
  at: number;
  /** Every partition of every topic, always in the same order. */
  positions: Position[];
  /** The size that was chosen, and the pods that are ready. */
  replicas: number;
  ready: number;
}

/** Records that retention has removed, or that an open transaction hides, wait for nobody. */
export function positionOf(bounds: PartitionBounds, committed: number | undefined, readCommitted: boolean): Position {
  const end = readCommitted ? bounds.stable : bounds.end;
  return { read: Math.min(Math.max(committed ?? 0, bounds.start), end), end };
}

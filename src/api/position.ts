import type { PartitionBounds } from './facts.ts';

/** How far a group has read a partition, and how far it could, in records or offsets from any origin. */
export interface Position {
  read: number;
  end: number;
  /** Offsets in between that are known to hold no record. */
  gaps?: number;
  /** Records are stored that will fall due later, so the group must not sleep. */
  awaitsMore?: boolean;
  /** When the next record says that it was made, if that is known. */
  since?: number | undefined;
}

/** A group's positions, by topic and partition. One that is unknown is `undefined`. `since` is in milliseconds since 1970. */
export interface Progress {
  topics: { name: string; positions: (Position | undefined)[] }[];
  /** What the broker's `ends` would add up to. */
  written: number;
}

/** Records that retention has removed, or that an open transaction hides, wait for nobody. */
export function positionOf(bounds: PartitionBounds, committed: number | undefined, readCommitted: boolean): Position {
  const end = readCommitted ? bounds.stable : bounds.end;
  return { read: Math.min(Math.max(committed ?? 0, bounds.start), end), end };
}

import type { PartitionOffsets, TopicOffsetRanges } from './broker-facts.ts';

/** How far a group has read a partition, and how far it could, in records or offsets from any origin. */
export interface PartitionPosition {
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
export interface GroupProgress {
  topics: {
    name: string;
    positions: (PartitionPosition | undefined)[];
    /** What the positions were made from, where the broker has offsets. */
    offsets?: { bounds: TopicOffsetRanges; committed: (number | undefined)[] };
  }[];
  /** What the broker's `ends` would add up to. */
  written: number;
}

/** Offsets of a partition that were deleted before the group had committed them. */
export interface DeletedUnread {
  topic: string;
  partition: number;
  /** No record is missing below this offset. It equals `to` if only markers were deleted. */
  from: number;
  to: number;
}

/** No pod can read what retention has removed, or what an open transaction hides, so neither calls for more pods. */
export function positionOf(
  bounds: PartitionOffsets,
  committed: number | undefined,
  readCommitted: boolean,
): PartitionPosition {
  const end = readCommitted ? bounds.stable : bounds.end;
  return { read: Math.min(Math.max(committed ?? 0, bounds.start), end), end };
}

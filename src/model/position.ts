/** Describes how far a consumer group has read, in a form that suits every kind of broker. Lag is computed from it. */
import type { PartitionOffsets, TopicOffsetRanges } from './broker-facts.ts';

/**
 * How far a group has read a partition, and how far it could read. The unit is records or offsets, and the origin is
 * arbitrary, so only differences are meaningful.
 */
export interface PartitionPosition {
  read: number;
  end: number;
  /** How many offsets between `read` and `end` are known to contain no record. */
  gaps?: number;
  /** True if the broker has records that will be delivered later, so the event type must not scale to zero. */
  awaitsMore?: boolean;
  /** The timestamp of the next record in milliseconds since 1970, if it is known. */
  since?: number | undefined;
}

/** A group's positions, by topic and partition. An unknown position is `undefined`. */
export interface GroupProgress {
  topics: {
    name: string;
    positions: (PartitionPosition | undefined)[];
    /** The offsets from which the positions were computed, on brokers that have offsets. */
    offsets?: { bounds: TopicOffsetRanges; committed: (number | undefined)[] };
  }[];
  /** A total that changes whenever a topic is written to. On Kafka it is the sum of what `endOffsetTotals` returns. */
  written: number;
}

/** A total that changes whenever a topic gets a record that a `read_committed` consumer can read. */
export const stableOffsetTotal = (bounds: TopicOffsetRanges) => bounds.reduce((sum, it) => sum + (it?.stable ?? 0), 0);

/** Offsets of a partition that were deleted before the group had committed them. */
export interface DeletedUnread {
  topic: string;
  partition: number;
  /** No record is missing below this offset. It equals `to` if only transaction markers were deleted. */
  from: number;
  to: number;
}

/**
 * Computes a position from offsets. Records that retention has deleted, or that an open transaction hides, do not count
 * as lag, because more pods could not read them either.
 */
export function positionOf(
  bounds: PartitionOffsets,
  committed: number | undefined,
  readCommitted: boolean,
): PartitionPosition {
  const end = readCommitted ? bounds.stable : bounds.end;
  return { read: Math.min(Math.max(committed ?? 0, bounds.start), end), end };
}

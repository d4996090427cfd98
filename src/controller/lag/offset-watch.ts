/**
 * Compares each sample of a group's offsets with the previous one, to notice two things that lag does not show: records
 * that were deleted before the group read them, and records that an open transaction hides from it.
 */
import type { CountedDeletion } from '../../api/event-type-state.ts';
import type { DeletedUnread, GroupProgress, PartitionPosition } from '../../model/position.ts';

/** A partition in which an open transaction hides the newest records from a `read_committed` consumer. */
export interface BlockedPartition {
  topic: string;
  partition: number;
  /** The first offset of the open transaction, which is the partition's last stable offset. */
  offset: number;
  /** How many offsets lie between that and the high watermark. */
  hidden: number;
  /** When the transaction was first seen at this offset, in sample time. */
  since: number;
}

interface WatchedPartition {
  /** The offset of the group's next record, as of the last sample. */
  next: number;
  deleted?: DeletedUnread | undefined;
  blocked?: BlockedPartition | undefined;
}

/** What must be known, apart from the offsets, to interpret a sample. */
export interface OffsetWatchContext {
  /** The time of the sample. */
  at: number;
  readCommitted: boolean;
  /** At the last sample, the group had a backlog that was too old for a consumer which keeps up. */
  wasBehind: boolean;
  /** Status shows that records wait. It may date from before a restart of the operator. */
  hadLag: boolean;
  /** The group has been given its first offsets, so a partition without an offset must be read from its start. */
  hasStarted: boolean;
  /** The losses that status has already counted. */
  counted: CountedDeletion[];
}

/** The offset from which the group's records were deleted, or `undefined` if this sample shows no loss. */
function firstDeletedOffset(
  logStart: number,
  committed: number | undefined,
  previousNext: number | undefined,
  wasBehind: boolean,
): number | undefined {
  if (committed === undefined) return undefined;
  if (committed < logStart) return Math.min(Math.max(committed, previousNext ?? 0), logStart);
  if (previousNext === undefined || previousNext >= logStart) return undefined;
  // Between two samples, a consumer may have skipped the deleted records and committed. But an application that deletes
  // what it has committed also ends up exactly at the log start, so that counts as a loss only if the group was behind.
  return committed > logStart || wasBehind ? previousNext : undefined;
}

function isCounted({ topic, partition, to }: DeletedUnread, counted: CountedDeletion[]): boolean {
  return counted.some((entry) => entry.topic === topic && entry.partition === partition && entry.offset === to);
}

export class OffsetWatch {
  readonly #topics = new Map<string, WatchedPartition[]>();

  /** `positions` has the partitions of all topics in turn, and leaves out the offsets that are known to hold no record. */
  update({ topics }: GroupProgress, positions: PartitionPosition[], context: OffsetWatchContext): void {
    const { at, readCommitted, wasBehind, hadLag, hasStarted, counted } = context;
    let index = 0;
    for (const { name: topic, offsets } of topics) {
      const before = this.#topics.get(topic) ?? [];
      const watched = offsets?.bounds.map((range, partition): WatchedPartition => {
        const { start = 0, stable = 0, end = 0 } = range ?? {};
        const next = positions[index]?.read ?? start;
        index += 1;

        let previous = before[partition];
        let committed = offsets.committed[partition];
        if (hasStarted && previous && previous.next < start) committed ??= previous.next;
        // An idle group's commit lies just before the last transaction marker, which may have expired before the first sample.
        const lostOnlyMarker = !hadLag && start === end && committed === start - 1;
        if (lostOnlyMarker) previous ??= { next: start };

        let deleted = previous?.deleted;
        const from = firstDeletedOffset(start, committed, previous?.next, wasBehind);
        if (from !== undefined) deleted = { topic, partition, from: deleted?.from ?? from, to: start };
        // A log start that has gone back belongs to another log.
        if (deleted && (deleted.to > start || isCounted(deleted, counted))) deleted = undefined;

        const isBlocked = readCommitted && stable < end;
        if (!isBlocked) return { next, deleted };
        const since = previous?.blocked?.offset === stable ? previous.blocked.since : at;
        return { next, deleted, blocked: { topic, partition, offset: stable, hidden: end - stable, since } };
      });
      this.#topics.set(topic, watched ?? []);
    }
  }

  /** The records that were deleted unread, and that status has yet to count. */
  get deletedUnread(): DeletedUnread[] {
    return [...this.#topics.values()].flatMap((partitions) => partitions.flatMap((it) => it.deleted ?? []));
  }

  get blockedPartitions(): BlockedPartition[] {
    return [...this.#topics.values()].flatMap((partitions) => partitions.flatMap((it) => it.blocked ?? []));
  }

  /** The offset of the first record that the group has not read, even if that record has since been deleted. */
  nextRecord(topic: string, partition: number): number | undefined {
    const watched = this.#topics.get(topic)?.[partition];
    return watched?.deleted?.from ?? watched?.next;
  }
}

/** Notices two things that lag does not show: records that were deleted unread, and records behind an open transaction. */
import type { Cleared } from '../../api/event-type-state.ts';
import type { DeletedUnread, GroupProgress, PartitionPosition } from '../../model/position.ts';

/** A partition that a `read_committed` consumer has read as far as it may. */
export interface Blockage {
  topic: string;
  partition: number;
  /** The first offset of the open transaction. */
  offset: number;
  /** The offsets from there to the end. */
  hidden: number;
  /** In sample time. */
  since: number;
}

interface Watched {
  /** The next record for the group at the last sample. */
  next: number;
  overtaken?: DeletedUnread | undefined;
  blockage?: Blockage | undefined;
}

export interface Circumstances {
  at: number;
  readCommitted: boolean;
  /** The group had a backlog of some age at the last sample. */
  wasBehind: boolean;
  /** Status showed records waiting. It may be from before a restart. */
  hadLag: boolean;
  /** The group has been given its first offsets, so a partition without one is due from its start. */
  hasStarted: boolean;
  /** What status has counted already. */
  cleared: Cleared[];
}

export class OffsetWatch {
  readonly #topics = new Map<string, Watched[]>();

  /** `positions` runs through all topics, and leaves out the offsets that are known to hold no record. */
  update({ topics }: GroupProgress, positions: PartitionPosition[], circumstances: Circumstances): void {
    const { at, readCommitted, wasBehind, hadLag, hasStarted, cleared } = circumstances;
    let index = 0;
    for (const { name: topic, offsets } of topics) {
      const before = this.#topics.get(topic) ?? [];
      const watched = offsets?.bounds.map((bounds, partition): Watched => {
        const { start = 0, stable = 0, end = 0 } = bounds ?? {};
        const lastNext = before[partition]?.next ?? Infinity;
        const committed = offsets.committed[partition] ?? (hasStarted && lastNext < start ? lastNext : undefined);
        // An idle group rests before the last transaction's marker. That may have expired before the first sample.
        const restsAtMarker = !hadLag && start === end && committed === start - 1;
        const last: Watched | undefined = before[partition] ?? (restsAtMarker ? { next: start } : undefined);
        const it: Watched = { next: positions[index++]?.read ?? start, overtaken: last?.overtaken };

        // A consumer may jump the gap and commit between two samples. One that deletes what it has committed ends at the start.
        const hasJumped = committed !== undefined && (last?.next ?? start) < start && (committed > start || wasBehind);
        if (committed !== undefined && (committed < start || hasJumped)) {
          const from = committed < start ? Math.max(committed, last?.next ?? 0) : (last?.next ?? start);
          it.overtaken = { topic, partition, from: it.overtaken?.from ?? Math.min(from, start), to: start };
        }
        const isCounted = ({ to }: DeletedUnread) =>
          cleared.some((entry) => entry.topic === topic && entry.partition === partition && entry.offset === to);
        if (it.overtaken && (it.overtaken.to > start || isCounted(it.overtaken))) it.overtaken = undefined;

        if (readCommitted && stable < end) {
          const since = last?.blockage?.offset === stable ? last.blockage.since : at;
          it.blockage = { topic, partition, offset: stable, hidden: end - stable, since };
        }
        return it;
      });
      this.#topics.set(topic, watched ?? []);
    }
  }

  get overtaken(): DeletedUnread[] {
    return [...this.#topics.values()].flatMap((partitions) => partitions.flatMap((it) => it.overtaken ?? []));
  }

  get blockages(): Blockage[] {
    return [...this.#topics.values()].flatMap((partitions) => partitions.flatMap((it) => it.blockage ?? []));
  }

  nextRecord(topic: string, partition: number): number | undefined {
    const it = this.#topics.get(topic)?.[partition];
    return it?.overtaken?.from ?? it?.next;
  }
}

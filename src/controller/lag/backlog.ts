/**
 * Not every offset holds a record: there are transaction markers, aborted batches and the gaps of compaction, and clients
 * never commit past a tail of those. So a backlog that stands still is looked into. One that moves is not worth the reads.
 */
import type { BatchScan } from '../../model/broker-facts.ts';
import type { PartitionPosition } from '../../model/position.ts';

/** Longer than the usual commit interval, so that a consumer which keeps up causes no look. */
const QUIET_SECONDS = 6;
const STILL_SECONDS = 20;
const LOOKS_AT_ONCE = 16;
/** For counting what lies behind the first record. Looks for that first record have no limit. */
const LOOKS_TO_COUNT = 16;

export type Skim = (partition: number, offset: number) => Promise<BatchScan | undefined>;

interface Watched extends PartitionPosition {
  readAt: number;
  endAt: number;
  /** What lies from `read` on. */
  seen?: BatchScan;
  looks: number;
  lookedAt: number;
  /** A look failed, or found nothing new. */
  blind?: boolean;
  /** Of the last record that was found to be next, in sample time. */
  since?: number;
}

/** Compaction can remove what was counted. What one look covered is counted again, at growing intervals. */
const isRecount = ({ seen, looks, end }: Watched) => looks === 1 && seen?.first !== undefined && seen.to >= end;

export class Backlog {
  #partitions: Watched[] = [];

  /** Takes the offsets as the broker has them. */
  update(now: number, positions: PartitionPosition[]): void {
    this.#partitions = positions.map(({ read, end }, index) => {
      const it = this.#partitions[index] ?? { read, end, readAt: now, endAt: now, looks: 0, lookedAt: -Infinity };
      if (end !== it.end) Object.assign(it, { end, endAt: now });
      if (read === it.read) return it;
      const stillBeforeFirst = it.seen && read > it.read && read <= (it.seen.first?.offset ?? it.seen.to);
      return Object.assign(it, { read, readAt: now }, !stillBeforeFirst && { seen: undefined, looks: 0, blind: false });
    });
  }

  /**
   * The partitions to look into. With `eager`, all in which no record has been found yet. With `ageless`, also those whose
   * records are older than the samples, since only their timestamps can tell their wait.
   */
  due(now: number, eager: boolean, ageless: boolean): number[] {
    const isDue = (it: Watched) => {
      const { read, end, seen, readAt, endAt, looks, lookedAt, blind } = it;
      if (isRecount(it)) return now - lookedAt >= Math.max(STILL_SECONDS, lookedAt - readAt);
      if ((seen?.to ?? read) >= end || (blind && now - lookedAt < STILL_SECONDS)) return false;
      const quiet = now - Math.max(readAt, endAt) >= QUIET_SECONDS;
      if (seen?.first) return quiet && looks < LOOKS_TO_COUNT;
      return eager || quiet || now - readAt >= STILL_SECONDS || (ageless && now - lookedAt >= STILL_SECONDS);
    };
    return this.#partitions.flatMap((it, index) => (isDue(it) ? index : [])).slice(0, eager ? Infinity : LOOKS_AT_ONCE);
  }

  /** `clockOffset` turns a timestamp in seconds into sample time. */
  async look(now: number, partition: number, skim: Skim, clockOffset: number): Promise<void> {
    const it = this.#partitions[partition];
    if (!it) return;
    const { read, seen: before } = it;
    const seen = isRecount(it) ? undefined : before;
    const from = seen?.to ?? read;
    const more = await skim(partition, from);
    if (it.read !== read || it.seen !== before) return;
    Object.assign(it, { lookedAt: now, looks: seen ? it.looks + 1 : 1, blind: !more || more.to <= from });
    if (!more || more.to <= from) return;
    it.seen = { to: more.to, records: (seen?.records ?? 0) + more.records, first: seen?.first ?? more.first };
    const time = it.seen.first?.time;
    if (time !== undefined) it.since = time / 1000 + clockOffset;
  }

  get positions(): PartitionPosition[] {
    return this.#partitions.map(({ read, end, seen, since }) => {
      if (!seen) return { read, end, since };
      const next = Math.min(end, seen.first?.offset ?? seen.to);
      return { read: next, end, since, gaps: Math.max(0, Math.min(end, seen.to) - next - seen.records) };
    });
  }
}

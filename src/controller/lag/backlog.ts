/**
 * Keeps track of which offsets of a group's backlog really hold records, and decides which partitions to scan for that.
 *
 * Transaction markers, aborted batches and the gaps that compaction leaves all take up offsets, and a client never commits
 * past a tail of those. Such a tail would count as lag for ever. So a backlog that stands still is scanned, while a backlog
 * that is being consumed is not worth the reads.
 */
import type { BatchScan } from '../../model/broker-facts.ts';
import type { PartitionPosition } from '../../model/position.ts';

/**
 * A partition is scanned once neither its commit nor its end has moved for this long. This is longer than the usual commit
 * interval, so that a consumer which keeps up causes no scan.
 */
const QUIET_SECONDS = 6;
/** A partition that is still written to is scanned once its commit has not moved for this long. */
const STUCK_SECONDS = 20;
/** The least time before the same offsets are scanned again. */
const RESCAN_SECONDS = 20;
const MAX_PARTITIONS_PER_ROUND = 16;
/** This limits only the counting of the records after the first. The search for the first record has no limit. */
const MAX_COUNTING_SCANS = 16;

/** Scans a few batches from an offset on. It resolves to `undefined` if the read fails. */
export type ScanPartition = (partition: number, offset: number) => Promise<BatchScan | undefined>;

/** The reasons to scan a partition that would otherwise be left alone. */
export interface ScanUrgency {
  /** The group has no pods, so every partition in which no record has been found yet is scanned at once. */
  isScaledToZero: boolean;
  /** Some records are older than the first sample, so only their timestamps can tell how long they have waited. */
  needsTimestamps: boolean;
}

/** All times are in sample time. */
interface PartitionBacklog extends PartitionPosition {
  readMovedAt: number;
  endMovedAt: number;
  /** What the scans so far have found from `read` on. */
  found?: BatchScan;
  scans: number;
  scannedAt: number;
  /** The last scan failed, or got no further than the one before it. */
  wasFruitless?: boolean;
  /** The timestamp of the last record that a scan found to be the group's next. */
  since?: number;
}

/** Compaction can remove records that were counted. So a backlog that a single scan covered is counted again. */
function needsRecount({ found, scans, end }: PartitionBacklog): boolean {
  return scans === 1 && found?.first !== undefined && found.to >= end;
}

function isScanDue(partition: PartitionBacklog, now: number, urgency: ScanUrgency): boolean {
  const { read, end, found, readMovedAt, endMovedAt, scans, scannedAt, wasFruitless } = partition;
  const sinceScan = now - scannedAt;
  // The interval between recounts grows with the time for which the commit has stood still.
  if (needsRecount(partition)) return sinceScan >= Math.max(RESCAN_SECONDS, scannedAt - readMovedAt);

  const isScannedToEnd = (found?.to ?? read) >= end;
  if (isScannedToEnd) return false;
  if (wasFruitless && sinceScan < RESCAN_SECONDS) return false;

  const isQuiet = now - Math.max(readMovedAt, endMovedAt) >= QUIET_SECONDS;
  if (found?.first) return isQuiet && scans < MAX_COUNTING_SCANS;
  const isStuck = now - readMovedAt >= STUCK_SECONDS;
  if (urgency.isScaledToZero || isQuiet || isStuck) return true;
  return urgency.needsTimestamps && sinceScan >= RESCAN_SECONDS;
}

function moveRead(partition: PartitionBacklog, read: number, now: number): void {
  const { found } = partition;
  // What was found stays true as long as the group has only moved forward over offsets without a record.
  const passedNoRecord = found && read > partition.read && read <= (found.first?.offset ?? found.to);
  partition.read = read;
  partition.readMovedAt = now;
  if (passedNoRecord) return;
  partition.found = undefined;
  partition.scans = 0;
  partition.wasFruitless = false;
}

/** Partitions are numbered through all topics of the event type, as the scaler numbers them. */
export class ScannedBacklog {
  #partitions: PartitionBacklog[] = [];

  /** Takes in the positions as the broker reports them. */
  update(now: number, positions: PartitionPosition[]): void {
    this.#partitions = positions.map(({ read, end }, index) => {
      const partition = this.#partitions[index];
      if (!partition) return { read, end, readMovedAt: now, endMovedAt: now, scans: 0, scannedAt: -Infinity };
      if (end !== partition.end) {
        partition.end = end;
        partition.endMovedAt = now;
      }
      if (read !== partition.read) moveRead(partition, read, now);
      return partition;
    });
  }

  partitionsToScan(now: number, urgency: ScanUrgency): number[] {
    const due = this.#partitions.flatMap((partition, index) => (isScanDue(partition, now, urgency) ? index : []));
    return due.slice(0, urgency.isScaledToZero ? Infinity : MAX_PARTITIONS_PER_ROUND);
  }

  /** Continues where the last scan of the partition ended. `clockOffset` turns a timestamp in seconds into sample time. */
  async scan(now: number, index: number, scanPartition: ScanPartition, clockOffset: number): Promise<void> {
    const partition = this.#partitions[index];
    if (!partition) return;
    const { read, found: foundBefore } = partition;
    const earlier = needsRecount(partition) ? undefined : foundBefore;
    const from = earlier?.to ?? read;
    const more = await scanPartition(index, from);
    const isOutdated = partition.read !== read || partition.found !== foundBefore;
    if (isOutdated) return;

    const gotFurther = more !== undefined && more.to > from;
    partition.scannedAt = now;
    partition.scans = earlier ? partition.scans + 1 : 1;
    partition.wasFruitless = !gotFurther;
    if (!gotFurther) return;
    const first = earlier?.first ?? more.first;
    partition.found = { to: more.to, records: (earlier?.records ?? 0) + more.records, first };
    if (first?.time !== undefined) partition.since = first.time / 1000 + clockOffset;
  }

  /** The positions, corrected for the offsets that are known to hold no record. */
  get positions(): PartitionPosition[] {
    return this.#partitions.map(({ read, end, found, since }) => {
      if (!found) return { read, end, since };
      const next = Math.min(end, found.first?.offset ?? found.to);
      const gaps = Math.max(0, Math.min(end, found.to) - next - found.records);
      return { read: next, end, since, gaps };
    });
  }
}

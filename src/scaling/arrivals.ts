/**
 * Remembers the partitions' end offsets over time, which gives the arrival rate and the time at which each record
 * arrived. The history is fine-grained for the recent past and coarse for the rest.
 */
import { at, sum, type Vector } from './vectors.ts';

export interface EndOffsetsSample {
  at: number;
  ends: Vector;
  total: number;
}

/** Bounds the memory of each event type, and the cost of each lookup. */
const MAX_SNAPSHOTS = 48;
/** Snapshots are kept this long even if all their records have been read, because rates look back two minutes. */
const KEEP_SECONDS = 130;
/** Absorbs rounding errors when two times are compared. */
const TIME_EPSILON = 1e-6;

export class ArrivalHistory {
  /** The snapshots, oldest first. */
  readonly snapshots: EndOffsetsSample[] = [];

  /**
   * Adds a sample. Old snapshots whose records all lie before `read` are dropped, because nothing needs their times.
   */
  add(time: number, ends: Vector, read: Vector): void {
    const { snapshots } = this;
    const total = sum(ends);
    const before = snapshots.at(-2);
    const last = snapshots.at(-1);
    // A period without arrivals needs only its first and last snapshot.
    if (last?.total === total && before?.total === total) last.at = time;
    else snapshots.push({ at: time, ends, total });
    const isObsolete = (next?: EndOffsetsSample) =>
      next !== undefined &&
      next.at < time - KEEP_SECONDS &&
      next.ends.every((end, partition) => end <= at(read, partition));
    while (isObsolete(snapshots[1])) snapshots.shift();
    if (snapshots.length > MAX_SNAPSHOTS) this.#thin(time);
  }

  get latest(): EndOffsetsSample {
    return this.snapshots.at(-1) ?? { at: 0, ends: [], total: 0 };
  }

  /** How many seconds the history covers. */
  get span(): number {
    return this.latest.at - (this.snapshots[0]?.at ?? 0);
  }

  /**
   * Interpolates the end offsets at a time, or returns `undefined` before the first snapshot. Records that existed at
   * the first sample count as having arrived then.
   */
  endsAt(time: number): Vector | undefined {
    const [from, to, fraction] = this.#around(time);
    if (!from || !to) return undefined;
    return from.ends.map((end, partition) => end + fraction * (at(to.ends, partition) - end));
  }

  /** Returns the records per second between two moments, each given in seconds before the latest sample. */
  rate(since: number, until = 0): number {
    const totalAt = (ago: number) => {
      const [from, to, fraction] = this.#around(this.latest.at - Math.min(ago, this.span));
      return from && to ? from.total + fraction * (to.total - from.total) : 0;
    };
    const seconds = Math.min(since, this.span) - until;
    return seconds > 0 ? (totalAt(until) - totalAt(since)) / seconds : 0;
  }

  /** Divides a total rate among the partitions, in the proportions of the records of the last `seconds`. */
  spread(rate: number, seconds: number): Vector {
    const { ends, at: now } = this.latest;
    const earlier = this.endsAt(now - Math.min(seconds, this.span)) ?? ends;
    const counts = ends.map((end, partition) => end - at(earlier, partition));
    const total = sum(counts);
    return counts.map((count) => (total > 0 ? (rate * count) / total : 0));
  }

  /** Returns when the record at an offset arrived, or `undefined` if it existed before the first sample. */
  timeOf(partition: number, offset: number): number | undefined {
    const index = this.snapshots.findIndex(({ ends }) => at(ends, partition) > offset);
    const from = this.snapshots[index - 1];
    const to = this.snapshots[index];
    if (!to) return this.latest.at;
    if (!from) return undefined;
    const fraction = (offset + 1 - at(from.ends, partition)) / (at(to.ends, partition) - at(from.ends, partition));
    return from.at + Math.min(1, fraction) * (to.at - from.at);
  }

  /** Returns the snapshots on either side of a time, and how far between them the time lies. */
  #around(time: number): [EndOffsetsSample | undefined, EndOffsetsSample | undefined, number] {
    const index = this.snapshots.findLastIndex((snapshot) => snapshot.at <= time + TIME_EPSILON);
    const from = this.snapshots[index];
    const to = this.snapshots[index + 1];
    return from && to ? [from, to, Math.max(0, time - from.at) / (to.at - from.at)] : [from, from, 0];
  }

  /** Drops the snapshot that leaves the smallest gap for its age. */
  #thin(now: number): void {
    let chosen = 1;
    let smallestGap = Infinity;
    this.snapshots.forEach((snapshot, index) => {
      const before = this.snapshots[index - 1];
      const after = this.snapshots[index + 1];
      const gap = before && after ? (after.at - before.at) / (now - snapshot.at) : Infinity;
      if (gap < smallestGap) {
        chosen = index;
        smallestGap = gap;
      }
    });
    this.snapshots.splice(chosen, 1);
  }
}

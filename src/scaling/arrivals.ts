import { at, sum, type Vector } from './vectors.ts';

export interface Snapshot {
  at: number;
  ends: Vector;
  total: number;
}

const MAX_SNAPSHOTS = 48;
/** Rates look back this far, even where all has been read. */
const KEEP_SECONDS = 130;

/** When records arrived: the partitions' ends over time, finely for the recent past and coarsely for the rest. */
export class Arrivals {
  /** Oldest first. */
  readonly snapshots: Snapshot[] = [];

  /** What lies before `read` no longer needs a time. */
  add(time: number, ends: Vector, read: Vector): void {
    const { snapshots } = this;
    const total = sum(ends);
    const [before, last] = [snapshots.at(-2), snapshots.at(-1)];
    // A quiet spell needs only its two ends.
    if (last?.total === total && before?.total === total) last.at = time;
    else snapshots.push({ at: time, ends, total });
    const isSpent = (next?: Snapshot) =>
      next !== undefined &&
      next.at < time - KEEP_SECONDS &&
      next.ends.every((end, partition) => end <= at(read, partition));
    while (isSpent(snapshots[1])) snapshots.shift();
    if (snapshots.length > MAX_SNAPSHOTS) this.#thin(time);
  }

  get latest(): Snapshot {
    return this.snapshots.at(-1) ?? { at: 0, ends: [], total: 0 };
  }

  /** How far back it knows. */
  get span(): number {
    return this.latest.at - (this.snapshots[0]?.at ?? 0);
  }

  /** What was there at the first sample counts as having arrived then. */
  endsAt(time: number): Vector | undefined {
    const [from, to, part] = this.#around(time);
    if (!from || !to) return undefined;
    return from.ends.map((end, partition) => end + part * (at(to.ends, partition) - end));
  }

  /** Records a second between two moments, given as seconds ago. */
  rate(since: number, until = 0): number {
    const totalAt = (ago: number) => {
      const [from, to, part] = this.#around(this.latest.at - Math.min(ago, this.span));
      return from && to ? from.total + part * (to.total - from.total) : 0;
    };
    const seconds = Math.min(since, this.span) - until;
    return seconds > 0 ? (totalAt(until) - totalAt(since)) / seconds : 0;
  }

  /** A total rate, split as the records of the last `seconds` were. */
  spread(rate: number, seconds: number): Vector {
    const { ends, at: now } = this.latest;
    const earlier = this.endsAt(now - Math.min(seconds, this.span)) ?? ends;
    const counts = ends.map((end, partition) => end - at(earlier, partition));
    const total = sum(counts);
    return counts.map((count) => (total > 0 ? (rate * count) / total : 0));
  }

  /** When the record at an offset was first seen. `undefined` if it was there from the start. */
  timeOf(partition: number, offset: number): number | undefined {
    const index = this.snapshots.findIndex(({ ends }) => at(ends, partition) > offset);
    const [from, to] = [this.snapshots[index - 1], this.snapshots[index]];
    if (!to) return this.latest.at;
    if (!from) return undefined;
    const part = (offset + 1 - at(from.ends, partition)) / (at(to.ends, partition) - at(from.ends, partition));
    return from.at + Math.min(1, part) * (to.at - from.at);
  }

  #around(time: number): [Snapshot | undefined, Snapshot | undefined, number] {
    const index = this.snapshots.findLastIndex((snapshot) => snapshot.at <= time + 1e-6);
    const [from, to] = [this.snapshots[index], this.snapshots[index + 1]];
    return from && to ? [from, to, Math.max(0, time - from.at) / (to.at - from.at)] : [from, from, 0];
  }

  /** Drops the snapshot that leaves the smallest gap for its age. */
  #thin(now: number): void {
    let [chosen, least] = [1, Infinity];
    this.snapshots.forEach((snapshot, index) => {
      const [before, after] = [this.snapshots[index - 1], this.snapshots[index + 1]];
      const gap = before && after ? (after.at - before.at) / (now - snapshot.at) : Infinity;
      if (gap < least) [chosen, least] = [index, gap];
    });
    this.snapshots.splice(chosen, 1);
  }
}

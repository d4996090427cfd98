/** Reads one member's work from its commits. */
import type { Arrivals } from './arrivals.ts';
import type { Work } from './capacity.ts';
import { at, sumOver, type Vector } from './vectors.ts';

/** A shorter span is mostly timing error. */
const MIN_SPAN_SECONDS = 3;
/** Even a member that keeps up shows what has arrived since it committed, and what it has in hand. */
const IN_HAND_SECONDS = 2;
/** By then a backlog that stands still has been looked into, so what is left of it is a record. */
export const MARKER_KNOWN_SECONDS = 10;
const LAPS = 3;

/** `behind`: the partitions that it read still have a backlog. `elsewhere`: only others do. */
export type Span = Work & { backlog: 'behind' | 'elsewhere' | 'none'; rough: boolean };

interface Anchor {
  at: number;
  read: Vector;
  /** Neither a commit nor a rest, so work may have been under way or not yet begun. */
  rough?: true;
}

/** A queue that is served at a rate has, at any time, done at most what had arrived earlier plus that rate since. */
function workSince(anchor: Anchor, partitions: number[], read: Vector, arrivals: Arrivals): Work {
  const done = sumOver(read, partitions);
  const now = arrivals.latest.at;
  let best = { records: done - sumOver(anchor.read, partitions), seconds: now - anchor.at };
  for (const snapshot of arrivals.snapshots) {
    const seconds = now - snapshot.at;
    if (snapshot.at <= anchor.at || seconds < MIN_SPAN_SECONDS) continue;
    const records = done - sumOver(snapshot.ends, partitions);
    if (records / seconds > best.records / best.seconds) best = { records, seconds };
  }
  return best;
}

export class Member {
  readonly partitions: number[] = [];
  /** Since when it has owed a commit. */
  owingSince: number;
  /** While it has a backlog: what it has done of late. False while it keeps up, and absent until that is known. */
  busy: Work | false | undefined;
  /** It has owed a commit for so long that its partitions count as stuck. */
  blocked = false;
  /** It has records waiting in a partition that is not stuck. */
  hasHealthyWork = false;
  /** Its spans with a backlog since it last kept up: how many, and the first. */
  streak: { count: number; first: Work } | undefined;
  /** It has committed, or had nothing to do. */
  hasReported = false;
  /** Where its work is counted from: a commit, or a moment with nothing to do. */
  #anchor: Anchor;
  /** By partition: the last few times that it was read to its end, latest first. */
  readonly #finishes = new Map<number, number[]>();

  constructor(now: number, read: Vector) {
    this.#anchor = { at: now, read, rough: true };
    this.owingSince = now;
  }

  rest(now: number, read: Vector): void {
    [this.owingSince, this.#anchor, this.busy] = [now, { at: now, read }, false];
  }

  /**
   * Clients read one partition at a time, so one that stands still means nothing by itself. One that has waited since
   * before this time has been passed over again and again.
   */
  lappedSince(laps = LAPS): number {
    return Math.max(...[...this.#finishes.values()].map((times) => times[laps - 1] ?? -Infinity));
  }

  /** Gives the span that a commit ends, if it is long enough. `stillSince` is when each partition last moved or was empty. */
  commit(read: Vector, arrivals: Arrivals, stillSince: Vector): Span | undefined {
    const { at: now, ends } = arrivals.latest;
    const anchor = this.#anchor;
    this.owingSince = now;
    if (!anchor.rough && now - anchor.at < MIN_SPAN_SECONDS) return undefined;
    this.#anchor = { at: now, read };
    const moved = this.partitions.filter((partition) => at(read, partition) > at(anchor.read, partition));
    if (moved.length === 0) return undefined;

    // The last offset of a partition may be a transaction's marker.
    const old = arrivals.endsAt(now - IN_HAND_SECONDS) ?? ends;
    const waits = (partition: number) => at(old, partition) - at(read, partition) > 1;
    for (const partition of moved.filter((it) => !waits(it))) {
      this.#finishes.set(partition, [now, ...(this.#finishes.get(partition) ?? [])].slice(0, LAPS));
    }
    const lapped = this.lappedSince(2);
    const hasTurnToCome = (partition: number) =>
      at(stillSince, partition) >= lapped &&
      (waits(partition) ||
        (at(read, partition) < at(old, partition) && at(stillSince, partition) < now - MARKER_KNOWN_SECONDS));
    const backlog = moved.some(waits) ? 'behind' : this.partitions.some(hasTurnToCome) ? 'elsewhere' : 'none';
    const work = workSince(anchor, moved, read, arrivals);
    if (anchor.rough) return { ...work, backlog, rough: true };
    const earlier = this.busy ? this.busy : { records: 0, seconds: 0 };
    this.busy = backlog !== 'none' && {
      records: work.records + earlier.records / 2,
      seconds: work.seconds + earlier.seconds / 2,
    };
    return { ...work, backlog, rough: false };
  }
}

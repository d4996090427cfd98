/** Works out from one member's commits how much it processed, and whether it had a backlog meanwhile. */
import type { ArrivalHistory } from './arrivals.ts';
import type { WorkSpan } from './capacity.ts';
import { at, sumOver, type Vector } from './vectors.ts';

/** A shorter span is mostly timing error. */
const MIN_SPAN_SECONDS = 3;
/**
 * Records younger than this are no backlog. Even a member that keeps up has not committed what has just arrived or is
 * being processed.
 */
const IN_FLIGHT_SECONDS = 2;
/**
 * After this long, the operator has scanned a backlog that does not move. What remains of it is then a real record, and
 * not a transaction marker.
 */
export const MARKER_KNOWN_SECONDS = 10;
/**
 * A lap is one read of a partition to its end. A partition is stuck if it has not moved while the member made this many
 * laps of another.
 */
const STUCK_AFTER_LAPS = 3;
/** A partition that has not moved for this many laps of another is no longer just waiting for its turn. */
const LAPS_PER_TURN = 2;
/** At each commit, the earlier work keeps this weight in `busy`, so that the rate follows a change quickly. */
const EARLIER_WORK_WEIGHT = 1 / 2;

/**
 * The work between two commits. `backlog` is `behind` if the partitions that the member read still have a backlog, and
 * `elsewhere` if only its other partitions do. A `rough` span has an uncertain start.
 */
export type CommitSpan = WorkSpan & { backlog: 'behind' | 'elsewhere' | 'none'; rough: boolean };

/** The point from which a member's work is counted. */
interface SpanStart {
  at: number;
  read: Vector;
  /** Set if the point is neither a commit nor an idle moment, so that work may have been under way or not yet begun. */
  rough?: true;
}

/**
 * Returns the span since the anchor that proves the highest rate. Records cannot be processed before they arrive, so
 * whatever is done beyond an earlier end offset was done in the time since then.
 */
function workSince(anchor: SpanStart, partitions: number[], read: Vector, arrivals: ArrivalHistory): WorkSpan {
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

export class MemberProgress {
  readonly partitions: number[] = [];
  /** When the member last committed or was idle. */
  commitAwaitedSince: number;
  /**
   * The member's recent work while it has a backlog. It is false while the member keeps up, and `undefined` until that
   * is known.
   */
  busy: WorkSpan | false | undefined;
  /** Whether the member has not committed for so long that its partitions count as stuck. */
  blocked = false;
  /** Whether records are waiting in a partition that is not stuck. */
  hasHealthyWork = false;
  /** The number of spans with a backlog since the member last kept up, and the first of them. */
  streak: { count: number; first: WorkSpan } | undefined;
  /** Whether the member has committed or been idle at least once. */
  hasReported = false;
  #anchor: SpanStart;
  /** For each partition, the last few times at which it was read to its end, latest first. */
  readonly #finishes = new Map<number, number[]>();

  constructor(now: number, read: Vector) {
    this.#anchor = { at: now, read, rough: true };
    this.commitAwaitedSince = now;
  }

  markIdle(now: number, read: Vector): void {
    this.commitAwaitedSince = now;
    this.#anchor = { at: now, read };
    this.busy = false;
  }

  /**
   * Returns the latest time since which some partition has been read to its end `laps` times. Clients read one
   * partition at a time, so a partition that does not move means nothing by itself. But if it has waited since before
   * this time, it has been passed over repeatedly.
   */
  lapsBeganAt(laps = STUCK_AFTER_LAPS): number {
    return Math.max(...[...this.#finishes.values()].map((times) => times[laps - 1] ?? -Infinity));
  }

  /**
   * Returns the span that a commit ends, if that is long enough. `stillSince` tells when each partition last moved or
   * was empty.
   */
  commit(read: Vector, arrivals: ArrivalHistory, stillSince: Vector): CommitSpan | undefined {
    const { at: now, ends } = arrivals.latest;
    const anchor = this.#anchor;
    this.commitAwaitedSince = now;
    if (!anchor.rough && now - anchor.at < MIN_SPAN_SECONDS) return undefined;
    this.#anchor = { at: now, read };
    const moved = this.partitions.filter((partition) => at(read, partition) > at(anchor.read, partition));
    if (moved.length === 0) return undefined;

    // The last offset of a partition may be a transaction's marker.
    const earlierEnds = arrivals.endsAt(now - IN_FLIGHT_SECONDS) ?? ends;
    const hasBacklog = (partition: number) => at(earlierEnds, partition) - at(read, partition) > 1;
    for (const partition of moved.filter((it) => !hasBacklog(it))) {
      this.#finishes.set(partition, [now, ...(this.#finishes.get(partition) ?? [])].slice(0, STUCK_AFTER_LAPS));
    }
    const lapped = this.lapsBeganAt(LAPS_PER_TURN);
    const hasTurnToCome = (partition: number) =>
      at(stillSince, partition) >= lapped &&
      (hasBacklog(partition) ||
        (at(read, partition) < at(earlierEnds, partition) && at(stillSince, partition) < now - MARKER_KNOWN_SECONDS));
    let backlog: CommitSpan['backlog'] = 'none';
    if (moved.some(hasBacklog)) backlog = 'behind';
    else if (this.partitions.some(hasTurnToCome)) backlog = 'elsewhere';
    const work = workSince(anchor, moved, read, arrivals);
    if (anchor.rough) return { ...work, backlog, rough: true };
    const earlier = this.busy ? this.busy : { records: 0, seconds: 0 };
    this.busy = backlog !== 'none' && {
      records: work.records + earlier.records * EARLIER_WORK_WEIGHT,
      seconds: work.seconds + earlier.seconds * EARLIER_WORK_WEIGHT,
    };
    return { ...work, backlog, rough: false };
  }
}

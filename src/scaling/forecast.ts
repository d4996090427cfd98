/** Simulates a group size into the near future, and counts the records that it would process too late. */
import type { ArrivalHistory } from './arrivals.ts';
import type { GroupAssignment } from './assignment.ts';
import { at, sum, type Vector } from './vectors.ts';

/** The group as it is now. */
export interface ForecastState {
  arrivals: ArrivalHistory;
  position: Vector;
  assignment: GroupAssignment;
  /** The records per second that one member can process. */
  capacity: number;
  /** Partitions that no size can help. */
  ignored: ReadonlySet<number>;
}

/** Requires that, `after` seconds from now, every record that has by then waited `limit` seconds is processed. */
export interface ForecastDeadline {
  after: number;
  limit: number;
}

/**
 * In a resize, the current members keep working for `delay` seconds, and then the rebalance stops all of them for
 * `pause` seconds.
 */
export interface ResizeTiming {
  delay: number;
  pause: number;
}

/** Each round of `fairShare` passes on what quiet partitions leave over. The limit bounds the cost of a forecast. */
const MAX_ROUNDS = 12;
/** A member with less than this fraction of its capacity left counts as fully used. */
const NEGLIGIBLE_FRACTION = 1e-3;

export const NO_RESIZE: ResizeTiming = { delay: 0, pause: 0 };

/**
 * Returns how much of each partition's work gets done if each member can process `possible` records. A client serves
 * its partitions in turn, so a quiet partition is finished at once, and the busy ones share what is left.
 */
export function fairShare(work: Vector, { owners, members, pooled }: GroupAssignment, possible: number): number[] {
  if (pooled) return work.map((records) => Math.min(records, members * possible));
  const quota = new Array<number>(members).fill(0);
  for (let rising = true, round = 0; rising && round < MAX_ROUNDS; round++) {
    const left = new Array<number>(members).fill(possible);
    const unfinished = new Array<number>(members).fill(0);
    work.forEach((records, partition) => {
      const member = at(owners, partition);
      if (member < 0) return;
      left[member] = at(left, member) - Math.min(records, at(quota, member));
      if (records > at(quota, member)) unfinished[member] = at(unfinished, member) + 1;
    });
    rising = false;
    for (let member = 0; member < members; member++) {
      if (at(unfinished, member) === 0 || at(left, member) <= NEGLIGIBLE_FRACTION * possible) continue;
      quota[member] = at(quota, member) + at(left, member) / at(unfinished, member);
      rising = true;
    }
  }
  return work.map((records, partition) => Math.min(records, at(quota, at(owners, partition))));
}

/** Returns a function that counts the overdue records under an assignment, summed over the deadlines. */
export function forecast(
  state: ForecastState,
  rates: Vector,
  deadlines: ForecastDeadline[],
  { delay, pause }: ResizeTiming,
) {
  const { arrivals, position, assignment, capacity, ignored } = state;
  const { at: now, ends } = arrivals.latest;
  const endsAfter = (seconds: number) => ends.map((end, index) => end + at(rates, index) * seconds);
  const between = (from: Vector, to: Vector = from) =>
    from.map((offset, index) => (ignored.has(index) ? 0 : Math.max(0, at(to, index) - offset)));
  const demands = deadlines.map(({ after, limit }) => {
    const early = Math.min(delay, after);
    const from = fairShare(between(position, endsAfter(early)), assignment, capacity * early).map(
      (done, index) => at(position, index) + done,
    );
    return {
      work: between(from, endsAfter(after)),
      // Records that are due soon have already arrived, so their number is known and not extrapolated.
      due: between(from, after <= limit ? arrivals.endsAt(now + after - limit) : endsAfter(after - limit)),
      possible: capacity * Math.max(0, after - delay - pause),
    };
  });
  return (next: GroupAssignment): number =>
    sum(
      demands.map(({ work, due, possible }) =>
        sum(fairShare(work, next, possible).map((done, index) => Math.max(0, at(due, index) - done))),
      ),
    );
}

/** Plays a size forward, and counts the records that it would leave unprocessed past their time. */
import type { Arrivals } from './arrivals.ts';
import type { Split } from './assignment.ts';
import { at, sum, type Vector } from './vectors.ts';

/** The group as it is now. */
export interface Present {
  arrivals: Arrivals;
  position: Vector;
  split: Split;
  /** Records a second, for one member. */
  capacity: number;
  /** Partitions that no size can help. */
  ignored: ReadonlySet<number>;
}

/** After `after` seconds, every record must be processed that has by then waited `limit`. */
export interface Checkpoint {
  after: number;
  limit: number;
}

/** The present members work on for `delay` seconds, and then nobody does for `pause`. */
export interface Change {
  delay: number;
  pause: number;
}

const ROUNDS = 12;

export const NO_CHANGE: Change = { delay: 0, pause: 0 };

/**
 * What is done of each partition's work, if each member can do `possible`. A client takes its partitions in turn, so a
 * quiet one is done at once, and a busy one gets what is left.
 */
export function share(work: Vector, { owners, members, pooled }: Split, possible: number): number[] {
  if (pooled) return work.map((records) => Math.min(records, members * possible));
  const most = new Array<number>(members).fill(0);
  for (let rising = true, round = 0; rising && round < ROUNDS; round++) {
    const [left, open] = [new Array<number>(members).fill(possible), new Array<number>(members).fill(0)];
    work.forEach((records, partition) => {
      const member = at(owners, partition);
      if (member < 0) return;
      left[member] = at(left, member) - Math.min(records, at(most, member));
      if (records > at(most, member)) open[member] = at(open, member) + 1;
    });
    rising = false;
    for (let member = 0; member < members; member++) {
      if (at(open, member) === 0 || at(left, member) <= 1e-3 * possible) continue;
      most[member] = at(most, member) + at(left, member) / at(open, member);
      rising = true;
    }
  }
  return work.map((records, partition) => Math.min(records, at(most, at(owners, partition))));
}

/** Gives a function that counts the overdue records under a split, summed over the checkpoints. */
export function forecast(present: Present, rates: Vector, checkpoints: Checkpoint[], { delay, pause }: Change) {
  const { arrivals, position, split, capacity, ignored } = present;
  const { at: now, ends } = arrivals.latest;
  const endsAfter = (seconds: number) => ends.map((end, index) => end + at(rates, index) * seconds);
  const between = (from: Vector, to: Vector = from) =>
    from.map((offset, index) => (ignored.has(index) ? 0 : Math.max(0, at(to, index) - offset)));
  const demands = checkpoints.map(({ after, limit }) => {
    const early = Math.min(delay, after);
    const from = share(between(position, endsAfter(early)), split, capacity * early).map(
      (done, index) => at(position, index) + done,
    );
    return {
      work: between(from, endsAfter(after)),
      // What is due soon has arrived already, so it needs no guess.
      due: between(from, after <= limit ? arrivals.endsAt(now + after - limit) : endsAfter(after - limit)),
      possible: capacity * Math.max(0, after - delay - pause),
    };
  });
  return (next: Split): number =>
    sum(
      demands.map(({ work, due, possible }) =>
        sum(share(work, next, possible).map((done, index) => Math.max(0, at(due, index) - done))),
      ),
    );
}

/** Judges the pods of a Global event type that has `failoverAfter`. It shares no code with the operator. */
import { overlaps, type Run } from './check-order.ts';

/** How many were in the group, as the broker said. Not who: a static member's successor inherits its client id. */
export interface Roll {
  at: number;
  members: number;
}

export interface PlacedRun extends Run {
  node: string;
}

export interface Silence {
  node: string;
  from: number;
  to?: number;
}

/**
 * A pod that starts while the last one is alive, or on a node that is silent, is a failover. It is allowed only if that
 * node fell silent and the broker then dropped the old member.
 */
export function checkFailovers(runs: PlacedRun[], silences: Silence[], rolls: Roll[]) {
  const silencesOf = (old: PlacedRun, next: PlacedRun) =>
    silences.filter(
      ({ node, from, to = Infinity }) =>
        node === old.node && to > old.start && from < Math.min(next.start, old.end ?? Infinity) + 1000,
    );
  const isDuring = (old: PlacedRun, next: PlacedRun) =>
    silencesOf(old, next).some(({ to = Infinity }) => to > next.start);
  const byStart = runs.toSorted((one, other) => one.start - other.start);
  const unseen = byStart.flatMap((old, index): [PlacedRun, PlacedRun][] => {
    const next = byStart[index + 1];
    return next && next.node !== old.node && (old.end ?? Infinity) <= next.start && isDuring(old, next)
      ? [[old, next]]
      : [];
  });
  const wasDropped = ([old, next]: [PlacedRun, PlacedRun]) => {
    // The broker may drop it between two rolls, so the first roll after the start counts, unless the successor has displaced it.
    const until = rolls.find(({ at }) => at >= next.start)?.at ?? Infinity;
    return silencesOf(old, next).some(({ from }) =>
      rolls.some(({ at, members }) => at >= from && at <= until && members === 0),
    );
  };
  const failovers = [...overlaps(runs), ...unseen];
  return { allowed: failovers.filter(wasDropped), premature: failovers.filter((pair) => !wasDropped(pair)) };
}

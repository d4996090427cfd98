/** Judges what consumers recorded. It shares no code with the operator. */

/** Each stream, such as one user's page views, is numbered from 1 in the order of sending. */
export interface Numbered {
  stream: string;
  number: number;
}

export interface OrderReport {
  processed: number;
  /** Processed again, as happens from the last commit after a crash or a rebalance. */
  replayed: number;
  /** Processed before its predecessor, for the first time or in a replay. */
  early: Numbered[];
  /** Acknowledged by the broker, and never processed. */
  missing: Numbered[];
}

const idOf = ({ stream, number }: Numbered) => `${number} ${stream}`;

/** `pid` names the process. One may skip ahead only over what another has processed, as after a rebalance. */
export function checkOrder(acknowledged: Numbered[], processed: (Numbered & { pid?: number })[]): OrderReport {
  const seen = new Map<string, Set<number | undefined>>();
  const latest = new Map<string, number>();
  const early: Numbered[] = [];
  for (const record of processed) {
    const { stream, number, pid } = record;
    const before = [...(seen.get(idOf({ stream, number: number - 1 })) ?? [])];
    const reading = `${pid ?? ''} ${stream}`;
    const follows = number <= (latest.get(reading) ?? 0) + 1 || before.some((other) => other !== pid);
    if (!follows) early.push({ stream, number });
    latest.set(reading, number);
    seen.set(idOf(record), (seen.get(idOf(record)) ?? new Set()).add(pid));
  }
  return {
    processed: seen.size,
    replayed: processed.length - seen.size,
    early,
    missing: acknowledged.filter((record) => !seen.has(idOf(record))),
  };
}

/** A group's committed offsets by partition, as the broker had them by this time. */
export interface Checkpoint {
  at: number;
  offsets: number[];
}

/** The records that a process read from further back than what was committed before it started. */
export function rewinds<T extends { pid: number; partition: number; offset: number }>(
  processed: T[],
  runs: (Run & { pid?: number })[],
  checkpoints: Checkpoint[],
): T[] {
  const floors = new Map(runs.map(({ pid, start }) => [pid, checkpoints.filter(({ at }) => at < start)]));
  return processed.filter(({ pid, partition, offset }) =>
    floors.get(pid)?.some(({ offsets }) => offset < (offsets[partition] ?? 0)),
  );
}

export interface Run {
  pod: string;
  start: number;
  /** Absent while it runs. */
  end?: number;
}

/** The pairs of processes that were alive together. */
export function overlaps<T extends Run>(runs: T[]): [T, T][] {
  const byStart = runs.toSorted((one, other) => one.start - other.start);
  return byStart.flatMap((run, index) =>
    byStart.slice(index + 1).flatMap((later): [T, T][] => (later.start < (run.end ?? Infinity) ? [[run, later]] : [])),
  );
}

/** One handling of a record, from its start to its end. */
export type Handling = Numbered & { from: number; at: number };

/** The handlings that began while an earlier record of their stream was still being handled, in any process. */
export function overtaking(handlings: Handling[]): Handling[] {
  return [...Map.groupBy(handlings, ({ stream }) => stream).values()].flatMap((stream) => {
    let running: Handling[] = [];
    return stream
      .toSorted((one, other) => one.from - other.from || one.number - other.number)
      .filter((handling) => {
        running = [...running.filter(({ at }) => at > handling.from), handling];
        return running.some(({ number }) => number < handling.number);
      });
  });
}

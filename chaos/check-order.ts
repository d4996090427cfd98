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
  /** Processed before its predecessor. */
  early: Numbered[];
  /** Acknowledged by the broker, and never processed. */
  missing: Numbered[];
}

const idOf = ({ stream, number }: Numbered) => `${number} ${stream}`;

export function checkOrder(acknowledged: Numbered[], processed: Numbered[]): OrderReport {
  const seen = new Set<string>();
  const early: Numbered[] = [];
  for (const record of processed) {
    const follows = record.number === 1 || seen.has(idOf({ ...record, number: record.number - 1 }));
    if (!follows && !seen.has(idOf(record))) early.push(record);
    seen.add(idOf(record));
  }
  return {
    processed: seen.size,
    replayed: processed.length - seen.size,
    early,
    missing: acknowledged.filter((record) => !seen.has(idOf(record))),
  };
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

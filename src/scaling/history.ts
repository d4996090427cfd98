import type { Sample } from './sample.ts';

const WINDOW_MS = 120_000;
const MAX_MARKS = 64;

export interface Totals {
  at: number;
  produced: number;
  consumed: number;
  replicas: number;
  ready: number;
  /** How long the oldest uncommitted record has waited, at least. */
  waitSeconds: number;
}

/** The recent samples of one event type, reduced to what decisions need. */
export class History {
  readonly totals: Totals[] = [];
  /** For each partition: when its end was first seen at each offset that is not read yet. */
  #marks: { end: number; at: number }[][] = [];

  add({ at, positions, replicas, ready }: Sample): void {
    if (positions.length !== this.#marks.length) this.totals.length = 0;
    this.#marks = positions.map(({ read, end }, partition) => {
      const marks = (this.#marks[partition] ?? []).filter((mark) => mark.end > read && mark.end <= end);
      if (end > (marks.at(-1)?.end ?? read)) marks.push({ end, at });
      return marks.length > MAX_MARKS ? marks.filter((_, index) => index % 2 === 0) : marks;
    });
    const oldest = this.#marks.reduce((time, marks) => Math.min(time, marks[0]?.at ?? at), at);
    const produced = positions.reduce((sum, { end }) => sum + end, 0);
    const consumed = positions.reduce((sum, { read }) => sum + read, 0);
    this.totals.push({ at, produced, consumed, replicas, ready, waitSeconds: (at - oldest) / 1000 });
    while ((this.totals[0]?.at ?? at) < at - WINDOW_MS) this.totals.shift();
  }
}

import type { Logger } from '../telemetry/log.ts';

const MOST_SLICES = 4;
const SMALLEST_SLICE = 250;

export interface Round<T> {
  everyMs: number;
  items: () => Iterable<T>;
  /** Starts work on items in one tick, so that their broker reads share requests. Gives a promise for each group of them. */
  visit: (items: T[], round: number) => [T[], Promise<unknown>][];
  log: Logger;
}

/**
 * Visits every item on a timer. An item whose last visit has not ended is left out, so a silent broker neither delays the
 * others nor piles up work. Many items are visited in slices: what a visit holds then dies young, which the garbage
 * collector does almost for free.
 */
export function startRounds<T extends object>({ everyMs, items, visit, log }: Round<T>): () => void {
  const busy = new WeakSet<T>();
  let round = 0;
  let later: NodeJS.Timeout[] = [];
  const visitSlice = (slice: T[]) => {
    for (const [visited, work] of visit(
      slice.filter((item) => !busy.has(item)),
      round,
    )) {
      for (const item of visited) busy.add(item);
      void work
        .catch((error: unknown) => log.warn('could not poll', { error }))
        .then(() => visited.forEach((item) => busy.delete(item)));
    }
  };
  const timer = setInterval(() => {
    round += 1;
    const all = [...items()];
    const count = Math.min(MOST_SLICES, Math.ceil(all.length / SMALLEST_SLICE));
    const size = Math.ceil(all.length / count);
    later = Array.from({ length: count }, (_, index) =>
      setTimeout(visitSlice, (index * everyMs) / count, all.slice(index * size, (index + 1) * size)),
    );
  }, everyMs);
  return () => [timer, ...later].forEach(clearTimeout);
}

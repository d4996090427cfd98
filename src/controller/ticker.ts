/** Visits many items on a timer, for the poller and for the lag sampler. */
import type { Logger } from '../telemetry/log.ts';

const MAX_SLICES = 4;
const MIN_ITEMS_PER_SLICE = 250;

/** Work that has been started for some items. */
export interface Visit<T> {
  items: T[];
  done: Promise<unknown>;
}

export interface TickerOptions<T> {
  everyMs: number;
  items: () => Iterable<T>;
  /** Starts the work for all these items at once, so that their broker reads share requests. */
  visit: (items: T[], tick: number) => Visit<T>[];
  log: Logger;
}

/**
 * An item whose last visit has not ended is skipped, so a silent broker neither delays the other items nor piles up work.
 * Many items are visited in slices, spread over the interval. What a visit allocates is then short-lived, which makes it
 * cheap to collect. Returns a function that stops the ticker.
 */
export function startTicker<T extends object>({ everyMs, items, visit, log }: TickerOptions<T>): () => void {
  const busy = new WeakSet<T>();
  let tick = 0;
  let sliceTimers: NodeJS.Timeout[] = [];

  function visitSlice(slice: T[]): void {
    const free = slice.filter((item) => !busy.has(item));
    for (const { items: visited, done } of visit(free, tick)) {
      for (const item of visited) busy.add(item);
      void done
        .catch((error: unknown) => log.warn('could not poll', { error }))
        .then(() => visited.forEach((item) => busy.delete(item)));
    }
  }

  const timer = setInterval(() => {
    tick += 1;
    const all = [...items()];
    const count = Math.min(MAX_SLICES, Math.ceil(all.length / MIN_ITEMS_PER_SLICE));
    const size = Math.ceil(all.length / count);
    sliceTimers = Array.from({ length: count }, (_, index) =>
      setTimeout(visitSlice, (index * everyMs) / count, all.slice(index * size, (index + 1) * size)),
    );
  }, everyMs);
  return () => [timer, ...sliceTimers].forEach(clearTimeout);
}

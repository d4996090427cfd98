/** Does some work for each of many items at a fixed interval. The poller and the lag sampler both run on it. */
import type { Logger } from '../telemetry/log.ts';

/** A tick gets one slice for every so many items. Slices are few and large, because only the items of one slice share requests. */
const ITEMS_PER_SLICE = 250;
const MAX_SLICES = 4;

/** Work that has been started for some items. */
export interface TickerVisit<T> {
  items: T[];
  done: Promise<unknown>;
}

export interface TickerOptions<T> {
  everyMs: number;
  items: () => Iterable<T>;
  /** Starts the work for all these items at once, so that their broker reads share requests. */
  visit: (items: T[], tick: number) => TickerVisit<T>[];
  log: Logger;
}

/**
 * An item whose last visit has not ended is skipped, so a silent broker neither delays the other items nor piles up work.
 * Many items are visited in slices, spread over the interval. What a visit allocates is then short-lived, which makes it
 * cheap for the garbage collector. Returns a function that stops the ticker.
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
    const sliceCount = Math.min(MAX_SLICES, Math.ceil(all.length / ITEMS_PER_SLICE));
    const sliceSize = Math.ceil(all.length / sliceCount);
    sliceTimers = Array.from({ length: sliceCount }, (_, index) =>
      setTimeout(visitSlice, (index * everyMs) / sliceCount, all.slice(index * sliceSize, (index + 1) * sliceSize)),
    );
  }, everyMs);
  return () => [timer, ...sliceTimers].forEach(clearTimeout);
}

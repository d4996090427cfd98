import type { Logger } from '../telemetry/log.ts';

/**
 * Visits every item on a timer, all in one tick so that their broker reads share requests. An item whose last visit
 * has not ended is left out, so a silent broker neither delays the others nor piles up work.
 */
export function startRounds<T extends object>(
  everyMs: number,
  items: () => Iterable<T>,
  visit: (item: T, round: number) => Promise<void>,
  log: Logger,
): () => void {
  const busy = new WeakSet<T>();
  let round = 0;
  const timer = setInterval(() => {
    round += 1;
    for (const item of items()) {
      if (busy.has(item)) continue;
      busy.add(item);
      visit(item, round)
        .catch((error: unknown) => log.warn('could not poll', { error }))
        .finally(() => busy.delete(item));
    }
  }, everyMs);
  return () => clearInterval(timer);
}

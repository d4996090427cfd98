/** Two Global consumers of one event type never work at once. Nothing excuses that. */
import type { Handling, Harm, Reader } from './history.ts';

export function findConcurrency(reader: Reader, handlings: Handling[]): Harm[] {
  const global = handlings.filter(({ event }) => event.ordering === 'Global');
  const succeeded = new Set<number>();
  const harms: Harm[] = [];
  for (const [index, { record, event }] of global.entries()) {
    const previous = global[index - 1]?.event.pid;
    if (previous === undefined || previous === event.pid) continue;
    succeeded.add(previous);
    if (!succeeded.has(event.pid)) continue;
    const detail = `pid ${event.pid} handled it after pid ${previous} had begun`;
    harms.push({ kind: 'concurrent', reader: reader.id, record, detail, excuse: undefined });
  }
  return harms;
}

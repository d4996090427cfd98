/** Judges a history by the rule. This folder imports nothing from the operator, and does no I/O. */
import { findConcurrency } from './concurrency.ts';
import type { Handling, Harm, History } from './history.ts';
import { findLosses } from './loss.ts';
import { findReorderings } from './order.ts';
import { findRepeats } from './repeats.ts';

/** All harm, excused or not. */
export function findHarm(history: History): Harm[] {
  const records = new Map(history.sent.map((record) => [record.id, record]));
  return history.readers.flatMap((reader) => {
    const handlings = history.events.flatMap((event): Handling[] => {
      if (event.kind !== 'handled' || event.reader !== reader.id) return [];
      // A record whose send failed may have been stored all the same. Nothing was promised for it.
      const record = records.get(event.id);
      return record ? [{ record, event }] : [];
    });
    return [
      ...findLosses(history, reader, handlings),
      ...findReorderings(history, reader, handlings),
      ...findRepeats(history, reader, handlings),
      ...findConcurrency(reader, handlings),
    ];
  });
}

/** What no witness saw. A history that lacks any of it would pass without proving anything. */
export function findBlindSpots({ sent, events, statuses }: History): string[] {
  const seen = {
    'an acknowledged record': sent.length > 0,
    'a handled record': events.some(({ kind }) => kind === 'handled'),
    'a commit': events.some(({ kind }) => kind === 'committed'),
    'a green status': statuses.some(({ green }) => green),
  };
  return Object.entries(seen).flatMap(([what, wasSeen]) => (wasSeen ? [] : [what]));
}

/** Records are handled in order: the first time, and again within each replay. */
import { excuseLoss, excuseReordering } from './excuses.ts';
import type { Handling, Harm, History, Ordering, Reader } from './history.ts';
import { startedBy } from './loss.ts';
import { replayOf } from './replays.ts';

/** Names the unbroken period around `time` in which the reader had one of these orderings, if it had one then. */
function periodOf({ orderings }: Reader, time: number, wanted: Ordering[]): number | undefined {
  const sofar = orderings.filter(({ at }) => at <= time);
  const start = sofar.findLastIndex(({ ordering }) => !wanted.includes(ordering)) + 1;
  return start < sofar.length ? start : undefined;
}

/**
 * The sequences in which a record has a place, for a pass over the topic that began at `since`. A record is owed the
 * ordering that the spec declared all the time from its sending to its handling. One from before the pass is owed the
 * order of its key at most, since its producer knew nothing of this reader.
 */
function sequencesOf(reader: Reader, since: number, { record, event }: Handling): string[] {
  const periodThroughout = (wanted: Ordering[]) => {
    const period = periodOf(reader, Math.max(record.at, since), wanted);
    return period === periodOf(reader, event.at, wanted) ? period : undefined;
  };
  const perKey = periodThroughout(['Global', 'PerKey']);
  const global = record.inSequence && record.at >= since ? periodThroughout(['Global']) : undefined;
  return [
    ...(perKey === undefined ? [] : [`key ${record.key} ${perKey}`]),
    ...(global === undefined ? [] : [`global ${global}`]),
  ];
}

function checkPass(history: History, reader: Reader, since: number, handlings: Handling[]): Harm[] {
  const seen = new Set<number>();
  const sequences = new Map<string, Handling[]>();
  const harms: Harm[] = [];
  for (const handling of handlings) {
    const { record } = handling;
    if (seen.has(record.id)) continue;
    seen.add(record.id);

    const overtakers: Handling[] = [];
    for (const name of sequencesOf(reader, since, handling)) {
      // Each sequence is kept in the order of sending, so the overtakers are at its end.
      const sequence = sequences.get(name) ?? [];
      const place = sequence.findLastIndex((other) => other.record.id < record.id) + 1;
      overtakers.push(...sequence.slice(place));
      sequence.splice(place, 0, handling);
      sequences.set(name, sequence);
    }
    const excuseFor = (other: Handling) => excuseReordering(history, reader, record, other);
    const culprit = overtakers.find((other) => excuseFor(other) === undefined) ?? overtakers[0];
    if (!culprit) continue;
    const { id, key, topic, partition, offset } = culprit.record;
    const detail = `#${id} (key ${key}, ${topic}/${partition}@${offset}) was handled before it`;
    harms.push({ kind: 'reordered', reader: reader.id, record, detail, excuse: excuseFor(culprit) });
  }
  return harms;
}

export function findReorderings(history: History, reader: Reader, handlings: Handling[]): Harm[] {
  // A replay may bring back records that were rightly skipped before. They have a place only in that replay's order.
  const started = reader.startFrom === 'Latest' ? startedBy(history, reader, handlings) : 0;
  const wasSkipped = (handling: Handling) =>
    replayOf(history, handling) !== undefined &&
    (handling.record.at <= started || excuseLoss(history, reader, handling.record) !== undefined);
  const owed = handlings.filter((handling) => !wasSkipped(handling));

  const replays = [...Map.groupBy(handlings, (handling) => replayOf(history, handling))];
  const harms = [
    ...checkPass(history, reader, reader.addedAt, owed),
    ...replays.flatMap(([replay, pass]) =>
      replay && pass[0] ? checkPass(history, reader, pass[0].event.at, pass) : [],
    ),
  ];
  // Two passes may find the same record. It counts once, and as unexcused if either found it so.
  return [...Map.groupBy(harms, ({ record }) => record.id).values()].flatMap(
    (same) => same.find(({ excuse }) => excuse === undefined) ?? same.slice(0, 1),
  );
}

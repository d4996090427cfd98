/** A record is handled again only after a crash, a rebalance, or a replay that someone asked for. */
import { excuseRepeat } from './excuses.ts';
import type { ConsumerEvent, Handling, Harm, History, Reader } from './history.ts';
import { replayOf } from './replays.ts';

/** A crash or a rebalance explains a repeat only within one group, and only if the record had not been committed. */
function wasInterrupted(commitsAndRebalances: ConsumerEvent[], first: Handling, again: Handling): boolean {
  const { record } = first;
  const between = commitsAndRebalances.filter(
    ({ at, pid }) => pid === first.event.pid && at >= first.event.at && at <= again.event.at,
  );
  const committed = between.some(
    (event) =>
      event.kind === 'committed' &&
      event.topic === record.topic &&
      event.partition === record.partition &&
      event.offset > record.offset,
  );
  const reassigned = first.event.pid !== again.event.pid || between.some(({ kind }) => kind === 'revoked');
  return first.event.group === again.event.group && reassigned && !committed;
}

export function findRepeats(history: History, reader: Reader, handlings: Handling[]): Harm[] {
  const commitsAndRebalances = history.events.filter(({ kind }) => kind !== 'handled');
  const harms: Harm[] = [];
  for (const times of Map.groupBy(handlings, ({ record }) => record.id).values()) {
    for (const [index, again] of times.entries()) {
      const previous = times[index - 1];
      if (!previous) continue;
      const replay = replayOf(history, again);
      const asked = replay && !times.slice(0, index).some((earlier) => replayOf(history, earlier) === replay);
      if (asked || wasInterrupted(commitsAndRebalances, previous, again)) continue;
      const { record } = again;
      const by = ({ event }: Handling) => `pid ${event.pid} of group ${event.group}`;
      const detail = `it was handled by ${by(previous)}, and again by ${by(again)}`;
      harms.push({
        kind: 'repeated',
        reader: reader.id,
        record,
        detail,
        excuse: excuseRepeat(history, reader, record),
      });
    }
  }
  return harms;
}

import { sameTopic, type Handling, type History, type Replay } from './history.ts';

/** The latest requested replay that a handling belongs to, if there is one. */
export function replayOf({ replays }: History, { record, event }: Handling): Replay | undefined {
  return replays.findLast(
    ({ at, group, sentSince = 0, from, before }) =>
      group === event.group &&
      at <= event.at &&
      record.at >= sentSince &&
      (!before || record.offset < (before[record.partition] ?? 0)) &&
      (!from || (sameTopic(from, record) && record.offset >= (from.offsets[record.partition] ?? 0))),
  );
}

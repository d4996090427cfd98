/** Limits how often a message is logged. In an outage every waiting key fails, and each attempt would be a line. */
import { LEVELS, type Log } from '../client/log.ts';

const LINES_PER_SECOND = 10;

/** The first line after a gap says in `omitted` how many were left out. */
export function limitedLog(log: Log): Log {
  const counts = new Map<string, number>();
  let omitted = 0;
  setInterval(() => counts.clear(), 1000).unref();
  const writerFor =
    (level: keyof Log): Log['info'] =>
    (message, fields) => {
      const count = (counts.get(message) ?? 0) + 1;
      counts.set(message, count);
      if (count > LINES_PER_SECOND) {
        omitted++;
        return;
      }
      log[level](message, omitted > 0 ? { ...fields, omitted } : fields);
      omitted = 0;
    };
  return Object.fromEntries(LEVELS.map((level) => [level, writerFor(level)])) as Log;
}

import { inspect } from 'node:util';

/** An error's fields are not enumerable, so JSON would drop them. */
const withErrors = (_name: string, value: unknown) => (value instanceof Error ? (value.stack ?? String(value)) : value);

const writerFor =
  (level: keyof Log): Log['info'] =>
  (message, { error, ...fields } = {}) => {
    // A handler may throw anything, even a value that JSON cannot hold.
    const cause = error === undefined || error instanceof Error ? error : inspect(error, { depth: 2 });
    const line = { timestamp: new Date().toISOString(), level, message, ...fields, error: cause };
    process.stderr.write(`${JSON.stringify(line, withErrors)}\n`);
  };

/** One line of JSON for each entry, on standard error. */
export const jsonLog: Log = { info: writerFor('info'), warn: writerFor('warn'), error: writerFor('error') };

export type Log = Record<(typeof LEVELS)[number], (message: string, fields?: Record<string, unknown>) => void>;

export const LEVELS = ['info', 'warn', 'error'] as const;

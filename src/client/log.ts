/** The logger interface that an application may implement, and the default logger, which writes JSON. */
import { inspect } from 'node:util';

/** An error's fields are not enumerable, so JSON would drop them. */
const serializeErrors = (_name: string, value: unknown) =>
  value instanceof Error ? (value.stack ?? String(value)) : value;

const writerFor =
  (level: keyof Log): Log['info'] =>
  (message, { error, ...fields } = {}) => {
    // A handler may throw anything, even a value that JSON cannot represent.
    const cause = error === undefined || error instanceof Error ? error : inspect(error, { depth: 2 });
    const line = { timestamp: new Date().toISOString(), level, message, ...fields, error: cause };
    process.stderr.write(`${JSON.stringify(line, serializeErrors)}\n`);
  };

/** Writes each entry as one line of JSON to standard error. */
export const jsonLog: Log = { info: writerFor('info'), warn: writerFor('warn'), error: writerFor('error') };

export type Log = Record<(typeof LEVELS)[number], (message: string, fields?: Record<string, unknown>) => void>;

export const LEVELS = ['info', 'warn', 'error'] as const;

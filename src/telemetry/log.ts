import type { Writable } from 'node:stream';
import winston from 'winston';

export const logLevels = ['debug', 'info', 'warn', 'error'] as const;
export type LogLevel = (typeof logLevels)[number];

export type Fields = Record<string, unknown>;

export interface Logger {
  debug(message: string, fields?: Fields): void;
  info(message: string, fields?: Fields): void;
  warn(message: string, fields?: Fields): void;
  error(message: string, fields?: Fields): void;
  /** A logger that adds these fields to every line. */
  child(fields: Fields): Logger;
}

/**
 * Writes one JSON object a line. No field can replace `timestamp`, `level` or `message`.
 * An Error among the fields is written as its message, since its properties may hold credentials.
 */
export function createLogger(level: LogLevel, stream: Writable = process.stdout): Logger {
  const sink = winston.createLogger({
    level,
    format: winston.format.json({ deterministic: false }),
    // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- winston types this class as an interface
    transports: [new winston.transports.Stream({ stream, eol: '\n' })],
  });
  return withFields(sink, {});
}

function withFields(sink: winston.Logger, inherited: Fields): Logger {
  const at = (level: LogLevel) => (message: string, fields?: Fields) => {
    if (!sink.isLevelEnabled(level)) return;
    const head = { timestamp: new Date().toISOString(), level, message };
    const rest = Object.entries({ ...inherited, ...fields })
      .filter(([name]) => !Object.hasOwn(head, name))
      .map(([name, value]) => [name, value instanceof Error ? describe(value) : value] as const);
    sink.log({ ...head, ...Object.fromEntries(rest) });
  };
  return {
    debug: at('debug'),
    info: at('info'),
    warn: at('warn'),
    error: at('error'),
    child: (fields) => withFields(sink, { ...inherited, ...fields }),
  };
}

/** A failed connection to a name with several addresses is an AggregateError with no message of its own. */
function describe(error: Error): string {
  if (error.message !== '') return error.message;
  return error instanceof AggregateError ? error.errors.map(String).join('; ') : error.name;
}

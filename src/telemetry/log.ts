/** The operator's structured logger, which writes one JSON object on each line. */
import type { Writable } from 'node:stream';
import winston from 'winston';

export const logLevels = ['debug', 'info', 'warn', 'error'] as const;
export type LogLevel = (typeof logLevels)[number];

export type LogFields = Record<string, unknown>;

export interface Logger {
  debug(message: string, fields?: LogFields): void;
  info(message: string, fields?: LogFields): void;
  warn(message: string, fields?: LogFields): void;
  error(message: string, fields?: LogFields): void;
  /** Returns a logger that adds these fields to every line. */
  child(fields: LogFields): Logger;
}

/**
 * No field can overwrite `timestamp`, `level` or `message`.
 * An Error among the fields is written as its message, since its properties may contain credentials.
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

function withFields(sink: winston.Logger, inherited: LogFields): Logger {
  const methodFor = (level: LogLevel) => (message: string, fields?: LogFields) => {
    if (!sink.isLevelEnabled(level)) return;
    const standardFields = { timestamp: new Date().toISOString(), level, message };
    const otherFields = Object.entries({ ...inherited, ...fields })
      .filter(([name]) => !Object.hasOwn(standardFields, name))
      .map(([name, value]) => [name, value instanceof Error ? messageOf(value) : value] as const);
    sink.log({ ...standardFields, ...Object.fromEntries(otherFields) });
  };
  return {
    debug: methodFor('debug'),
    info: methodFor('info'),
    warn: methodFor('warn'),
    error: methodFor('error'),
    child: (fields) => withFields(sink, { ...inherited, ...fields }),
  };
}

/** A failed connection to a host name with several addresses gives an AggregateError with no message of its own. */
function messageOf(error: Error): string {
  if (error.message !== '') return error.message;
  return error instanceof AggregateError ? error.errors.map(String).join('; ') : error.name;
}

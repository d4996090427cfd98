/** One call of the handler, and what follows if it fails. */
import type { Addressed } from '../producer/parcel.ts';
import type { Outlet } from './outlet.ts';
import type { Job } from './partition.ts';
import type { ConsumedRecord, Handler } from './record.ts';
import type { Settings } from './settings.ts';

export interface Handling {
  handler: Handler;
  outlet: Outlet;
  settings: Settings;
  signal: AbortSignal;
}

const MOST_ERROR_CHARACTERS = 1000;

function deadLetterOf({ topic, partition, offset, key, value, headers }: ConsumedRecord, to: string, error: unknown) {
  const origin = { 'dead-letter-topic': topic, 'dead-letter-partition': partition, 'dead-letter-offset': offset };
  const why = { 'dead-letter-error': String(error).slice(0, MOST_ERROR_CHARACTERS) };
  return { topic: to, key, value, ordering: 'None' as const, headers: { ...headers, ...origin, ...why } };
}

/** Resolves to `undefined` if the record is not finished. */
export async function attempt(
  job: Job,
  { handler, outlet, settings, signal }: Handling,
): Promise<{ outputs: Addressed[] | undefined } | undefined> {
  const { record } = job;
  try {
    // A copy, so that a handler which changes the record spoils neither its retry nor its commit.
    return { outputs: outlet.accept(await handler({ ...record }, { signal, attempt: ++job.attempts })) };
  } catch (error) {
    if (signal.aborted) return undefined;
    const { log, deadLetter } = settings;
    const about = { topic: record.topic, partition: record.partition, offset: record.offset, attempt: job.attempts };
    if (!deadLetter || job.attempts < deadLetter.afterAttempts) {
      log.warn('a record failed, and will be tried again', { ...about, error });
      return undefined;
    }
    try {
      const outputs = await outlet.deadLetter(deadLetterOf(record, deadLetter.topic, error));
      log.error(`a record failed, and goes to topic "${deadLetter.topic}"`, { ...about, error });
      return { outputs };
    } catch (refusal) {
      log.error('a record failed, and cannot be written to the dead-letter topic', { ...about, error: refusal });
      return undefined;
    }
  }
}

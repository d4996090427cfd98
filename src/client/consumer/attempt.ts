/** One call of the handler, and what follows if it fails. */
import type { Log } from '../log.ts';
import type { Metrics } from '../metrics.ts';
import { isPermanent } from '../permanent.ts';
import type { Addressed } from '../producer/parcel.ts';
import type { Outlet } from './outlet.ts';
import type { Job } from './partition.ts';
import type { AroundHandler, ConsumedRecord, Handler } from './record.ts';
import type { Settings } from './settings.ts';

export interface Handling {
  handler: Handler;
  outlet: Outlet;
  settings: Settings;
  signal: AbortSignal;
  metrics: Metrics | undefined;
}

const MOST_ERROR_CHARACTERS = 1000;

function deadLetterOf({ topic, partition, offset, key, value, headers }: ConsumedRecord, to: string, error: unknown) {
  const origin = { 'dead-letter-topic': topic, 'dead-letter-partition': partition, 'dead-letter-offset': offset };
  const why = { 'dead-letter-error': String(error).slice(0, MOST_ERROR_CHARACTERS) };
  return { topic: to, key, value, ordering: 'None' as const, headers: { ...headers, ...origin, ...why } };
}

type Result = { outputs: Addressed[] | undefined } | undefined;

/**
 * An outage fails every record, and moving them all aside would reorder them. So a record is given up only if the handler
 * calls its failure permanent, or the application has set a number of attempts.
 */
async function afterFailure(
  { record, attempts }: Job,
  error: unknown,
  { outlet, settings }: Handling,
): Promise<Result> {
  const { log, deadLetter } = settings;
  const about = { topic: record.topic, partition: record.partition, offset: record.offset, attempt: attempts, error };
  if (!deadLetter && isPermanent(error)) {
    log.error('a record can never be handled, and holds back its key: set options.deadLetter to move it aside', about);
    return undefined;
  }
  if (!deadLetter || !(isPermanent(error) || attempts >= (deadLetter.afterAttempts ?? Infinity))) {
    log.warn('a record failed, and will be tried again', about);
    return undefined;
  }
  try {
    const outputs = await outlet.deadLetter(deadLetterOf(record, deadLetter.topic, error));
    log.error(`a record failed, and goes to topic "${deadLetter.topic}"`, about);
    return { outputs };
  } catch (refusal) {
    log.error('a record failed, and cannot be written to the dead-letter topic', { ...about, error: refusal });
    return undefined;
  }
}

/** Resolves to `undefined` if the record is not finished. */
export async function attempt(job: Job, handling: Handling): Promise<Result> {
  const { handler, outlet, signal, metrics } = handling;
  const ended = metrics?.startAttempt(job.record.topic);
  try {
    // A copy, so that a handler which changes the record spoils neither its retry nor its commit.
    const outputs = outlet.accept(await handler({ ...job.record }, { signal, attempt: ++job.attempts }));
    ended?.('finished');
    return { outputs };
  } catch (error) {
    const result = signal.aborted ? undefined : await afterFailure(job, error, handling);
    const unfinished = signal.aborted ? 'aborted' : 'retried';
    ended?.(result ? 'dead_lettered' : unfinished);
    return result;
  }
}

/** The hook's own result is ignored, so that one which forgets to return, or swallows an error, loses no record. */
export function wrapped(handler: Handler, hook: AroundHandler, log: Log): Handler {
  return async (record, context) => {
    const calls: Promise<unknown>[] = [];
    const next = () => {
      const call = calls[0] ?? Promise.resolve().then(() => handler(record, context));
      // It is awaited below, whether or not the hook does.
      call.catch(() => undefined);
      calls.push(call);
      return call;
    };
    try {
      await hook(record, next, context);
    } catch (error) {
      if (calls.length === 0) throw error;
      // If the handler has failed, its own error is thrown here.
      await calls[0];
      log.warn('options.aroundHandler failed after the handler had finished', { error });
    }
    if (calls.length === 0) throw new TypeError('options.aroundHandler did not run the handler: call next()');
    return calls[0];
  };
}

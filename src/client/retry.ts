/** Retries calls to Kafka through broker outages and leader elections. */
import pRetry from 'p-retry';
import { isKind } from '../net/retry.ts';

/** The backoff starts short, because an election is often over within milliseconds. */
const MIN_BACKOFF_MS = 20;
const MAX_BACKOFF_MS = 500;

export const isRetriable = (error: unknown) => isKind(error, 'Unreachable') || isKind(error, 'Unavailable');

/** Repeats the attempt after each retriable error, until the signal aborts or `forMs` has passed. */
export function retry<T>(attempt: () => Promise<T>, until: { signal?: AbortSignal; forMs?: number }): Promise<T> {
  return pRetry(attempt, {
    retries: Infinity,
    minTimeout: MIN_BACKOFF_MS,
    maxTimeout: MAX_BACKOFF_MS,
    signal: until.signal,
    maxRetryTime: Math.max(0, until.forMs ?? Infinity),
    shouldRetry: ({ error }) => isRetriable(error),
  });
}

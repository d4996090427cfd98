/** How long a call waits, and for what. */
import pRetry from 'p-retry';
import { BrokerError } from '../model/broker-error.ts';

/** What `promise` gives, or `undefined` if that takes longer than `ms`. It leaves no timer behind. */
export function withinTimeout<T>(ms: number, promise: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, ms, undefined);
    promise.finally(() => clearTimeout(timer)).then(resolve, reject);
  });
}

export const isKind = (error: unknown, kind: BrokerError['kind']): error is BrokerError =>
  error instanceof BrokerError && error.kind === kind;

/** Rides out a passing state. The delays have no jitter, so that calls which failed together share requests again. */
export function retryWhileUnavailable<T>(forMs: number, attempt: () => Promise<T>): Promise<T> {
  return pRetry(attempt, {
    retries: Infinity,
    minTimeout: 25,
    maxTimeout: 400,
    maxRetryTime: forMs,
    shouldRetry: ({ error }) => isKind(error, 'Unavailable'),
  });
}

/** Brokers learn of a change a moment after it is made. This waits for that, but never fails: the change is made. */
export async function waitUntilVisible(shown: () => Promise<boolean>): Promise<void> {
  await retryWhileUnavailable(1500, async () => {
    if (!(await shown())) throw new BrokerError('Unavailable', 'the change does not show yet');
  }).catch(() => undefined);
}

import pRetry from 'p-retry';

export interface WaitOptions {
  /** Default: 30 s. */
  timeoutMs?: number;
  /** Ends the wait early, with the signal's reason. */
  signal?: AbortSignal;
}

type Falsy = false | 0 | '' | null | undefined;

/** Runs `attempt` until it does not throw. When time is up, throws what it threw last. */
export async function eventually<T>(attempt: () => T | Promise<T>, options: WaitOptions = {}): Promise<T> {
  const { timeoutMs = 30_000, signal } = options;
  // p-retry gives up at once on a TypeError, which is what reading a field that is not there yet throws.
  const retriable = async () => {
    try {
      return await attempt();
    } catch (cause) {
      throw new FailedAttempt('the attempt failed', { cause });
    }
  };
  const pace = { retries: Infinity, minTimeout: 20, maxTimeout: 200, factor: 1.5 };
  return pRetry(retriable, { ...pace, maxRetryTime: timeoutMs, signal }).catch((error: unknown) => {
    throw error instanceof FailedAttempt ? error.cause : error;
  });
}

/** Gives the first truthy value of `probe`. A probe that throws counts as "not yet". */
export async function waitFor<T>(
  description: string,
  probe: () => T | Falsy | Promise<T | Falsy>,
  options: WaitOptions = {},
): Promise<T> {
  const notYet = new Error('not yet');
  try {
    return await eventually(async () => {
      const value = await probe();
      if (!value) throw notYet;
      return value;
    }, options);
  } catch (cause) {
    options.signal?.throwIfAborted();
    const detail = cause === notYet ? '' : `: ${String(cause)}`;
    throw new Error(`timed out waiting for ${description}${detail}`, { cause });
  }
}

class FailedAttempt extends Error {}

/** For what takes pods, rebalances or a scaler's patience, on a busy machine. */
export const PATIENT = { timeoutMs: 150_000 };

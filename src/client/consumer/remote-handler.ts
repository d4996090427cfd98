/**
 * What a consumer needs to know of a handler that passes its records to another process, as the dispatcher's does. Such
 * work cannot be aborted, and it may go on after its attempt has failed.
 */
import type { FailureCause } from '../../api/delivery-failure.ts';
import type { Handler } from './record.ts';

/** Says how many handlers may run at once. */
export interface ConcurrencySource {
  readonly value: number;
  /** The consumer sets this, and it is called when more handlers may run. */
  onRaise: () => void;
}

export interface RemoteHandler {
  handle: Handler;
  concurrency: ConcurrencySource;
  /** No other member can get a partition until this long after one of its records was started. */
  attemptMs: number;
  /** The longest that the work on a record is waited for, once its attempt has begun. */
  outstandingMs: number;
  /** Resolves when no work of a failed attempt goes on. */
  settled(): Promise<unknown>;
}

/** A failed attempt whose cause is published in the group's commits, and that may say when to try again. */
export class RemoteFailure extends Error {
  override readonly name = 'RemoteFailure';
  override readonly cause: FailureCause;
  readonly permanent: boolean;
  readonly retryAfterMs: number;

  constructor(message: string, cause: FailureCause, { permanent = false, retryAfterMs = 0 } = {}) {
    super(message);
    // The fault is not in this process, so a stack would only lengthen the log.
    this.stack = message;
    this.cause = cause;
    this.permanent = permanent;
    this.retryAfterMs = retryAfterMs;
  }
}

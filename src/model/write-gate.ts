/** Ensures that a replica of the operator writes only while it is the leader. */
import { setTimeout as sleep } from 'node:timers/promises';

export class NotLeaderError extends Error {
  constructor() {
    super('this replica does not hold the Lease, so it writes nothing');
  }
}

/** How often leadership is checked again while a write waits for its answer. */
const LEADERSHIP_CHECK_INTERVAL_MS = 250;
/** A write that got no answer is assumed to be able to take effect for this long afterwards. */
const MAX_LATE_WRITE_MS = 5000;

/** Every write to Kubernetes or a broker passes here as it is sent, retries included. */
export class WriteGate {
  readonly #mayWrite: () => boolean;
  readonly #inFlight = new Set<Promise<unknown>>();
  #lastFailureAt = -Infinity;
  #closed = false;

  constructor(mayWrite = () => true) {
    this.#mayWrite = mayWrite;
  }

  /**
   * Calls `send` if writes are allowed at this instant, and otherwise rejects with `NotLeaderError`. If leadership is
   * lost before the answer arrives, it calls `abort`, so that a stalled connection cannot deliver the write later.
   */
  pass<T>(send: () => Promise<T>, abort: () => void): Promise<T> {
    if (this.#closed || !this.#mayWrite()) return Promise.reject(new NotLeaderError());
    const write = send();
    const timer = setInterval(() => {
      if (!this.#mayWrite()) abort();
    }, LEADERSHIP_CHECK_INTERVAL_MS);
    const ended: Promise<unknown> = write
      .catch(() => {
        this.#lastFailureAt = performance.now();
      })
      .finally(() => {
        clearInterval(timer);
        this.#inFlight.delete(ended);
      });
    this.#inFlight.add(ended);
    return write;
  }

  /** Refuses all further writes, and resolves once no earlier write can still take effect. */
  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all(this.#inFlight);
    await sleep(Math.max(0, this.#lastFailureAt + MAX_LATE_WRITE_MS - performance.now()));
  }
}

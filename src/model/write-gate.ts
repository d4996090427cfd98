import { setTimeout as sleep } from 'node:timers/promises';

export class NotLeaderError extends Error {
  constructor() {
    super('this replica does not hold the Lease, so it writes nothing');
  }
}

const CHECK_EVERY_MS = 250;
/** How long a write that got no answer is taken to be able to land. */
const LANDS_WITHIN_MS = 5000;

/** Every write to Kubernetes or a broker passes here as it is sent, retries included. */
export class WriteGate {
  readonly #mayWrite: () => boolean;
  readonly #underWay = new Set<Promise<unknown>>();
  #unansweredAt = -Infinity;
  #shut = false;

  constructor(mayWrite = () => true) {
    this.#mayWrite = mayWrite;
  }

  /**
   * Rejects with `NotLeading` without calling `send`, unless writes are allowed at this instant. If they stop being
   * allowed before its answer, `cut` is called, so that a stalled connection does not deliver it later.
   */
  pass<T>(send: () => Promise<T>, cut: () => void): Promise<T> {
    if (this.#shut || !this.#mayWrite()) return Promise.reject(new NotLeaderError());
    const write = send();
    const timer = setInterval(() => this.#mayWrite() || cut(), CHECK_EVERY_MS);
    const ended: Promise<unknown> = write
      .catch(() => (this.#unansweredAt = performance.now()))
      .finally(() => {
        clearInterval(timer);
        this.#underWay.delete(ended);
      });
    this.#underWay.add(ended);
    return write;
  }

  /** Lets no more writes pass. Resolves once none can still land. */
  async shut(): Promise<void> {
    this.#shut = true;
    await Promise.all(this.#underWay);
    await sleep(Math.max(0, this.#unansweredAt + LANDS_WITHIN_MS - performance.now()));
  }
}

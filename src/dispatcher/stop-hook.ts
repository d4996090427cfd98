/**
 * Answers the application's preStop hook. Kubernetes stops a pod's containers together, and the hook delays the
 * application's SIGTERM until its last deliveries have ended. A request for it changes nothing, so anyone may send one.
 */
import { withinTimeout } from '../net/retry.ts';

/** The kubelet begins to stop the two containers at about the same time, and either may be first. */
const SKEW_MS = 1000;

export class StopHook {
  readonly #signalled: Promise<unknown>;
  readonly #drained = Promise.withResolvers<undefined>();
  readonly #asked = Promise.withResolvers<undefined>();

  constructor(signalled: Promise<unknown>) {
    this.#signalled = signalled;
  }

  /** The hook also runs when only the application is restarted, for a failed probe. It is then answered soon. */
  async answer(): Promise<void> {
    const isStopping = await withinTimeout(
      SKEW_MS,
      this.#signalled.then(() => true),
    );
    if (!isStopping) return;
    this.#asked.resolve(undefined);
    await this.#drained.promise;
  }

  /** Lets the hook be answered. It waits a moment for one that has yet to arrive, since a failed hook causes an event. */
  async release(): Promise<void> {
    this.#drained.resolve(undefined);
    await withinTimeout(SKEW_MS, this.#asked.promise);
    await new Promise(setImmediate);
  }
}

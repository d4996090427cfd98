/**
 * Starts and controls the heartbeat thread. As in Java's client, a second thread keeps the group session alive. That
 * thread sends heartbeats only while the main event loop is blocked.
 */
import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { MemberIdentity } from '../membership.ts';
import type { ConsumerSettings } from '../settings.ts';
import { monotonicMs, SharedTimes } from './shared-times.ts';
import type { WorkerData } from './worker.ts';

/** How often the main thread shows that it is not blocked. It is well below the worker's `BLOCKED_AFTER_MS`. */
const TICK_MS = 250;

export class HeartbeatThread {
  readonly #times = new SharedTimes();
  readonly #timer = setInterval(() => this.#tick(), TICK_MS).unref();
  readonly #worker: Worker | undefined;

  constructor({ bootstrapServers, tls, sasl, clientId, pod, rebalanceTimeoutMs, log }: ConsumerSettings) {
    this.#tick();
    const workerData: WorkerData = {
      times: this.#times.buffer,
      maxBlockMs: rebalanceTimeoutMs,
      options: { bootstrapServers, tls, sasl, clientId },
      pod: { variables: { ...pod.variables }, settings: pod.settings, credentials: pod.credentials },
    };
    // A bundler may leave the thread's file out.
    const warn = (error: unknown) =>
      log.warn('there is no heartbeat thread, so handlers must not block for a whole session', { error });
    try {
      const file = new URL(`worker${extname(import.meta.url)}`, import.meta.url);
      this.#worker = new Worker(file, { workerData, execArgv: [] }).on('error', warn);
      this.#worker.unref();
    } catch (error) {
      warn(error);
    }
  }

  /**
   * The time since the heartbeat thread's last successful heartbeat. The wall clock is checked too, because the
   * monotonic clock stops while a machine is suspended.
   */
  get silentMs(): number {
    return Math.max(
      monotonicMs() - this.#times.get('lastContactAt'),
      Date.now() - this.#times.get('lastContactWallClock'),
    );
  }

  /** Tells the thread for which member to send heartbeats. With `undefined`, the thread sends none. */
  setIdentity(identity: MemberIdentity | undefined): void {
    this.#worker?.postMessage(identity);
  }

  stop(): void {
    clearInterval(this.#timer);
    void this.#worker?.terminate();
  }

  #tick(): void {
    this.#times.set('tickedAt', monotonicMs());
  }
}

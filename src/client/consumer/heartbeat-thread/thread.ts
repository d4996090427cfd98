/** Like Java's client, it keeps the session alive from another thread. That one sends only while the event loop is blocked. */
import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Identity } from '../membership.ts';
import type { Settings } from '../settings.ts';
import { monotonicMs, SharedTimes } from './shared-times.ts';
import type { WorkerData } from './worker.ts';

const TICK_MS = 250;

export class HeartbeatThread {
  readonly #times = new SharedTimes();
  readonly #timer = setInterval(() => this.#tick(), TICK_MS).unref();
  readonly #worker: Worker | undefined;

  constructor({ bootstrapServers, tls, sasl, clientId, pod, rebalanceTimeoutMs, log }: Settings) {
    this.#tick();
    const workerData: WorkerData = {
      times: this.#times.buffer,
      longestBlockMs: rebalanceTimeoutMs,
      choices: { bootstrapServers, tls, sasl, clientId },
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

  /** For how long the broker has not answered this thread. The monotonic clock stops while a machine is suspended. */
  get silentMs(): number {
    return Math.max(monotonicMs() - this.#times.get('heardAt'), Date.now() - this.#times.get('heardOn'));
  }

  /** With `undefined`, it sends nothing. */
  standFor(identity: Identity | undefined): void {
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

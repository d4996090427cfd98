/**
 * Runs a consumer for as long as the application listens. Otherwise the pod stays out of the group, so that its
 * partitions go to pods that work.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { DISPATCHER_EXIT_SECONDS } from '../api/delivery.ts';
import { consumeRemotely } from '../client/consumer/consume.ts';
import type { Log } from '../client/log.ts';
import type { DispatcherMetrics } from '../telemetry/dispatcher-metrics.ts';
import { Application, listeningAddress, untilListening } from './application.ts';
import { crashMarker } from './crash-marker.ts';
import { HttpHandler } from './http-handler.ts';
import type { DispatcherSettings } from './settings.ts';

/** The kubelet restarts a container at once after its first crash, and that should cause no rebalance. */
const LEAVE_AFTER_REFUSED_MS = 10_000;
const RECHECK_EVERY_MS = 1000;
/** This is half the library's default, because the dispatcher's memory adds to that of every pod. */
const MAX_BUFFERED_BYTES = 16 * 2 ** 20;

export class Dispatcher {
  /** Whether the application listens, as far as is known. */
  isReady = false;
  readonly #settings: DispatcherSettings;
  readonly #metrics: DispatcherMetrics;
  readonly #log: Log;
  readonly #marker: ReturnType<typeof crashMarker>;

  constructor(settings: DispatcherSettings, metrics: DispatcherMetrics, log: Log) {
    this.#settings = settings;
    this.#metrics = metrics;
    this.#log = log;
    this.#marker = crashMarker(settings.OCG_SHARED_MEMORY_DIR, settings.OCG_POD_UID);
  }

  /** Resolves once `stopped` has aborted and the deliveries have drained. */
  async run(stopped: AbortSignal): Promise<void> {
    const { OCG_DELIVERY_PORT: port, OCG_DELIVERY_TIMEOUT_MS: timeoutMs } = this.#settings;
    if (this.#marker.exists()) {
      this.#log.warn(`waiting ${timeoutMs} ms, because the application may be working on requests from before a crash`);
      await sleep(timeoutMs, undefined, { signal: stopped }).catch(() => undefined);
    }
    while (!stopped.aborted) {
      this.#log.info(`waiting for the application to listen on port ${port} of localhost`);
      const address = await untilListening(port, stopped);
      if (address) await this.#deliverTo(address, stopped);
    }
  }

  async #deliverTo(address: string, stopped: AbortSignal): Promise<void> {
    const settings = this.#settings;
    const { OCG_DEAD_LETTER_TOPIC: deadLetterTopic, OCG_GRACE_SECONDS: graceSeconds } = settings;
    const application = new Application(address, settings.OCG_DELIVERY_PORT, settings.OCG_DELIVERY_PATH);
    const gone = new AbortController();
    let watching: Promise<void> | undefined;
    const handler = new HttpHandler(application, {
      eventType: settings.OCG_EVENT_TYPE,
      maxConcurrency: settings.OCG_ORDERING === 'Global' ? 1 : settings.OCG_DELIVERY_CONCURRENCY,
      timeoutMs: settings.OCG_DELIVERY_TIMEOUT_MS,
      onOutcome: (outcome) => {
        this.#metrics.recordRequest(outcome);
        if (outcome === 'refused') watching ??= this.#abortIfGone(address, gone).finally(() => (watching = undefined));
      },
    });
    this.#metrics.concurrencyLimit = () => handler.value;
    this.#marker.set();
    this.isReady = true;
    try {
      await consumeRemotely(handler, {
        log: this.#log,
        metrics: this.#metrics.registry,
        deadLetter: deadLetterTopic === undefined ? undefined : { topic: deadLetterTopic },
        maxBufferedBytes: MAX_BUFFERED_BYTES,
        drainTimeoutMs: Math.ceil(
          Math.max(1, 1000 * (graceSeconds - DISPATCHER_EXIT_SECONDS), (1000 * graceSeconds) / 2),
        ),
        handleSignals: false,
        signal: AbortSignal.any([stopped, gone.signal]),
      });
      // An application that has stopped listening may still be finishing its requests.
      while (handler.isBusy && !stopped.aborted) await sleep(RECHECK_EVERY_MS);
    } finally {
      this.isReady = false;
      if (!handler.isBusy) this.#marker.clear();
      await application.close();
    }
  }

  async #abortIfGone(address: string, gone: AbortController): Promise<void> {
    const deadline = performance.now() + LEAVE_AFTER_REFUSED_MS;
    while (performance.now() < deadline) {
      if ((await listeningAddress(this.#settings.OCG_DELIVERY_PORT)) === address) return;
      await sleep(RECHECK_EVERY_MS);
    }
    this.#log.warn('leaving the group, because the application no longer listens');
    gone.abort();
  }
}

/** Runs jobs with different keys concurrently, and jobs with the same key one after another. */
import { setImmediate } from 'node:timers/promises';
import Queue from 'yocto-queue';

/**
 * The workers yield to the event loop this often. Otherwise, handlers that never wait for I/O would keep heartbeats
 * from being sent.
 */
const YIELD_EVERY_MS = 10;

export interface ExecutorOptions<Job> {
  /** The limit may change at any time. Call `fill` after it has risen. */
  concurrency: { readonly value: number };
  retry: { initialDelayMs: number; maxDelayMs: number };
  /**
   * Resolves to whether the job is done. If it is not, it is retried after a backoff, and later jobs with its key wait.
   */
  run(job: Job): Promise<boolean>;
  /** How long a job that has failed must wait, if that may be longer than the backoff. */
  minDelayMs?(job: Job): number;
}

interface KeyQueue<Job> {
  key: string | undefined;
  jobs: Queue<Job>;
  failures: number;
}

export class KeyedExecutor<Job> {
  readonly #options: ExecutorOptions<Job>;
  readonly #queuesByKey = new Map<string, KeyQueue<Job>>();
  /** The queues whose first job can start now. */
  readonly #ready = new Queue<KeyQueue<Job>>();
  readonly #workers = new Set<Promise<void>>();
  readonly #retryTimers = new Set<NodeJS.Timeout>();
  #activeWorkers = 0;
  #stopped = false;
  #yielding: Promise<void> | undefined;
  #yieldAt = 0;

  constructor(options: ExecutorOptions<Job>) {
    this.#options = options;
  }

  /** A job without a key waits for no other job. */
  add(key: string | undefined, job: Job): void {
    const existing = key === undefined ? undefined : this.#queuesByKey.get(key);
    const queue = existing ?? { key, jobs: new Queue<Job>(), failures: 0 };
    queue.jobs.enqueue(job);
    if (existing) return;
    if (key !== undefined) this.#queuesByKey.set(key, queue);
    this.#markReady(queue);
  }

  /** Stops starting jobs, and resolves when the running jobs have ended. */
  async stop(): Promise<void> {
    this.#stopped = true;
    this.#retryTimers.forEach(clearTimeout);
    await Promise.all(this.#workers);
  }

  /** Starts as many jobs as the limit allows. */
  fill(): void {
    for (let ready = this.#ready.size; ready > 0; ready--) {
      if (!this.#addWorker()) break;
    }
  }

  #markReady(queue: KeyQueue<Job>): void {
    this.#ready.enqueue(queue);
    this.#addWorker();
  }

  #addWorker(): boolean {
    if (this.#activeWorkers >= this.#options.concurrency.value || this.#stopped) return false;
    this.#activeWorkers++;
    const worker: Promise<void> = this.#runWorker().finally(() => this.#workers.delete(worker));
    this.#workers.add(worker);
    return true;
  }

  async #runWorker(): Promise<void> {
    // This await keeps a handler from running inside the call that added its job.
    await Promise.resolve();
    for (;;) {
      while (performance.now() > this.#yieldAt) {
        this.#yielding ??= this.#yieldToEventLoop();
        await this.#yielding;
      }
      const mustExit = this.#stopped || this.#activeWorkers > this.#options.concurrency.value;
      const queue = mustExit ? undefined : this.#ready.dequeue();
      const job = queue?.jobs.peek();
      if (!queue || job === undefined) break;
      if (await this.#options.run(job)) this.#advance(queue);
      else this.#retryLater(queue, this.#options.minDelayMs?.(job) ?? 0);
    }
    this.#activeWorkers--;
  }

  async #yieldToEventLoop(): Promise<void> {
    await setImmediate();
    this.#yielding = undefined;
    this.#yieldAt = performance.now() + YIELD_EVERY_MS;
  }

  #advance(queue: KeyQueue<Job>): void {
    queue.jobs.dequeue();
    queue.failures = 0;
    if (queue.jobs.size > 0) this.#ready.enqueue(queue);
    else if (queue.key !== undefined) this.#queuesByKey.delete(queue.key);
  }

  #retryLater(queue: KeyQueue<Job>, minDelayMs: number): void {
    if (this.#stopped) return;
    const { initialDelayMs, maxDelayMs } = this.#options.retry;
    const backoffMs = Math.min(initialDelayMs * 2 ** queue.failures, maxDelayMs);
    queue.failures++;
    const timer = setTimeout(
      () => {
        if (this.#retryTimers.delete(timer)) this.#markReady(queue);
      },
      Math.max(backoffMs, minDelayMs),
    );
    this.#retryTimers.add(timer);
  }
}

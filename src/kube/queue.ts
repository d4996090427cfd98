import type { Metrics } from '../telemetry/metrics.ts';

export interface QueueOptions {
  concurrency: number;
  work: (key: string) => Promise<void>;
  /** Told of each failure. Must not throw. */
  onError: (key: string, error: unknown) => void;
  /** For the one queue that the loop's metrics speak of. */
  metrics?: Metrics;
}

const FIRST_RETRY_MS = 50;
const LONGEST_RETRY_MS = 10_000;
/** Node fires a longer timer at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/**
 * Runs `work` for each key, first come first served. After `add(key)`, a run of that key will begin;
 * many adds may share one run, and a key never runs twice at once. A key that fails is retried with back-off.
 */
export class WorkQueue {
  readonly #options: QueueOptions;
  readonly #waiting = new Set<string>();
  /** A Set's iterator sees later additions, and a new one would have to step over every deleted entry. */
  readonly #next = this.#waiting.values();
  readonly #running = new Map<string, Promise<void>>();
  readonly #addedWhileRunning = new Set<string>();
  readonly #delayed = new Map<string, { due: number; timer: NodeJS.Timeout }>();
  readonly #failures = new Map<string, number>();
  #state: 'new' | 'started' | 'stopped' = 'new';
  #waking = false;

  constructor(options: QueueOptions) {
    this.#options = options;
  }

  /** Does not wait out a back-off: what changed may be the cure. */
  add(key: string): void {
    if (this.#state === 'stopped' || this.#waiting.has(key) || this.#addedWhileRunning.has(key)) return;
    this.#options.metrics?.queued();
    (this.#running.has(key) ? this.#addedWhileRunning : this.#waiting).add(key);
    this.#wake();
  }

  /** Adds the key after a delay. A key has one such timer, and the earliest wins. */
  addAfter(key: string, ms: number): void {
    const due = performance.now() + ms;
    const present = this.#delayed.get(key);
    if (this.#state === 'stopped' || (present && present.due <= due)) return;
    clearTimeout(present?.timer);
    const fire = () => {
      this.#delayed.delete(key);
      this.add(key);
    };
    this.#delayed.set(key, { due, timer: setTimeout(fire, Math.min(Math.max(ms, 0), LONGEST_TIMER_MS)) });
  }

  /** Keys added earlier have waited for this. A queue that was stopped stays stopped. */
  start(): void {
    if (this.#state === 'new') this.#state = 'started';
    this.#wake();
  }

  /** Begins nothing more, and resolves when the work that is running has ended. */
  async stop(): Promise<void> {
    this.#state = 'stopped';
    for (const { timer } of this.#delayed.values()) clearTimeout(timer);
    this.#delayed.clear();
    await Promise.all(this.#running.values());
  }

  /** Work begins on a later turn of the event loop, so a burst of adds is one run, and a busy key cannot starve I/O. */
  #wake(): void {
    if (this.#waking) return;
    this.#waking = true;
    setImmediate(() => {
      this.#waking = false;
      this.#dispatch();
    });
  }

  #dispatch(): void {
    const { concurrency, metrics } = this.#options;
    while (this.#state === 'started' && this.#waiting.size > 0 && this.#running.size < concurrency) {
      const key = this.#next.next().value as string;
      this.#waiting.delete(key);
      // Deferred, so that the key counts as running before `work` can add it again.
      const run = Promise.resolve().then(() => this.#run(key));
      this.#running.set(key, run);
    }
    metrics?.queueDepth(this.#waiting.size);
  }

  async #run(key: string): Promise<void> {
    const { work, onError, metrics } = this.#options;
    const began = performance.now();
    let result: 'success' | 'error' = 'success';
    try {
      await work(key);
      this.#failures.delete(key);
    } catch (error) {
      result = 'error';
      this.#retry(key);
      onError(key, error);
    } finally {
      metrics?.reconciled(result, (performance.now() - began) / 1000);
      this.#running.delete(key);
      if (this.#addedWhileRunning.delete(key)) this.#waiting.add(key);
      this.#wake();
    }
  }

  #retry(key: string): void {
    const failures = this.#failures.get(key) ?? 0;
    this.#failures.set(key, failures + 1);
    this.#options.metrics?.retried();
    this.addAfter(key, Math.min(FIRST_RETRY_MS * 2 ** failures, LONGEST_RETRY_MS));
  }
}

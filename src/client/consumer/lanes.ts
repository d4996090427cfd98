/** Runs the jobs of different lanes side by side, and those of one lane in turn. */
import { setImmediate } from 'node:timers/promises';
import Queue from 'yocto-queue';

/** Handlers that never wait would otherwise keep heartbeats from being sent. */
const YIELD_EVERY_MS = 10;

export interface Work<Job> {
  /** It may change. After it has risen, call `fill`. */
  concurrency: { readonly value: number };
  retry: { initialDelayMs: number; maxDelayMs: number };
  /** Resolves to whether the job is done. If not, it is run again later, and its lane waits. */
  run(job: Job): Promise<boolean>;
}

interface Lane<Job> {
  name: string | undefined;
  jobs: Queue<Job>;
  failures: number;
}

export class Lanes<Job> {
  readonly #work: Work<Job>;
  readonly #byName = new Map<string, Lane<Job>>();
  readonly #ready = new Queue<Lane<Job>>();
  readonly #workers = new Set<Promise<void>>();
  readonly #retries = new Set<NodeJS.Timeout>();
  #busy = 0;
  #stopped = false;
  #turn: Promise<void> | undefined;
  #turnEndsAt = 0;

  constructor(work: Work<Job>) {
    this.#work = work;
  }

  /** A job without a lane waits for no other. */
  add(name: string | undefined, job: Job): void {
    const present = name === undefined ? undefined : this.#byName.get(name);
    const lane = present ?? { name, jobs: new Queue<Job>(), failures: 0 };
    lane.jobs.enqueue(job);
    if (present) return;
    if (name !== undefined) this.#byName.set(name, lane);
    this.#offer(lane);
  }

  /** Starts no more jobs. Resolves when those that run have ended. */
  async stop(): Promise<void> {
    this.#stopped = true;
    this.#retries.forEach(clearTimeout);
    await Promise.all(this.#workers);
  }

  /** Starts as many jobs as the limit allows. */
  fill(): void {
    for (let ready = this.#ready.size; ready > 0 && this.#addWorker();) ready--;
  }

  #offer(lane: Lane<Job>): void {
    this.#ready.enqueue(lane);
    this.#addWorker();
  }

  #addWorker(): boolean {
    if (this.#busy >= this.#work.concurrency.value || this.#stopped) return false;
    this.#busy++;
    const worker: Promise<void> = this.#serve().finally(() => this.#workers.delete(worker));
    this.#workers.add(worker);
    return true;
  }

  async #serve(): Promise<void> {
    // No handler runs inside the call that added its job.
    await Promise.resolve();
    for (;;) {
      while (performance.now() > this.#turnEndsAt) await (this.#turn ??= this.#nextTurn());
      const lane = this.#stopped || this.#busy > this.#work.concurrency.value ? undefined : this.#ready.dequeue();
      const job = lane?.jobs.peek();
      if (!lane || job === undefined) break;
      if (await this.#work.run(job)) this.#advance(lane);
      else this.#retryLater(lane);
    }
    this.#busy--;
  }

  async #nextTurn(): Promise<void> {
    await setImmediate();
    [this.#turn, this.#turnEndsAt] = [undefined, performance.now() + YIELD_EVERY_MS];
  }

  #advance(lane: Lane<Job>): void {
    lane.jobs.dequeue();
    lane.failures = 0;
    if (lane.jobs.size > 0) this.#ready.enqueue(lane);
    else if (lane.name !== undefined) this.#byName.delete(lane.name);
  }

  #retryLater(lane: Lane<Job>): void {
    if (this.#stopped) return;
    const { initialDelayMs, maxDelayMs } = this.#work.retry;
    const timer = setTimeout(
      () => this.#retries.delete(timer) && this.#offer(lane),
      Math.min(initialDelayMs * 2 ** lane.failures++, maxDelayMs),
    );
    this.#retries.add(timer);
  }
}

/** The time for which a member holds one assignment. */
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { withinTimeout } from '../../net/retry.ts';
import { persist } from '../connection.ts';
import { attempt, type Handling } from './attempt.ts';
import { Fetcher } from './fetcher.ts';
import { Lanes } from './lanes.ts';
import type { Member } from './member.ts';
import type { Position, Seat } from './membership.ts';
import { Restart } from './outlet.ts';
import { Partition, type Job } from './partition.ts';
import { Pulse } from './pulse.ts';
import { Reporter } from './reporter.ts';
import type { Settings } from './settings.ts';
import { UnpackBudget } from './unpack-budget.ts';

const LAST_COMMIT_WITHIN_MS = 3000;
const REVIEW_EVERY_MS = 1000;
/** Of `maxBufferedBytes`, and in addition to it. */
const UNPACKED_SHARE = 1 / 4;

/** Records that must keep their order share a lane. Those without a key keep that of their partition. */
function laneOf({ ordering }: Settings, { record: { topic, partition, key } }: Job): string | undefined {
  if (ordering === 'None') return undefined;
  return ordering === 'Global' ? '' : `${partition} ${topic} ${key?.toString('latin1') ?? ''}`;
}

export class Tenure {
  readonly #member: Member;
  readonly #handling: Handling;
  readonly #pulse: Pulse;
  readonly #lanes: Lanes<Job>;
  /** No more records start. Then: handlers are told to stop. Then: nothing more is sent. */
  readonly #closing = new AbortController();
  readonly #aborted = new AbortController();
  readonly #over = new AbortController();
  readonly #timers: NodeJS.Timeout[] = [];
  #partitions: Partition[] = [];
  #fetcher: Fetcher | undefined;
  #reporter: Reporter | undefined;
  #committing: Promise<void> | undefined;
  #progressed = false;
  #failure: { error: unknown } | undefined;

  constructor(member: Member, seat: Seat) {
    const { settings, membership, handler, concurrency, metrics } = member;
    setMaxListeners(0, this.#aborted.signal, this.#over.signal);
    this.#member = member;
    this.#handling = {
      settings,
      handler,
      metrics,
      outlet: member.makeOutlet(membership, this.#over.signal),
      signal: this.#aborted.signal,
    };
    this.#lanes = new Lanes({ concurrency, retry: settings.retry, run: (job) => this.#run(job) });
    concurrency.onRaise = () => this.#lanes.fill();
    const verdicts = {
      // The broker drops a member that has not joined again within the rebalance timeout.
      handOver: (why: string) => this.close(why, 0.9 * settings.rebalanceTimeoutMs),
      lose: (why: string) => this.#lose(why),
      fail: (error: unknown) => this.#fail(error),
    };
    this.#pulse = new Pulse(member, seat, verdicts, this.#over.signal);
  }

  /** Starts no more records, and gives those that run this long to finish. */
  close(why: string, withinMs: number): void {
    if (!this.#closing.signal.aborted) this.#member.settings.log.info(`giving up its partitions: ${why}`);
    else if (why === this.#closing.signal.reason) return;
    this.#closing.abort(why);
    void this.#lanes.stop();
    if (!this.#over.signal.aborted) this.#timers.push(setTimeout(() => this.#aborted.abort(new Error(why)), withinMs));
  }

  /** Resolves once the last handler has ended, which may be after the assignment has. */
  idle(): Promise<void> {
    return this.#lanes.stop();
  }

  /** Resolves when the assignment has ended. */
  async serve({ places }: Seat, earlier: Promise<unknown>): Promise<void> {
    const { settings, membership } = this.#member;
    const [closing, aborted] = [this.#closing.signal, this.#aborted.signal];
    try {
      await this.#awaitEarlier(earlier);
      await Promise.race([this.#handling.outlet.open(), whenAborted(closing)]);
      const positions = places.length > 0 ? await persist(() => membership.committed(places), { signal: closing }) : [];
      settings.log.info(`reading ${places.map(({ topic, index }) => `${topic}[${index}]`).join(', ') || 'nothing'}`);
      this.#begin(positions);
    } catch (error) {
      if (!closing.aborted) this.#fail(error);
    }

    await whenAborted(closing);
    await Promise.race([this.idle(), whenAborted(aborted)]);
    this.#timers.push(setTimeout(() => this.#over.abort(), LAST_COMMIT_WITHIN_MS));
    this.#onProgress();
    await Promise.race([this.#committing, whenAborted(this.#over.signal)]);

    this.#lose('the assignment has ended');
    this.#timers.forEach(clearTimeout);
    this.#reporter?.end();
    this.#handling.outlet.close();
    if (this.#failure) throw this.#failure.error;
  }

  /** A handler that has ignored its signal may still be at work on a key. Only the end of the process stops one that hangs. */
  async #awaitEarlier(handlers: Promise<unknown>): Promise<void> {
    const { log, drainTimeoutMs } = this.#member.settings;
    const ended = Promise.race([handlers, whenAborted(this.#closing.signal)]).then(() => true);
    if (await withinTimeout(1000, ended)) return;
    log.warn('waiting for a handler that runs on after its partition was lost');
    if (!(await withinTimeout(drainTimeoutMs, ended)))
      throw new Error('a handler runs on long after its partition was lost: make it obey its signal');
  }

  #begin(positions: Position[]): void {
    const { settings, fetching, select } = this.#member;
    const share = {
      records: settings.maxBufferedRecords / positions.length,
      bytes: settings.maxBufferedBytes / positions.length,
    };
    const intake = {
      share,
      select,
      budget: new UnpackBudget(settings.maxBufferedBytes * UNPACKED_SHARE, this.#closing.signal),
      take: (job: Job) => this.#lanes.add(laneOf(settings, job), job),
      wake: (partition: Partition) => this.#resume(partition),
    };
    this.#partitions = positions.map((it) => new Partition(it, intake));
    this.#reporter = new Reporter(this.#member, this.#partitions);
    this.#timers.push(setInterval(() => this.#review(), REVIEW_EVERY_MS));
    this.#review();
    this.#fetcher = new Fetcher(fetching, this.#partitions, {
      partitionBytes: Math.ceil(Math.min(2 ** 20, Math.max(2 ** 14, share.bytes))),
      readCommitted: settings.readCommitted,
      signal: this.#closing.signal,
      onProgress: () => this.#onProgress(),
      onFatal: (error) => this.#closing.signal.aborted || this.#fail(error),
    });
    this.#fetcher.wake();
  }

  /** The spec may meanwhile have given someone the record at which a partition has stopped. */
  #review(): void {
    for (const partition of this.#partitions) if (partition.unclaimed) this.#resume(partition);
    this.#reporter?.report();
  }

  #resume(partition: Partition): void {
    this.#refill(partition);
    if (this.#progressed) this.#onProgress();
  }

  async #run(job: Job): Promise<boolean> {
    const result = this.#pulse.isAlive() ? await attempt(job, this.#handling) : undefined;
    if (!result || this.#aborted.signal.aborted) return false;
    job.partition.finish(job, result.outputs);
    this.#refill(job.partition);
    this.#onProgress();
    return true;
  }

  #refill(partition: Partition): void {
    try {
      if (partition.admit()) this.#progressed = true;
      if (partition.isHungry) this.#fetcher?.wake();
    } catch (error) {
      this.#fail(error);
    }
  }

  #onProgress(): void {
    this.#progressed = true;
    this.#committing ??= this.#commitAll();
  }

  async #commitAll(): Promise<void> {
    // What finishes in this tick joins the commit.
    await sleep(0);
    while (this.#progressed && !this.#over.signal.aborted) {
      this.#progressed = false;
      await this.#handling.outlet.commit(this.#partitions).catch((error: unknown) => {
        if (!(error instanceof Restart) && !this.#over.signal.aborted) this.#fail(error);
        this.#lose(error instanceof Restart ? `${error.message} (${String(error.cause)})` : 'a commit has failed');
      });
      // A transaction frees the room of the records that it has committed.
      for (const partition of this.#partitions) this.#refill(partition);
      if (this.#partitions.some(({ hasOutputs }) => hasOutputs)) this.#progressed = true;
      await sleep(this.#member.settings.commitGapMs, undefined, { signal: this.#closing.signal }).catch(
        () => undefined,
      );
    }
    this.#committing = undefined;
  }

  #lose(why: string): void {
    this.#over.abort();
    this.close(why, 0);
    this.#aborted.abort(new Error(why));
  }

  #fail(error: unknown): void {
    if (this.#over.signal.aborted) return;
    this.#failure ??= { error };
    this.close(String(error), 0);
  }
}

export const whenAborted = (signal: AbortSignal) =>
  new Promise<void>((resolve) =>
    signal.aborted ? resolve() : signal.addEventListener('abort', () => resolve(), { once: true }),
  );

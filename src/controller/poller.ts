/**
 * Notices changes to what cannot be watched: topics, groups, Secrets and the workloads that users own. It repeats the reads
 * on which each resource's last plan was based, and enqueues the resource when a result differs.
 */
import { digest } from '../plan/children/naming.ts';
import type { Logger } from '../telemetry/log.ts';
import type { OperatorMetrics } from '../telemetry/metrics.ts';
import { startTicker } from './ticker.ts';

const TICK_MS = 5000;
const FINGERPRINT_LENGTH = 16;

/** A read on which a plan was based, and which can be repeated. */
export interface PolledRead {
  everyTicks: number;
  /** The fingerprint of the result that the plan saw. */
  fingerprint: string;
  read(): Promise<unknown>;
}

interface PolledResource {
  key: string;
  reads: PolledRead[];
}

/** A digest is kept instead of the result itself, which would take far more memory. */
function fingerprintOf(value: unknown): string {
  const json = JSON.stringify(value, (_, part: unknown) => (part instanceof Map ? [...part] : part));
  return digest(json, FINGERPRINT_LENGTH);
}

/** Makes the read, and adds it to `reads` so that the poller can repeat it. */
export async function readAndRecord<T>(reads: PolledRead[], everyTicks: number, read: () => Promise<T>): Promise<T> {
  const value = await read();
  reads.push({ everyTicks, fingerprint: fingerprintOf(value), read });
  return value;
}

async function hasChanged(reads: PolledRead[], tick: number): Promise<boolean> {
  const due = reads.filter(({ everyTicks }) => tick % everyTicks === 0);
  const changes = await Promise.all(due.map(async (it) => fingerprintOf(await it.read()) !== it.fingerprint));
  return changes.includes(true);
}

export class Poller {
  readonly #resources = new Map<string, PolledResource>();
  readonly stop: () => void;

  constructor(enqueue: (key: string) => void, log: Logger, metrics: OperatorMetrics) {
    const countPoll = metrics.counter(
      'ocg_broker_polls_total',
      'Times that topics and groups were polled for changes.',
      [],
    );
    const poll = async ({ key, reads }: PolledResource, tick: number) => {
      if (await hasChanged(reads, tick)) enqueue(key);
    };
    this.stop = startTicker({
      everyMs: TICK_MS,
      items: () => {
        countPoll({});
        return this.#resources.values();
      },
      visit: (resources, tick) => resources.map((it) => ({ items: [it], done: poll(it, tick) })),
      log,
    });
  }

  /** Replaces the reads that are repeated for the resource. */
  watch(key: string, reads: PolledRead[]): void {
    this.#resources.set(key, { key, reads });
  }

  forget(key: string): void {
    this.#resources.delete(key);
  }
}

/**
 * Who waits for a read. A poll of a large fleet queues thousands of reads at once, so the reads of reconciles have their
 * own queue. Otherwise each pass of a reconcile would wait for a whole poll.
 */
export type ReadPurpose = 'Reconcile' | 'Poll';

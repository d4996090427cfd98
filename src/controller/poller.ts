import { digest } from '../plan/children/naming.ts';
import type { Logger } from '../telemetry/log.ts';
import type { Metrics } from '../telemetry/metrics.ts';
import { startRounds } from './rounds.ts';

const ROUND_MS = 5000;

/** A read that a plan was made on, which can be made again. */
export interface Probe {
  everyRounds: number;
  seen: string;
  read(): Promise<unknown>;
}

const fingerprint = (value: unknown) =>
  digest(
    JSON.stringify(value, (_, part: unknown) => (part instanceof Map ? [...part] : part)),
    16,
  );

/** Makes the read, and adds it to `probes`. */
export async function probing<T>(probes: Probe[], everyRounds: number, read: () => Promise<T>): Promise<T> {
  const value = await read();
  probes.push({ everyRounds, seen: fingerprint(value), read });
  return value;
}

/** Kafka has no watch and Secrets are not watched, so this polls, and tells of each resource whose reads now differ. */
export class Poller {
  readonly #watched = new Map<string, { key: string; probes: Probe[] }>();
  readonly stop: () => void;

  constructor(concern: (key: string) => void, log: Logger, metrics: Metrics) {
    const count = metrics.counter(
      'ocg_broker_polls_total',
      'Times that topics and groups were polled for changes.',
      [],
    );
    const due = () => {
      count({});
      return this.#watched.values();
    };
    const compare = async ({ key, probes }: { key: string; probes: Probe[] }, round: number) => {
      const differs = async (probe: Probe) => fingerprint(await probe.read()) !== probe.seen;
      const changes = await Promise.all(probes.filter(({ everyRounds }) => round % everyRounds === 0).map(differs));
      if (changes.includes(true)) concern(key);
    };
    this.stop = startRounds({
      everyMs: ROUND_MS,
      items: due,
      visit: (all, round) => all.map((it) => [[it], compare(it, round)]),
      log,
    });
  }

  watch(key: string, probes: Probe[]): void {
    this.#watched.set(key, { key, probes });
  }

  forget(key: string): void {
    this.#watched.delete(key);
  }
}

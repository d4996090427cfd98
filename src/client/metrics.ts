/** A consumer's metrics. prom-client is the application's own, and is loaded only if they are asked for. */
import type { Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { MetricsRegistry } from './options.ts';

export type Outcome = 'finished' | 'retried' | 'dead_lettered' | 'aborted';

export interface Metrics {
  /** Call what it gives when the attempt has ended. */
  startAttempt(topic: string): (outcome: Outcome) => void;
  /** `undefined` removes the series. */
  setLag(topic: string, partition: number, records: number | undefined): void;
}

const BUCKETS = [0.001, 0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 60];

export async function consumerMetrics(wanted: true | MetricsRegistry, group: string): Promise<Metrics> {
  const client = await import('prom-client').catch((cause: unknown) => {
    throw new TypeError('options.metrics needs prom-client: install it', { cause });
  });
  const registry = wanted === true ? client.register : (wanted as unknown as Registry);
  const described = (name: string, help: string, ...labels: string[]) => ({
    name: `ocg_client_${name}`,
    help,
    labelNames: ['group', 'topic', ...labels],
    registers: [registry],
  });
  /** The consumers of one process share their metrics. */
  const once = <T, Config extends { name: string }>(Metric: new (config: Config) => T, config: Config) =>
    (registry.getSingleMetric(config.name) as T | undefined) ?? new Metric(config);

  const time = { ...described('handler_seconds', 'How long an attempt took.', 'outcome'), buckets: BUCKETS };
  const seconds: Histogram = once(client.Histogram, time);
  const retries: Counter = once(
    client.Counter,
    described('retries_total', 'Attempts that failed and will be repeated.'),
  );
  const inFlight: Gauge = once(client.Gauge, described('records_in_flight', 'Records whose handler is running.'));
  const lag: Gauge = once(
    client.Gauge,
    described('lag_records', 'Offsets from the first unfinished record to the end.', 'partition'),
  );

  return {
    startAttempt(topic) {
      const labels = { group, topic };
      const stopTimer = seconds.startTimer(labels);
      inFlight.inc(labels);
      return (outcome) => {
        stopTimer({ outcome });
        inFlight.dec(labels);
        retries.inc(labels, Number(outcome === 'retried'));
      };
    },
    setLag(topic, partition, records) {
      if (records === undefined) lag.remove({ group, topic, partition });
      else lag.set({ group, topic, partition }, records);
    },
  };
}

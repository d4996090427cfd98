/**
 * A consumer's Prometheus metrics. The application supplies prom-client, which is loaded only if `options.metrics` is
 * set.
 */
import type { Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { MetricsRegistry } from './options.ts';

export type AttemptOutcome = 'finished' | 'retried' | 'dead_lettered' | 'aborted';

export interface ConsumerMetrics {
  /** Returns a function that must be called when the attempt has ended. */
  startAttempt(topic: string): (outcome: AttemptOutcome) => void;
  /** Passing `undefined` as `records` removes the series. */
  setLag(topic: string, partition: number, records: number | undefined): void;
}

const HANDLER_SECONDS_BUCKETS = [0.001, 0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 60];

export async function consumerMetrics(option: true | MetricsRegistry, group: string): Promise<ConsumerMetrics> {
  const client = await import('prom-client').catch((cause: unknown) => {
    throw new TypeError('options.metrics needs prom-client: install it', { cause });
  });
  const registry = option === true ? client.register : (option as unknown as Registry);
  const metricConfig = (name: string, help: string, ...labels: string[]) => ({
    name: `ocg_client_${name}`,
    help,
    labelNames: ['group', 'topic', ...labels],
    registers: [registry],
  });
  /** Returns the registered metric if there is one, because the consumers of one process share their metrics. */
  const getOrCreate = <T, Config extends { name: string }>(Metric: new (config: Config) => T, config: Config) =>
    (registry.getSingleMetric(config.name) as T | undefined) ?? new Metric(config);

  const secondsConfig = {
    ...metricConfig('handler_seconds', 'How long an attempt took.', 'outcome'),
    buckets: HANDLER_SECONDS_BUCKETS,
  };
  const seconds: Histogram = getOrCreate(client.Histogram, secondsConfig);
  const retries: Counter = getOrCreate(
    client.Counter,
    metricConfig('retries_total', 'Attempts that failed and will be repeated.'),
  );
  const inFlight: Gauge = getOrCreate(
    client.Gauge,
    metricConfig('records_in_flight', 'Records whose handler is running.'),
  );
  const lag: Gauge = getOrCreate(
    client.Gauge,
    metricConfig('lag_records', 'Offsets from the first unfinished record to the end.', 'partition'),
  );

  return {
    startAttempt(topic) {
      const labels = { group, topic };
      const stopTimer = seconds.startTimer(labels);
      inFlight.inc(labels);
      return (outcome) => {
        stopTimer({ outcome });
        inFlight.dec(labels);
        // Adding 0 creates the series, so that it exists before the first retry.
        retries.inc(labels, outcome === 'retried' ? 1 : 0);
      };
    },
    setLag(topic, partition, records) {
      if (records === undefined) lag.remove({ group, topic, partition });
      else lag.set({ group, topic, partition }, records);
    },
  };
}

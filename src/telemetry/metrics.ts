/** The operator's Prometheus registry, with the standard metrics of a controller and of a Node process. */
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';

export type MetricLabels<Name extends string> = Record<Name, string | number>;

export interface GaugeSample<Name extends string> {
  labels: MetricLabels<Name>;
  value: number;
}

/**
 * prom-client always samples the event loop's delay, by default every 10 ms, and that cannot be turned off. We set the
 * period to the longest that a timer supports, and remove the metrics that depend on those samples.
 */
const MAX_TIMER_MS = 2 ** 31 - 1;
const EVENT_LOOP_LAG_STATISTICS = ['min', 'max', 'mean', 'stddev', 'p50', 'p90', 'p99'];

const RECONCILE_BUCKETS = [0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60];

/**
 * Nothing here runs between scrapes. The reconcile and work queue metrics have controller-runtime's names and labels,
 * so dashboards that were made for controller-runtime work.
 */
export class OperatorMetrics {
  readonly #registry = new Registry();
  readonly #controllerLabels = { controller: 'orderedconsumergroup' };
  readonly #queueLabels = { name: 'orderedconsumergroup', ...this.#controllerLabels };

  readonly #reconciles = this.counter('controller_runtime_reconcile_total', 'Reconciles, by result.', [
    'controller',
    'result',
  ]);
  readonly #reconcileTime = new Histogram({
    name: 'controller_runtime_reconcile_time_seconds',
    help: 'Time that one reconcile took.',
    labelNames: ['controller'],
    buckets: RECONCILE_BUCKETS,
    registers: [this.#registry],
  });
  readonly #depth = new Gauge({
    name: 'workqueue_depth',
    help: 'Keys waiting for a worker.',
    labelNames: ['name', 'controller'],
    registers: [this.#registry],
  });
  readonly #adds = this.counter('workqueue_adds_total', 'Keys queued.', ['name', 'controller']);
  readonly #retries = this.counter('workqueue_retries_total', 'Retries after a failure.', ['name', 'controller']);
  readonly #requests = this.counter('rest_client_requests_total', 'Requests to the API server.', ['method', 'code']);

  constructor() {
    collectDefaultMetrics({ register: this.#registry, eventLoopMonitoringPrecision: MAX_TIMER_MS });
    for (const statistic of EVENT_LOOP_LAG_STATISTICS) {
      this.#registry.removeSingleMetric(`nodejs_eventloop_lag_${statistic}_seconds`);
    }
    this.setQueueDepth(0);
  }

  /** Registers a counter, and returns the function that adds one to it. */
  counter<const Name extends string>(
    name: string,
    help: string,
    labelNames: readonly Name[],
  ): (labels: MetricLabels<Name>) => void {
    const counter = new Counter({ name, help, labelNames, registers: [this.#registry] });
    return (labels) => counter.inc(labels);
  }

  /** Registers a gauge that is read at each scrape. A series that `collect` no longer yields disappears. */
  gauge<const Name extends string>(
    name: string,
    help: string,
    labelNames: readonly Name[],
    collect: () => Iterable<GaugeSample<NoInfer<Name>>>,
  ): void {
    new Gauge({
      name,
      help,
      labelNames,
      registers: [this.#registry],
      collect() {
        this.reset();
        for (const { labels, value } of collect()) this.set(labels, value);
      },
    });
  }

  recordReconcile(result: 'success' | 'error', seconds: number): void {
    this.#reconciles({ ...this.#controllerLabels, result });
    this.#reconcileTime.observe(this.#controllerLabels, seconds);
  }

  setQueueDepth(depth: number): void {
    this.#depth.set(this.#queueLabels, depth);
  }

  recordQueueAdd(): void {
    this.#adds(this.#queueLabels);
  }

  recordRetry(): void {
    this.#retries(this.#queueLabels);
  }

  /** Counts a request to the API server. `status` is undefined if no response arrived. */
  recordRequest(method: string, status: number | undefined): void {
    this.#requests({ method, code: status ?? '<error>' });
  }

  get contentType(): string {
    return this.#registry.contentType;
  }

  /** Returns all metrics in Prometheus' text format. */
  render(): Promise<string> {
    return this.#registry.metrics();
  }
}

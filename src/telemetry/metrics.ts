import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';

export type Labels<Name extends string> = Record<Name, string | number>;

export interface Series<Name extends string> {
  labels: Labels<Name>;
  value: number;
}

/** prom-client always samples event-loop delay, by default every 10 ms. This is the longest period a timer takes. */
const NEVER_MS = 2 ** 31 - 1;
const SAMPLED_LAG = ['min', 'max', 'mean', 'stddev', 'p50', 'p90', 'p99'];

const RECONCILE_BUCKETS = [0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60];

/**
 * The metrics of one operator. Nothing here wakes the process between scrapes.
 * The loop's metrics have controller-runtime's names and labels, so its dashboards work.
 */
export class Metrics {
  readonly #registry = new Registry();
  readonly #controller = { controller: 'orderedconsumergroup' };
  readonly #queue = { name: 'orderedconsumergroup', ...this.#controller };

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
    collectDefaultMetrics({ register: this.#registry, eventLoopMonitoringPrecision: NEVER_MS });
    for (const figure of SAMPLED_LAG) this.#registry.removeSingleMetric(`nodejs_eventloop_lag_${figure}_seconds`);
    this.queueDepth(0);
  }

  /** Registers a counter, and returns the function that adds one to it. */
  counter<const Name extends string>(
    name: string,
    help: string,
    labelNames: readonly Name[],
  ): (labels: Labels<Name>) => void {
    const counter = new Counter({ name, help, labelNames, registers: [this.#registry] });
    return (labels) => counter.inc(labels);
  }

  /** Registers a gauge that is read at each scrape. A series that `collect` no longer yields is gone. */
  gauge<const Name extends string>(
    name: string,
    help: string,
    labelNames: readonly Name[],
    collect: () => Iterable<Series<NoInfer<Name>>>,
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

  reconciled(result: 'success' | 'error', seconds: number): void {
    this.#reconciles({ ...this.#controller, result });
    this.#reconcileTime.observe(this.#controller, seconds);
  }

  queueDepth(depth: number): void {
    this.#depth.set(this.#queue, depth);
  }

  queued(): void {
    this.#adds(this.#queue);
  }

  retried(): void {
    this.#retries(this.#queue);
  }

  /** `status` is absent when no answer came. */
  requested(method: string, status: number | undefined): void {
    this.#requests({ method, code: status ?? '<error>' });
  }

  get contentType(): string {
    return this.#registry.contentType;
  }

  /** Everything, in Prometheus' text format. */
  render(): Promise<string> {
    return this.#registry.metrics();
  }
}

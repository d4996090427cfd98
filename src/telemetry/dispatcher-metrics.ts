/** The dispatcher's Prometheus registry. The client library adds the metrics of its consumer to it. */
import { Counter, Gauge, Registry } from 'prom-client';

export class DispatcherMetrics {
  readonly registry = new Registry();
  readonly contentType = this.registry.contentType;
  /** This is read at each scrape. */
  concurrencyLimit: () => number = () => 0;
  readonly #requests = new Counter({
    name: 'ocg_dispatcher_requests_total',
    help: 'Requests to the application, by HTTP status or by the reason that there was none.',
    labelNames: ['outcome'],
    registers: [this.registry],
  });
  readonly #limit = new Gauge({
    name: 'ocg_dispatcher_concurrency_limit',
    help: 'How many requests may be open now.',
    registers: [this.registry],
  });

  recordRequest(outcome: number | string): void {
    this.#requests.inc({ outcome });
  }

  render(): Promise<string> {
    this.#limit.set(this.concurrencyLimit());
    return this.registry.metrics();
  }
}

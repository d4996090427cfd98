import { keyOf, type Resource } from '../api/resource.ts';
import type { Broker } from '../brokers/broker.ts';
import { digest } from '../plan/children/naming.ts';
import type { Logger } from '../telemetry/log.ts';
import type { Metrics } from '../telemetry/metrics.ts';
import { readConfigs, readLayout, type Configs, type Layout } from './broker-view.ts';
import { startRounds } from './rounds.ts';

const LAYOUT_EVERY_MS = 5000;
/** A topic's config is some forty entries, and rarely changes. */
const ROUNDS_PER_CONFIG = 6;

interface Watched {
  resource: Resource;
  broker: Broker;
  layout: string;
  configs: string;
}

const fingerprint = (...facts: unknown[]) => digest(JSON.stringify(facts), 16);
const ofLayout = ({ cluster, topics, groups }: Layout) => fingerprint(cluster, [...topics], [...groups]);
const ofConfigs = (configs: Configs) => fingerprint([...configs]);

/** Kafka has no watch, so this polls, and tells of each resource whose broker differs from what it was planned on. */
export class BrokerWatch {
  readonly #watched = new Map<string, Watched>();
  readonly #concern: (key: string) => void;
  readonly stop: () => void;

  constructor(concern: (key: string) => void, log: Logger, metrics: Metrics) {
    this.#concern = concern;
    const count = metrics.counter(
      'ocg_broker_polls_total',
      'Times that topics and groups were polled for changes.',
      [],
    );
    const due = () => {
      count({});
      return this.#watched.values();
    };
    this.stop = startRounds(LAYOUT_EVERY_MS, due, this.#compare.bind(this), log);
  }

  saw(resource: Resource, broker: Broker, layout: Layout, configs: Configs): void {
    this.#watched.set(keyOf(resource), { resource, broker, layout: ofLayout(layout), configs: ofConfigs(configs) });
  }

  forget(key: string): void {
    this.#watched.delete(key);
  }

  async #compare({ resource, broker, ...seen }: Watched, round: number): Promise<void> {
    const layout = await readLayout(broker, resource);
    const changed =
      ofLayout(layout) !== seen.layout ||
      (round % ROUNDS_PER_CONFIG === 0 && ofConfigs(await readConfigs(broker, resource, layout)) !== seen.configs);
    if (changed) this.#concern(keyOf(resource));
  }
}

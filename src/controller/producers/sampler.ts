/**
 * Samples the newest records of the topics that are read in order, within one budget for the whole operator, and asks for
 * a reconcile when a fault of their producers appears or ends.
 */
import { isDeepStrictEqual } from 'node:util';
import type { ProducerFault } from '../../api/producer-faults.ts';
import { keyOf } from '../../api/resource.ts';
import type { AdminClient, LogAdminClient } from '../../model/admin-client.ts';
import type { Observation } from '../../model/observation.ts';
import { keysPerCheck, sampleLimits } from '../../plan/producers/budget.ts';
import { ProducerCheck } from '../../plan/producers/check.ts';
import { orderedReadersOf, settlesAt, type OrderedReader } from '../../plan/producers/readers.ts';
import type { Logger } from '../../telemetry/log.ts';
import type { LagSampler } from '../lag/sampler.ts';
import { TopicSampler } from './topic-sampler.ts';

const TICK_MS = 1000;

/** One event type of one resource, on one of its topics. */
interface CheckedInput {
  check: ProducerCheck;
  topic: TopicSampler;
  /** The reasons that the resource's last plan was given, as text. */
  planned: string;
}

export interface ProducerSamplerOptions {
  /** If this is false, nothing is sampled, and faults in status are dropped. */
  isEnabled: boolean;
  lag: Pick<LagSampler, 'stableOffsetTotal'>;
  enqueue: (key: string) => void;
  log: Pick<Logger, 'warn'>;
  now: () => number;
}

export class ProducerSampler {
  readonly #options: ProducerSamplerOptions;
  /** The inputs by resource key. */
  readonly #inputs = new Map<string, CheckedInput[]>();
  /** Samples are shared only by resources that share a client, and so have the same credentials. */
  readonly #topics = new WeakMap<LogAdminClient, Map<string, TopicSampler>>();
  /** The seconds of the budget that are left. It is negative after samples that cost more than was expected. */
  #credit = 0;
  readonly #timer: NodeJS.Timeout;

  constructor(options: ProducerSamplerOptions) {
    this.#options = options;
    this.#timer = setInterval(() => this.#tick(), TICK_MS);
  }

  /**
   * Starts or continues to check the resource's producers, and returns their faults. It makes no request. Without a
   * client, nothing is known, and it returns `undefined`.
   */
  track(observed: Observation, admin: AdminClient | undefined): ProducerFault[] | undefined {
    const key = keyOf(observed.resource);
    // Only a `Log` broker lets the operator read the newest records at a small and bounded cost.
    if (!this.#options.isEnabled || admin?.model !== 'Log') {
      this.forget(key);
      return this.#options.isEnabled && !admin ? undefined : [];
    }
    const inputs = orderedReadersOf(observed.resource).flatMap((reader) => this.#inputFor(observed, admin, reader));
    this.#replaceInputs(key, inputs);
    return inputs.flatMap((input) => {
      const { eventType, topic } = input.check.reader;
      const reasons = input.check.reasons(observed.now);
      input.planned = reasons.join();
      return reasons.map((reason) => ({ eventType, topic, reason }));
    });
  }

  forget(key: string): void {
    this.#replaceInputs(key, []);
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  #inputFor(observed: Observation, admin: LogAdminClient, reader: OrderedReader): CheckedInput[] {
    const { resource, broker, now } = observed;
    const described = broker.value?.topics.get(reader.topic);
    const view = described?.known ? described.value : undefined;
    // One partition keeps all records in order, whatever their keys.
    if (view?.partitions.length === 1) return [];

    const topics = this.#topics.get(admin) ?? new Map<string, TopicSampler>();
    const topic = topics.get(reader.topic) ?? new TopicSampler(admin, reader.topic);
    this.#topics.set(admin, topics.set(reader.topic, topic));
    if (view) topic.update(view, settlesAt(observed, reader.topic, view), now);

    const existing = this.#inputs.get(keyOf(resource)) ?? [];
    const present = existing.find((it) => it.topic === topic && isDeepStrictEqual(it.check.reader, reader));
    if (present) return [present];
    const stored = (resource.status.producerFaults ?? [])
      .filter((it) => it.eventType === reader.eventType && it.topic === reader.topic)
      .map(({ reason }) => reason);
    const check = new ProducerCheck(reader, stored, now);
    topic.checks.add(check);
    return [{ check, topic, planned: '' }];
  }

  #replaceInputs(key: string, inputs: CheckedInput[]): void {
    for (const { check, topic } of this.#inputs.get(key)?.filter((it) => !inputs.includes(it)) ?? []) {
      topic.checks.delete(check);
      if (topic.checks.size === 0) this.#topics.get(topic.admin)?.delete(topic.name);
    }
    if (inputs.length > 0) this.#inputs.set(key, inputs);
    else this.#inputs.delete(key);
  }

  #tick(): void {
    const { lag, enqueue } = this.#options;
    const now = this.#options.now();
    const busy = new Set<TopicSampler>();
    let checks = 0;
    for (const [key, inputs] of this.#inputs) {
      checks += inputs.length;
      for (const { check, topic, planned } of inputs) {
        if (topic.hasNewRecords(lag.stableOffsetTotal(key, check.reader.eventType, topic.name))) busy.add(topic);
        if (check.reasons(now).join() !== planned) enqueue(key);
      }
    }

    // The topics that have waited longest go first. They start in the same tick, so that they share requests.
    const due = [...busy].filter(({ dueAt }) => dueAt <= now).sort((a, b) => a.dueAt - b.dueAt);
    this.#credit = Math.min(1, this.#credit + 1);
    for (const topic of due) {
      if (this.#credit <= 0) break;
      this.#sample(topic, busy.size, checks).catch((error: unknown) => {
        this.#options.log.warn('could not sample a topic', { topic: topic.name, error });
      });
    }
  }

  async #sample(topic: TopicSampler, busyTopics: number, checks: number): Promise<void> {
    const estimate = topic.cost;
    this.#credit -= estimate;
    await topic.sample(sampleLimits(busyTopics), keysPerCheck(checks), this.#options.now);
    this.#credit -= topic.cost - estimate;
  }
}

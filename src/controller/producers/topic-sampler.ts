/** Takes the samples of one topic, for all the event types that read it in order over the same connection. */
import type { LogAdminClient } from '../../model/admin-client.ts';
import { answer } from '../../model/broker-error.ts';
import type { TopicFacts } from '../../model/broker-facts.ts';
import type { TopicView } from '../../model/broker-view.ts';
import type { KeySample } from '../../model/key-sample.ts';
import { stableOffsetTotal } from '../../model/position.ts';
import { rangesToSample, SAMPLE_INTERVAL_MS, secondsSpent, type SampleLimits } from '../../plan/producers/budget.ts';
import type { ProducerCheck } from '../../plan/producers/check.ts';
import { MIN_SETTLING_MS } from '../../plan/producers/readers.ts';

/** The broker logs each request that it denies, so one that was denied is not repeated for this long. */
const RETRY_DENIED_MS = 5 * 60_000;

const layoutOf = ({ id, partitions }: TopicFacts) => `${id} ${partitions.length}`;

export class TopicSampler {
  readonly admin: LogAdminClient;
  readonly name: string;
  readonly checks = new Set<ProducerCheck>();
  /** When the next sample may be taken. It is Infinity while one is under way. */
  dueAt = 0;
  /** The seconds of the budget that the last sample used, which is the estimate for the next. */
  cost = secondsSpent({ bytes: 0, requests: 0 });
  /** The topic's id and partition count, as the last reconcile saw them. */
  #layout: string | undefined;
  #settlesAt = -Infinity;
  /** For each partition, the offset below which nothing is sampled any more. */
  #seen: (number | undefined)[] = [];
  #sampledTotal = 0;
  #turn = 0;

  constructor(admin: LogAdminClient, name: string) {
    this.admin = admin;
    this.name = name;
  }

  /** Takes in what a reconcile has seen. Sampling begins at the topic's present end, so old records are never judged. */
  update(view: TopicView, settlesAt: number, now: number): void {
    this.#settlesAt = Math.max(this.#settlesAt, settlesAt);
    if (layoutOf(view) === this.#layout) return;
    if (this.#layout !== undefined) this.#settlesAt = Math.max(this.#settlesAt, now + MIN_SETTLING_MS);
    this.#layout = layoutOf(view);
    const bounds = view.bounds.known ? view.bounds.value : [];
    this.#seen = bounds.map((it) => it?.end);
    this.#sampledTotal = stableOffsetTotal(bounds);
  }

  /** `total` is the sum of the topic's last stable offsets, if the lag sampler knows it. */
  hasNewRecords(total: number | undefined): boolean {
    return this.#layout !== undefined && total !== undefined && total !== this.#sampledTotal;
  }

  /** A sample that fails is left out without a word, since the conditions already report a broker in trouble. */
  async sample(limits: SampleLimits, maxKeys: number, now: () => number): Promise<void> {
    const startedAt = now();
    let pauseMs = SAMPLE_INTERVAL_MS;
    this.dueAt = Infinity;
    try {
      const sample = await answer(this.#read(limits));
      if (sample.known && sample.value) {
        const circumstances = { now: now(), settlesAt: this.#settlesAt, maxKeys };
        for (const check of this.checks) check.judge(sample.value.records, circumstances);
      } else if (!sample.known && sample.problem.kind === 'Denied') {
        pauseMs = RETRY_DENIED_MS;
        for (const check of this.checks) check.noteDenied();
      }
    } finally {
      this.dueAt = startedAt + pauseMs;
    }
  }

  /** Resolves to `undefined` if there is nothing to judge. It rejects only if the records themselves cannot be read. */
  async #read({ records, bytes }: SampleLimits): Promise<KeySample | undefined> {
    const { admin, name } = this;
    const layout = this.#layout;
    const bounds = await answer(admin.bounds(name));
    if (!bounds.known || layout !== this.#layout) return undefined;
    this.#turn += 1;
    const ranges = rangesToSample(this.#seen, bounds.value, records, this.#turn);
    this.#seen = bounds.value.map((it, partition) => {
      const seen = this.#seen[partition];
      // A log that has been truncated is sampled from its new end.
      return it ? Math.min(it.end, Math.max(it.stable, seen ?? it.end)) : seen;
    });
    this.#sampledTotal = stableOffsetTotal(bounds.value);
    if (ranges.length === 0) return undefined;

    // Producers may learn of new partitions, or of a new topic, before a reconcile does. So the topic is described after
    // its offsets were read, and the records count only if it is still the same.
    const [topic, sample] = await Promise.all([answer(admin.topic(name)), admin.sampleKeys(name, ranges, bytes)]);
    this.cost = secondsSpent(sample);
    const isSameTopic = topic.known && topic.value !== undefined && layoutOf(topic.value) === layout;
    return isSameTopic && layout === this.#layout ? sample : undefined;
  }
}

/** Reports the state of an assignment's partitions to the log, the health check and the metrics. */
import type { ConsumerContext } from './context.ts';
import type { AssignedPartition } from './partition.ts';
import { quoted } from './selection.ts';

/** A problem that lasts is logged again at this interval. */
const REPEAT_ERROR_MS = 60_000;

export class AssignmentReporter {
  readonly #consumer: ConsumerContext;
  readonly #partitions: AssignedPartition[];
  #logged = { problem: '', at: 0 };

  constructor(consumer: ConsumerContext, partitions: AssignedPartition[]) {
    this.#consumer = consumer;
    this.#partitions = partitions;
  }

  report(): void {
    const { settings, metrics } = this.#consumer;
    for (const { topic, index, lag } of this.#partitions) metrics?.setLag(topic, index, lag);
    const problem = this.#problem();
    settings.health?.recordAssignment(problem);
    const now = performance.now();
    if (problem === undefined) return;
    if (problem === this.#logged.problem && now - this.#logged.at < REPEAT_ERROR_MS) return;
    this.#logged = { problem, at: now };
    settings.log.error(problem);
  }

  end(): void {
    const { settings, metrics } = this.#consumer;
    for (const { topic, index } of this.#partitions) metrics?.setLag(topic, index, undefined);
    settings.health?.recordRejoining();
  }

  #problem(): string | undefined {
    const { topic, index, unclaimed } = this.#partitions.find((it) => it.unclaimed) ?? {};
    if (!unclaimed) return undefined;
    const own = this.#consumer.settings.podEventType ?? '';
    const where = `offset ${unclaimed.offset} of ${topic ?? ''}[${index ?? 0}]`;
    return `stopped at ${where}, whose event type ${quoted(unclaimed.eventType)} no consumer in the spec accepts: set accepts of event type "${own}" to ["${own}", ${quoted(unclaimed.eventType)}] to handle it, or to ["${own}"] to skip it`;
  }
}

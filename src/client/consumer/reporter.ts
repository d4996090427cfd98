/** Tells the log, the health check and the metrics how the partitions of one assignment fare. */
import type { Member } from './member.ts';
import type { Partition } from './partition.ts';
import { quoted } from './selection.ts';

const REPEAT_ERROR_MS = 60_000;

export class Reporter {
  readonly #member: Member;
  readonly #partitions: Partition[];
  #logged = { problem: '', at: 0 };

  constructor(member: Member, partitions: Partition[]) {
    this.#member = member;
    this.#partitions = partitions;
  }

  report(): void {
    const { settings, metrics } = this.#member;
    for (const { topic, index, lag } of this.#partitions) metrics?.setLag(topic, index, lag);
    const problem = this.#problem();
    settings.health?.noteAssignment(problem);
    const now = performance.now();
    if (problem === undefined || (problem === this.#logged.problem && now - this.#logged.at < REPEAT_ERROR_MS)) return;
    this.#logged = { problem, at: now };
    settings.log.error(problem);
  }

  end(): void {
    const { settings, metrics } = this.#member;
    for (const { topic, index } of this.#partitions) metrics?.setLag(topic, index, undefined);
    settings.health?.noteRejoining();
  }

  #problem(): string | undefined {
    const { topic, index, unclaimed } = this.#partitions.find((it) => it.unclaimed) ?? {};
    if (!unclaimed) return undefined;
    const own = this.#member.settings.podEventType ?? '';
    const where = `offset ${unclaimed.offset} of ${topic ?? ''}[${index ?? 0}]`;
    return `stopped at ${where}, whose event type ${quoted(unclaimed.eventType)} the spec gives to nobody: set accepts of event type "${own}" to ["${own}", ${quoted(unclaimed.eventType)}] to handle it, or to ["${own}"] to skip it`;
  }
}

/** Makes the reads that a `Backlog` asks for, one round at a time. */
import { setTimeout } from 'node:timers/promises';
import type { AdminClient } from '../../model/admin-client.ts';
import { answer } from '../../model/broker-error.ts';
import type { PartitionPosition } from '../../model/position.ts';
import type { ScalingPolicy } from '../../scaling/sample.ts';
import { Backlog } from './backlog.ts';
import { clockOffset } from './clock.ts';

const LOOK_WITHIN_MS = 1000;

export class BacklogScanner {
  readonly #backlog = new Backlog();
  #looking = false;

  /**
   * The positions, without the offsets that are known to hold no record. A sleeping group must not be woken for a marker, so
   * then it waits for the look. Otherwise the next call has it.
   */
  async refine(
    broker: AdminClient,
    { topics, positions }: { topics: ScalingPolicy['topics']; positions: PartitionPosition[] },
    { at, asleep, ageless }: { at: number; asleep: boolean; ageless: boolean },
  ): Promise<PartitionPosition[]> {
    if (broker.model !== 'Log') return positions;
    const backlog = this.#backlog;
    backlog.update(at, positions);
    const due = this.#looking ? [] : backlog.due(at, asleep, ageless);
    if (due.length === 0) return backlog.positions;

    const places = topics.flatMap(({ name, partitions }) =>
      Array.from({ length: partitions }, (_, index) => [name, index] as const),
    );
    const skim = async (partition: number, offset: number) => {
      const [topic, index] = places[partition] ?? ['', 0];
      const result = await answer(broker.scanBatchHeaders(topic, index, offset));
      return result.known ? result.value : undefined;
    };
    this.#looking = true;
    const looks = Promise.allSettled(due.map((partition) => backlog.look(at, partition, skim, clockOffset())));
    const done = looks.then(() => (this.#looking = false));
    if (asleep) await Promise.race([done, setTimeout(LOOK_WITHIN_MS, undefined, { ref: false })]);
    return backlog.positions;
  }
}

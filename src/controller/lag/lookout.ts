/** Makes the reads that a `Backlog` asks for, one round at a time. */
import { setTimeout } from 'node:timers/promises';
import type { Position } from '../../api/position.ts';
import { answer, type Broker } from '../../brokers/broker.ts';
import type { Goal } from '../../scaling/sample.ts';
import { Backlog } from './backlog.ts';
import { clockOffset } from './clock.ts';

const LOOK_WITHIN_MS = 1000;

export class Lookout {
  readonly #backlog = new Backlog();
  #looking = false;

  /**
   * The positions, without the offsets that are known to hold no record. A sleeping group must not be woken for a marker, so
   * then it waits for the look. Otherwise the next call has it.
   */
  async refine(
    broker: Broker,
    { topics, positions }: { topics: Goal['topics']; positions: Position[] },
    { at, asleep, ageless }: { at: number; asleep: boolean; ageless: boolean },
  ): Promise<Position[]> {
    if (!broker.skim) return positions;
    const backlog = this.#backlog;
    backlog.update(at, positions);
    const due = this.#looking ? [] : backlog.due(at, asleep, ageless);
    if (due.length === 0) return backlog.positions;

    const places = topics.flatMap(({ name, partitions }) =>
      Array.from({ length: partitions }, (_, index) => [name, index] as const),
    );
    const skim = async (partition: number, offset: number) => {
      const [topic, index] = places[partition] ?? ['', 0];
      const result = broker.skim && (await answer(broker.skim(topic, index, offset)));
      return result?.known ? result.value : undefined;
    };
    this.#looking = true;
    const looks = Promise.allSettled(due.map((partition) => backlog.look(at, partition, skim, clockOffset())));
    const done = looks.then(() => (this.#looking = false));
    if (asleep) await Promise.race([done, setTimeout(LOOK_WITHIN_MS, undefined, { ref: false })]);
    return backlog.positions;
  }
}

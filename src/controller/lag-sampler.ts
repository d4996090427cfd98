import { milliseconds } from '../api/duration.ts';
import { isWorkload } from '../api/kubernetes.ts';
import { groupIdOf, keyOf, topicsOf, type Resource } from '../api/resource.ts';
import type { EventTypeSpec } from '../api/spec.ts';
import type { Broker } from '../brokers/broker.ts';
import { eventTypeOf } from '../plan/children/naming.ts';
import { chosenReplicas } from '../plan/children/workload.ts';
import { isReady } from '../plan/pods.ts';
import { rangeOf, scalingOf } from '../plan/size.ts';
import { lagIsDue } from '../plan/status.ts';
import type { Advice } from '../scaling/advice.ts';
import { decide } from '../scaling/decide.ts';
import { History } from '../scaling/history.ts';
import { positionOf } from '../scaling/sample.ts';
import type { Logger } from '../telemetry/log.ts';
import { answer } from './broker-view.ts';
import { startRounds } from './rounds.ts';
import type { World } from './world.ts';

const SAMPLE_EVERY_MS = 1000;

interface Reader {
  resource: Resource;
  eventType: EventTypeSpec;
  broker: Broker;
  /** Samples of one group, topic or cluster say nothing of another. */
  source: string;
  history: History;
  advice?: Advice;
}

/** Follows the lag of every event type, and asks for a reconcile when its size or its status should change. */
export class LagSampler {
  readonly #readers = new Map<string, Map<string, Reader>>();
  readonly #world: World;
  readonly #concern: (key: string) => void;
  readonly stop: () => void;

  constructor(world: World, concern: (key: string) => void, log: Logger) {
    this.#world = world;
    this.#concern = concern;
    this.stop = startRounds(SAMPLE_EVERY_MS, () => this.readers(), this.#sample.bind(this), log);
  }

  /** Takes the first sample at once, or a restart would store every lag as unknown and then store it again. */
  async follow(resource: Resource, broker: Broker): Promise<void> {
    const known = this.#readers.get(keyOf(resource));
    const readers = resource.spec.eventTypes.map((eventType): [string, Reader] => {
      const { uid } = resource.metadata;
      const { bootstrapServers } = resource.spec.kafka;
      const source = JSON.stringify([uid, bootstrapServers, groupIdOf(resource, eventType), topicsOf(eventType)]);
      const present = known?.get(eventType.name);
      const reader = present?.source === source ? present : { source, history: new History() };
      return [eventType.name, Object.assign(reader, { resource, eventType, broker })];
    });
    this.#readers.set(keyOf(resource), new Map(readers));
    const unread = readers.map(([, reader]) => reader).filter(({ history }) => history.totals.length === 0);
    await Promise.all(unread.map(async (reader) => (reader.advice = await this.#advise(reader))));
  }

  forget(key: string): void {
    this.#readers.delete(key);
  }

  adviceFor(resource: Resource): Map<string, Advice> {
    const readers = [...(this.#readers.get(keyOf(resource)) ?? [])];
    return new Map(readers.flatMap(([name, { advice }]) => (advice ? [[name, advice]] : [])));
  }

  *readers(): Iterable<Reader> {
    for (const readers of this.#readers.values()) yield* readers.values();
  }

  async #sample(reader: Reader): Promise<void> {
    const before = reader.advice;
    const advice = await this.#advise(reader);
    reader.advice = advice;
    const key = keyOf(reader.resource);
    const status = this.#world.resource(key)?.status;
    // Offsets that someone resets in an idle group lose their retention.
    const [previous, last] = reader.history.totals.slice(-2);
    const reset = advice && last?.ready === 0 && previous && last.consumed !== previous.consumed;
    const changed =
      reset === true || advice?.replicas !== before?.replicas || advice?.state.reason !== before?.state.reason;
    if (changed || (status && advice && lagIsDue(status, reader.eventType, advice, Date.now()))) this.#concern(key);
  }

  async #advise({ resource, eventType, broker, history }: Reader): Promise<Advice | undefined> {
    const topics = topicsOf(eventType);
    const read = await answer(
      Promise.all([broker.committed(groupIdOf(resource, eventType)), ...topics.map((topic) => broker.bounds(topic))]),
    );
    if (!read.known) return undefined;
    const [committed, ...bounds] = read.value;
    const readCommitted = resource.spec.profile === 'Durable';
    const positions = topics.flatMap((topic, index) =>
      (bounds[index] ?? []).map(
        (it, partition) => it && positionOf(it, committed.get(topic)?.[partition], readCommitted),
      ),
    );
    if (!positions.every((position) => position !== undefined)) return undefined;

    const ours = <T extends Parameters<typeof eventTypeOf>[0]>(objects: T[]) =>
      objects.filter((object) => eventTypeOf(object) === eventType.name);
    const workload = ours(this.#world.childrenOf(resource)).find(isWorkload);
    if (!workload) return undefined;
    const ready = ours(this.#world.podsOf(resource)).filter(isReady).length;
    history.add({ at: performance.now(), positions, replicas: chosenReplicas(workload), ready });
    const range = rangeOf(
      eventType,
      bounds.map(({ length }) => length),
    );
    return decide(history.totals, { ...range, targetSeconds: milliseconds(scalingOf(eventType).targetLag) / 1000 });
  }
}

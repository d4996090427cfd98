import { groupIdOf, keyOf, topicsOf, type Resource } from '../../api/resource.ts';
import type { EventTypeSpec } from '../../api/spec.ts';
import type { Broker } from '../../brokers/broker.ts';
import { lagIsDue } from '../../plan/status.ts';
import type { Advice } from '../../scaling/advice.ts';
import type { Logger } from '../../telemetry/log.ts';
import { startRounds } from '../rounds.ts';
import type { World } from '../world.ts';
import { Follower } from './follower.ts';

const SAMPLE_EVERY_MS = 1000;

/** Samples of one group, topic or cluster say nothing of another. */
const sourceOf = (resource: Resource, eventType: EventTypeSpec) =>
  JSON.stringify([
    resource.metadata.uid,
    resource.spec.kafka.bootstrapServers,
    groupIdOf(resource, eventType),
    topicsOf(eventType),
  ]);

/** Follows the lag of every event type, and asks for a reconcile when its size or its status should change. */
export class LagSampler {
  readonly #followers = new Map<string, Map<string, Follower>>();
  readonly #world: World;
  readonly #concern: (key: string) => void;
  readonly stop: () => void;

  constructor(world: World, concern: (key: string) => void, log: Logger) {
    this.#world = world;
    this.#concern = concern;
    this.stop = startRounds(SAMPLE_EVERY_MS, () => this.followers(), this.#sample.bind(this), log);
  }

  /** Takes the first sample at once, or a restart would store every lag as unknown and then store it again. */
  async follow(resource: Resource, broker: Broker): Promise<void> {
    const known = this.#followers.get(keyOf(resource));
    const followers = resource.spec.eventTypes.map((eventType) => {
      const present = known?.get(eventType.name);
      const continues = present && sourceOf(present.resource, present.eventType) === sourceOf(resource, eventType);
      return continues
        ? Object.assign(present, { resource, eventType, broker })
        : new Follower(this.#world, resource, eventType, broker);
    });
    this.#followers.set(keyOf(resource), new Map(followers.map((it) => [it.eventType.name, it])));
    await Promise.all(followers.filter(({ isNew }) => isNew).map((follower) => follower.sample()));
  }

  forget(key: string): void {
    this.#followers.delete(key);
  }

  adviceFor(resource: Resource): Map<string, Advice> {
    const followers = [...(this.#followers.get(keyOf(resource)) ?? [])];
    return new Map(followers.flatMap(([name, { advice }]) => (advice ? [[name, advice]] : [])));
  }

  *followers(): Iterable<Follower> {
    for (const followers of this.#followers.values()) yield* followers.values();
  }

  async #sample(follower: Follower): Promise<void> {
    const { advice: before, idleAt } = follower;
    await follower.sample();
    const { advice, eventType } = follower;
    const key = keyOf(follower.resource);
    // Offsets that someone resets in an idle group lose their retention.
    const reset = idleAt !== undefined && follower.idleAt !== idleAt;
    const changed = advice?.replicas !== before?.replicas || advice?.state.message !== before?.state.message;
    const status = this.#world.resource(key)?.status;
    if (reset || changed || (status && advice && lagIsDue(status, eventType, advice, Date.now()))) this.#concern(key);
  }
}

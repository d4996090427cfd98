import { addressOf, groupIdOf, keyOf, topicsOf, type Resource } from '../../api/resource.ts';
import type { EventTypeSpec } from '../../api/spec.ts';
import { answer, type Broker } from '../../brokers/broker.ts';
import type { Observation, Sampled } from '../../plan/observation.ts';
import { lagIsDue } from '../../plan/status.ts';
import type { Advice } from '../../scaling/advice.ts';
import type { Logger } from '../../telemetry/log.ts';
import { startRounds } from '../rounds.ts';
import type { World } from '../world.ts';
import { Follower } from './follower.ts';

const SAMPLE_EVERY_MS = 1000;
const ROUNDS_PER_IDLE_SAMPLE = 15;

/** Samples of one group, topic or cluster say nothing of another. */
const sourceOf = (resource: Resource, eventType: EventTypeSpec) =>
  JSON.stringify([
    resource.metadata.uid,
    addressOf(resource.spec),
    groupIdOf(resource, eventType),
    topicsOf(eventType),
  ]);

/** Follows the lag of every event type, and asks for a reconcile when its size or its state should change. */
export class LagSampler {
  readonly #followers = new Map<string, Map<string, Follower>>();
  readonly #world: World;
  readonly #concern: (key: string) => void;
  readonly #lagDue: (key: string) => void;
  readonly #log: Logger;
  readonly stop: () => void;

  constructor(world: World, concern: (key: string) => void, lagDue: (key: string) => void, log: Logger) {
    this.#lagDue = lagDue;
    this.#world = world;
    this.#concern = concern;
    this.#log = log;
    this.stop = startRounds({
      everyMs: SAMPLE_EVERY_MS,
      items: () => this.followers(),
      visit: this.#visit.bind(this),
      log,
    });
  }

  /** Takes the first sample at once, or a restart would store every lag as unknown and then store it again. */
  async follow(resource: Resource, broker: Broker, targets: Observation['targets']): Promise<void> {
    const known = this.#followers.get(keyOf(resource));
    const followers = resource.spec.eventTypes.map((eventType) => {
      const present = known?.get(eventType.name);
      const continues = present && sourceOf(present.resource, present.eventType) === sourceOf(resource, eventType);
      const follower = continues ? present : new Follower(this.#world, resource, eventType, broker);
      return follower.update(resource, eventType, broker, targets.get(eventType.name)?.value);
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

  sampledFor(resource: Resource): Map<string, Sampled> {
    const followers = [...(this.#followers.get(keyOf(resource)) ?? [])];
    return new Map(followers.map(([name, { offsets }]) => [name, offsets]));
  }

  *followers(): Iterable<Follower> {
    for (const followers of this.#followers.values()) yield* followers.values();
  }

  /** Where nothing is going on, one cheap read for each cluster tells whether that has changed. */
  #visit(followers: Follower[], round: number): [Follower[], Promise<unknown>][] {
    const rests = (follower: Follower) => round % ROUNDS_PER_IDLE_SAMPLE !== 0 && follower.isIdle;
    const byBroker = Map.groupBy(followers, (follower) => (rests(follower) ? follower.broker : undefined));
    return [...byBroker].flatMap(([broker, group]): [Follower[], Promise<unknown>][] =>
      broker ? [[group, this.#glance(broker, group)]] : group.map((follower) => [[follower], this.#sample(follower)]),
    );
  }

  async #glance(broker: Broker, followers: Follower[]): Promise<void> {
    const ends = broker.ends && (await answer(broker.ends(followers.flatMap(({ eventType }) => topicsOf(eventType)))));
    const woken = followers.filter((follower) => !(ends?.known && follower.staysIdle(ends.value)));
    // Their samples are not waited for, so that a slow one does not keep the others from the next round.
    for (const follower of woken)
      this.#sample(follower).catch((error: unknown) => this.#log.warn('could not poll', { error }));
  }

  async #sample(follower: Follower): Promise<void> {
    const { advice: before, restingAt, isBehind } = follower;
    await follower.sample();
    const { advice, eventType } = follower;
    const key = keyOf(follower.resource);
    // Someone has moved the offsets of a group that has no pods.
    const reset = restingAt !== undefined && follower.restingAt !== restingAt;
    const resizes =
      advice &&
      advice.replicas !== advice.from &&
      (advice.replicas !== before?.replicas || advice.from !== before.from);
    const changed = resizes === true || advice?.state.message !== before?.state.message;
    const status = this.#world.resource(key)?.status;
    // Retention has deleted unread records, or might.
    const endangered = follower.offsets.overtaken.length > 0 || (follower.isBehind && !isBehind);
    if (reset || changed || endangered) this.#concern(key);
    else if (status && advice && lagIsDue(status, eventType, advice, Date.now())) this.#lagDue(key);
  }
}

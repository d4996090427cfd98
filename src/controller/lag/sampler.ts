import { addressOf } from '../../api/brokers/index.ts';
import { groupIdOf, keyOf, topicsOf, type Resource } from '../../api/resource.ts';
import type { EventTypeSpec } from '../../api/spec.ts';
import type { AdminClient, LogAdminClient } from '../../model/admin-client.ts';
import { answer } from '../../model/broker-error.ts';
import type { Observation } from '../../model/observation.ts';
import type { OffsetFindings } from '../../model/observed-state.ts';
import type { Recommendation } from '../../model/recommendation.ts';
import { lagIsDue } from '../../plan/status.ts';
import type { Logger } from '../../telemetry/log.ts';
import type { ClusterCache } from '../cluster-cache.ts';
import { startTicker, type Visit } from '../ticker.ts';
import { LagTracker } from './tracker.ts';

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
  readonly #trackers = new Map<string, Map<string, LagTracker>>();
  readonly #cache: ClusterCache;
  readonly #enqueue: (key: string) => void;
  readonly #lagDue: (key: string) => void;
  readonly #log: Logger;
  readonly stop: () => void;

  constructor(cache: ClusterCache, enqueue: (key: string) => void, lagDue: (key: string) => void, log: Logger) {
    this.#lagDue = lagDue;
    this.#cache = cache;
    this.#enqueue = enqueue;
    this.#log = log;
    this.stop = startTicker({
      everyMs: SAMPLE_EVERY_MS,
      items: () => this.trackers(),
      visit: this.#visit.bind(this),
      log,
    });
  }

  /** Takes the first sample at once, or a restart would store every lag as unknown and then store it again. */
  async track(resource: Resource, broker: AdminClient, targets: Observation['targets']): Promise<void> {
    const known = this.#trackers.get(keyOf(resource));
    const trackers = resource.spec.eventTypes.map((eventType) => {
      const present = known?.get(eventType.name);
      const continues = present && sourceOf(present.resource, present.eventType) === sourceOf(resource, eventType);
      const tracker = continues ? present : new LagTracker(this.#cache, resource, eventType, broker);
      return tracker.update(resource, eventType, broker, targets.get(eventType.name)?.value);
    });
    this.#trackers.set(keyOf(resource), new Map(trackers.map((it) => [it.eventType.name, it])));
    await Promise.all(trackers.filter(({ isNew }) => isNew).map((tracker) => tracker.sample()));
  }

  forget(key: string): void {
    this.#trackers.delete(key);
  }

  recommendationsFor(resource: Resource): Map<string, Recommendation> {
    const trackers = [...(this.#trackers.get(keyOf(resource)) ?? [])];
    return new Map(trackers.flatMap(([name, { recommendation }]) => (recommendation ? [[name, recommendation]] : [])));
  }

  offsetFindingsFor(resource: Resource): Map<string, OffsetFindings> {
    const trackers = [...(this.#trackers.get(keyOf(resource)) ?? [])];
    return new Map(trackers.map(([name, { offsets }]) => [name, offsets]));
  }

  *trackers(): Iterable<LagTracker> {
    for (const trackers of this.#trackers.values()) yield* trackers.values();
  }

  /** Where nothing is going on, one cheap read for each cluster tells whether that has changed. */
  #visit(trackers: LagTracker[], round: number): Visit<LagTracker>[] {
    const rests = (tracker: LagTracker) => round % ROUNDS_PER_IDLE_SAMPLE !== 0 && tracker.isIdle;
    const byBroker = Map.groupBy(trackers, (tracker) => (rests(tracker) ? tracker.broker : undefined));
    return [...byBroker].flatMap(([broker, group]) =>
      broker?.model === 'Log'
        ? [{ items: group, done: this.#glance(broker, group) }]
        : group.map((tracker) => ({ items: [tracker], done: this.#sample(tracker) })),
    );
  }

  async #glance(broker: LogAdminClient, trackers: LagTracker[]): Promise<void> {
    const ends = await answer(broker.endOffsetTotals(trackers.flatMap(({ eventType }) => topicsOf(eventType))));
    const woken = trackers.filter((tracker) => !(ends.known && tracker.staysIdle(ends.value)));
    // Their samples are not waited for, so that a slow one does not keep the others from the next round.
    for (const tracker of woken)
      this.#sample(tracker).catch((error: unknown) => this.#log.warn('could not poll', { error }));
  }

  async #sample(tracker: LagTracker): Promise<void> {
    const { recommendation: before, restingAt, isBehind } = tracker;
    await tracker.sample();
    const { recommendation, eventType } = tracker;
    const key = keyOf(tracker.resource);
    // Someone has moved the offsets of a group that has no pods.
    const reset = restingAt !== undefined && tracker.restingAt !== restingAt;
    const resizes =
      recommendation &&
      recommendation.replicas !== recommendation.from &&
      (recommendation.replicas !== before?.replicas || recommendation.from !== before.from);
    const changed = resizes === true || recommendation?.state.message !== before?.state.message;
    const status = this.#cache.resource(key)?.status;
    // Retention has deleted unread records, or might.
    const endangered = tracker.offsets.overtaken.length > 0 || (tracker.isBehind && !isBehind);
    if (reset || changed || endangered) this.#enqueue(key);
    else if (status && recommendation && lagIsDue(status, eventType, recommendation, Date.now())) this.#lagDue(key);
  }
}

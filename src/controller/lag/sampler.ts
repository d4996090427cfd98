/** Samples the lag of every event type once a second, and asks for a reconcile when its size or its state should change. */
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
import { startTicker, type TickerVisit } from '../ticker.ts';
import { LagTracker } from './tracker.ts';
import { isUrgent, needsReconcile } from './triggers.ts';

const SAMPLE_EVERY_MS = 1000;
/** An idle event type gets a full sample only this often. In between, only the ends of its topics are checked. */
const TICKS_PER_IDLE_SAMPLE = 15;

/** Identifies what is being sampled. When this changes, the earlier samples no longer apply. */
function inputIdOf(resource: Resource, eventType: EventTypeSpec): string {
  const groupId = groupIdOf(resource, eventType);
  return JSON.stringify([resource.metadata.uid, addressOf(resource.spec), groupId, topicsOf(eventType)]);
}

export class LagSampler {
  /** The trackers by resource key, and then by the name of the event type. */
  readonly #trackers = new Map<string, Map<string, LagTracker>>();
  readonly #cache: ClusterCache;
  readonly #enqueue: (key: string, isUrgent: boolean) => void;
  readonly #enqueueLagReport: (key: string) => void;
  readonly #log: Logger;
  readonly stop: () => void;

  constructor(
    cache: ClusterCache,
    enqueue: (key: string, isUrgent: boolean) => void,
    enqueueLagReport: (key: string) => void,
    log: Logger,
  ) {
    this.#cache = cache;
    this.#enqueue = enqueue;
    this.#enqueueLagReport = enqueueLagReport;
    this.#log = log;
    this.stop = startTicker({
      everyMs: SAMPLE_EVERY_MS,
      items: () => this.trackers(),
      visit: (trackers, tick) => this.#visit(trackers, tick),
      log,
    });
  }

  /**
   * Starts or continues to sample the resource's event types. It waits for the first sample of each. Otherwise a restart of
   * the operator would store every lag as unknown, and a moment later store it again.
   */
  async track(resource: Resource, admin: AdminClient, targets: Observation['targets']): Promise<void> {
    const existing = this.#trackers.get(keyOf(resource));
    const trackers = resource.spec.eventTypes.map((eventType) => {
      const present = existing?.get(eventType.name);
      const continues = present && inputIdOf(present.resource, present.eventType) === inputIdOf(resource, eventType);
      const tracker = continues ? present : new LagTracker(this.#cache, resource, eventType, admin);
      tracker.update(resource, eventType, admin, targets.get(eventType.name)?.value);
      return tracker;
    });
    this.#trackers.set(keyOf(resource), new Map(trackers.map((it) => [it.eventType.name, it])));
    await Promise.all(trackers.filter(({ isNew }) => isNew).map((tracker) => tracker.sample()));
  }

  forget(key: string): void {
    this.#trackers.delete(key);
  }

  /** The latest recommendation for each event type whose lag is known. */
  recommendationsFor(resource: Resource): Map<string, Recommendation> {
    const trackers = [...(this.#trackers.get(keyOf(resource)) ?? [])];
    return new Map(trackers.flatMap(([name, { recommendation }]) => (recommendation ? [[name, recommendation]] : [])));
  }

  offsetFindingsFor(resource: Resource): Map<string, OffsetFindings> {
    const trackers = [...(this.#trackers.get(keyOf(resource)) ?? [])];
    return new Map(trackers.map(([name, { offsets }]) => [name, offsets]));
  }

  /** A total that changes when the topic is written to. It is `undefined` until the event type has been sampled. */
  stableOffsetTotal(key: string, eventType: string, topic: string): number | undefined {
    return this.#trackers.get(key)?.get(eventType)?.stableOffsetTotals.get(topic);
  }

  *trackers(): Iterable<LagTracker> {
    for (const trackers of this.#trackers.values()) yield* trackers.values();
  }

  /** Active trackers take a full sample. The idle trackers of each cluster share one cheap read instead. */
  #visit(trackers: LagTracker[], tick: number): TickerVisit<LagTracker>[] {
    const samplesAll = tick % TICKS_PER_IDLE_SAMPLE === 0;
    // The trackers that take a full sample are grouped under `undefined`.
    const byAdmin = Map.groupBy(trackers, (tracker) => (!samplesAll && tracker.isIdle ? tracker.admin : undefined));
    return [...byAdmin].flatMap(([admin, group]) => {
      if (admin?.model === 'Log') return [{ items: group, done: this.#checkIdle(admin, group) }];
      return group.map((tracker) => ({ items: [tracker], done: this.#sample(tracker) }));
    });
  }

  /** Samples those of the idle trackers whose topics have been written to. */
  async #checkIdle(admin: LogAdminClient, trackers: LagTracker[]): Promise<void> {
    const totals = await answer(admin.endOffsetTotals(trackers.flatMap(({ eventType }) => topicsOf(eventType))));
    const active = totals.known ? trackers.filter((tracker) => !tracker.confirmIdle(totals.value)) : trackers;
    // These samples are not awaited, so that a slow one does not make the other trackers miss the next tick.
    for (const tracker of active) {
      this.#sample(tracker).catch((error: unknown) => this.#log.warn('could not poll', { error }));
    }
  }

  async #sample(tracker: LagTracker): Promise<void> {
    const before = {
      recommendation: tracker.recommendation,
      offsetsAtZero: tracker.offsetsAtZero,
      isBehind: tracker.isBehind,
    };
    await tracker.sample();
    const key = keyOf(tracker.resource);
    if (needsReconcile(before, tracker, tracker.offsets.deletedUnread.length > 0)) {
      this.#enqueue(key, isUrgent(tracker));
      return;
    }
    const { recommendation, eventType } = tracker;
    const status = this.#cache.resource(key)?.status;
    if (!status || !recommendation) return;
    if (lagIsDue(status, eventType, recommendation, Date.now())) this.#enqueueLagReport(key);
  }
}

/** Samples one event type, and keeps its scaler's recommendation. */
import { groupIdOf, topicsOf, type Resource } from '../../api/resource.ts';
import type { EventTypeSpec } from '../../api/spec.ts';
import { storedEventType } from '../../api/status.ts';
import { driverOf } from '../../drivers/index.ts';
import type { AdminClient } from '../../model/admin-client.ts';
import { answer } from '../../model/broker-error.ts';
import { sharesPartitions } from '../../model/broker-model.ts';
import type { Recommendation } from '../../model/recommendation.ts';
import type { ScaleTarget } from '../../model/scale-target.ts';
import { KEEPS_UP_SECONDS } from '../../plan/topics/retention.ts';
import type { Sample, ScalingPolicy } from '../../scaling/sample.ts';
import { Scaler } from '../../scaling/scaler.ts';
import type { ClusterCache } from '../cluster-cache.ts';
import { BacklogScanner } from './backlog-scanner.ts';
import { clock, clockOffset } from './clock.ts';
import { OffsetWatch } from './offset-watch.ts';
import { OpenTransactions, splitByHold } from './open-transaction.ts';
import { membershipOf, offsetSnapshotOf, podSummaryOf, scalingPolicyOf, type Pods } from './scaler-inputs.ts';

/** Samples this old are enough to tell the wait of what a consumer that keeps up has in hand. */
const AGELESS_AFTER_SECONDS = 6;

export class LagTracker {
  /** Absent while its lag is unknown. */
  recommendation: Recommendation | undefined;
  scaler: Scaler;
  /** What the group has committed, while it has no pods. */
  restingAt: string | undefined;
  readonly offsets = new OffsetWatch();
  resource: Resource;
  eventType: EventTypeSpec;
  broker: AdminClient;
  readonly #cache: ClusterCache;
  #lookout = new BacklogScanner();
  readonly #transactions = new OpenTransactions();
  #files: string | undefined;
  #began: number | undefined;
  /** The group names no assignor while it is empty or rebalancing, so the last one counts. */
  #spreads: boolean | undefined;
  #sampling: Promise<void> | undefined;
  #target: ScaleTarget | undefined;
  #knownPods: Pods | undefined;
  /** While nothing can change but by a new record: the last sample, the total of the ends, and when that last held. */
  #idle: { sample: Sample; goal: ScalingPolicy; written: number; at: number } | undefined;

  constructor(cache: ClusterCache, resource: Resource, eventType: EventTypeSpec, broker: AdminClient) {
    [this.#cache, this.resource, this.eventType, this.broker] = [cache, resource, eventType, broker];
    const stored = storedEventType(resource.status, eventType.name);
    this.scaler = new Scaler(stored?.learned, stored?.capacity);
  }

  get isNew(): boolean {
    return this.#began === undefined;
  }

  get isBehind(): boolean {
    return Boolean(this.recommendation?.lag) && (this.recommendation?.lagSeconds ?? 0) >= KEEPS_UP_SECONDS;
  }

  get isIdle(): boolean {
    return this.#idle !== undefined;
  }

  /** Every change to the spec, the workload or the pods brings a reconcile, which calls this. */
  update(resource: Resource, eventType: EventTypeSpec, broker: AdminClient, target: ScaleTarget | undefined): this {
    this.#wake();
    this.#target = target;
    [this.resource, this.eventType, this.broker, this.#knownPods] = [resource, eventType, broker, undefined];
    return this;
  }

  #wake(): void {
    const idle = this.#idle;
    this.#idle = undefined;
    // The scaler must learn how long the quiet lasted, or it would spread a burst over all that time.
    if (idle && idle.at > idle.sample.at) this.scaler.recommend({ ...idle.sample, at: idle.at }, idle.goal);
  }

  /** `ends` holds the total for each topic. */
  staysIdle(ends: Map<string, number>): boolean {
    const written = topicsOf(this.eventType).reduce((total, topic) => total + (ends.get(topic) ?? NaN), 0);
    if (this.#idle?.written !== written) return false;
    this.#idle.at = clock();
    return true;
  }

  /** Calls that overlap share one sample. */
  sample(): Promise<void> {
    return (this.#sampling ??= this.#advise()
      .then((recommendation) => void (this.recommendation = recommendation))
      .finally(() => (this.#sampling = undefined)));
  }

  async #advise(): Promise<Recommendation | undefined> {
    this.#wake();
    const { broker, resource, eventType } = this;
    const pods: Pods | undefined = (this.#knownPods ??= eventType.scaleTargetRef
      ? this.#target
      : podSummaryOf(this.#cache, resource, eventType.name));
    if (!pods) return undefined;
    const describes = pods.ready > 0 && this.scaler.wantsMembership(clock());
    const [driver, groupId, names] = [driverOf(resource.spec), groupIdOf(resource, eventType), topicsOf(eventType)];
    const readCommitted = driver.readsCommitted(resource.spec);
    const [progress, group] = await Promise.all([
      answer(broker.progress(groupId, names, readCommitted)),
      describes ? answer(broker.group(groupId, names)) : undefined,
    ]);
    const reading = progress.known
      ? offsetSnapshotOf(progress.value, sharesPartitions(driver), clockOffset())
      : undefined;
    if (!progress.known || !reading) return undefined;
    const { topics, positions, written } = reading;
    const at = clock();
    // Pods with other client settings may not commit as the last ones did.
    const { files = this.#files } = pods;
    if (files !== (this.#files ?? files)) this.scaler.forgetCommits();
    this.#files = files;
    if (!this.scaler.continuesWith({ positions }))
      [this.scaler, this.#lookout] = [
        new Scaler(this.scaler.learned, this.recommendation?.capacity),
        new BacklogScanner(),
      ];
    const ageless = this.scaler.hasAgelessRecords && at - (this.#began ?? at) >= AGELESS_AFTER_SECONDS;
    const ofRecords = await this.#lookout.refine(broker, reading, { at, ageless, asleep: pods.replicas === 0 });
    this.#began ??= at;
    const committed = () => JSON.stringify(progress.value.topics.map(({ offsets }) => offsets?.committed));
    this.restingAt = pods.replicas === 0 ? committed() : undefined;
    const { cleared = [], lag = 0, reads, startAt } = storedEventType(resource.status, eventType.name) ?? {};
    const hasStarted = reads !== undefined && startAt === undefined;
    const circumstances = { at, readCommitted, wasBehind: this.isBehind, hadLag: lag > 0, hasStarted, cleared };
    this.offsets.update(progress.value, ofRecords, circumstances);

    const nobody = pods.ready === 0 ? { rebalancing: false, owners: [], members: 0 } : undefined;
    const membership = group?.known ? membershipOf(group.value, topics) : nobody;
    const sample = { at, positions: ofRecords, membership, ...pods };
    if (group?.known) this.#spreads = group.value.spreads ?? this.#spreads;
    const goal = scalingPolicyOf(eventType, driver, { topics, replicas: pods.replicas, spreads: this.#spreads });
    const recommendation = this.scaler.recommend(sample, goal);
    const settled =
      pods.replicas === goal.min &&
      recommendation.replicas === goal.min &&
      (pods.ready === 0 || !this.scaler.isResizing);
    const { blockages } = this.offsets;
    const isQuiet = recommendation.lag === 0 && blockages.length === 0 && this.scaler.isQuiet;
    if (broker.model === 'Log' && settled && isQuiet) this.#idle = { sample, goal, written, at };
    const { held, others } = splitByHold(resource, blockages);
    const withHeld = { ...recommendation, lag: recommendation.lag + held };
    return this.#transactions.addTo(withHeld, broker, others, at, goal.targetSeconds);
  }
}

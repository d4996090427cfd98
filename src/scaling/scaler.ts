/**
 * The scaler of one event type. It learns from samples and recommends a size. It reads no clock, so the same samples
 * always give the same recommendations.
 */
import type { LearnedValues } from '../api/learned-values.ts';
import type { ConsumerState, Recommendation } from '../model/recommendation.ts';
import { ArrivalHistory } from './arrivals.ts';
import { usefulMembers } from './assignment.ts';
import { Backstop } from './backstop.ts';
import { decide } from './decide.ts';
import { diagnose } from './diagnose.ts';
import { GroupTracker } from './group.ts';
import type { ScalingInputs } from './inputs.ts';
import { ProgressTracker } from './progress.ts';
import { MAX_SAMPLE_GAP_SECONDS, type Sample, type ScalingPolicy } from './sample.ts';
import { SaturationDetector } from './saturation.ts';
import { ScaleDownDelay, StabilizationWindow } from './stabilization-window.ts';
import { StuckPartitionGuard } from './stuck-partition-guard.ts';
import { SurgeDetector } from './surges.ts';
import { UnansweredBurst } from './unanswered-burst.ts';
import { at, sum } from './vectors.ts';
import { WarmUp } from './warm-up.ts';
import { roundEstimate } from './wording.ts';

/** The records per second that are assumed for a member about which nothing is known. */
const GUESSED_CAPACITY = 100;
/** The commit interval that is assumed until one is seen. It is the default of Java and librdkafka. */
const DEFAULT_COMMIT_SECONDS = 5;
/** The rates for metrics are averaged over this long, which smooths out single batches. */
const METRICS_WINDOW_SECONDS = 30;
/**
 * Arrivals are calm if the last second's rate is at most `factor` times that of the `baselineSeconds` before it. With
 * less history than `minHistorySeconds`, there is no baseline to compare with.
 */
const CALM = { factor: 2, baselineSeconds: 30, minHistorySeconds: 10 };
/** Two timestamps of the oldest record that differ by no more than this belong to the same record. */
const SAME_RECORD_SECONDS = 0.05;
/** The capacity is stored with this precision. More digits would only be noise. */
const CAPACITY_DIGITS = 3;

/** Returns how long the oldest uncommitted record has waited, judged by its offset, or `undefined` if that is unknown. */
function oldestWaitOf({ at: now, positions }: Sample, arrivals: ArrivalHistory): number | undefined {
  let oldest = now;
  for (const [partition, { read, end, since }] of positions.entries()) {
    if (read >= end) continue;
    // A record's timestamp comes from the producer's clock, so it is used only for a record that is older than the
    // first sample.
    const seen =
      arrivals.timeOf(partition, read) ?? (since === undefined ? undefined : Math.min(since, now - arrivals.span));
    if (seen === undefined) return undefined;
    oldest = Math.min(oldest, seen);
  }
  return now - oldest;
}

const isCalm = (arrivals: ArrivalHistory) =>
  arrivals.span > CALM.minHistorySeconds && arrivals.rate(1) <= CALM.factor * arrivals.rate(CALM.baselineSeconds, 1);

export class Scaler {
  /**
   * Whether records are waiting that existed before the first sample, so that only their timestamps can tell their age.
   */
  hasRecordsOfUnknownAge = false;
  readonly #arrivals = new ArrivalHistory();
  readonly #group: GroupTracker;
  readonly #surges: SurgeDetector;
  readonly #unansweredBurst = new UnansweredBurst();
  readonly #backstop = new Backstop();
  readonly #warmUp = new WarmUp();
  readonly #stuckPartitionGuard = new StuckPartitionGuard();
  readonly #progress = new ProgressTracker();
  readonly #saturation = new SaturationDetector();
  readonly #scaleDownDelay = new ScaleDownDelay();
  readonly #stabilization = new StabilizationWindow();
  readonly #knownCapacity: number;
  /** The capacity that an earlier scaler measured. It is kept here until every member has reported. */
  #inheritedCapacity: number | undefined;
  #calmAt = -Infinity;
  #oldest: { since: number; arrivedAt: number } | undefined;
  #state: ConsumerState | undefined;

  /** `knownCapacity` is what a pod was once seen to process, measured or not. It only improves the first guess. */
  constructor(learned: LearnedValues = {}, knownCapacity = 0) {
    this.#group = new GroupTracker(learned);
    this.#surges = new SurgeDetector(learned);
    this.#inheritedCapacity = learned.consumerCapacity;
    this.#knownCapacity = knownCapacity;
  }

  /** What status keeps, so that the scaler can carry on after a restart of the operator. */
  get learned(): LearnedValues {
    const { past, current, drift } = this.#surges;
    const capacity = this.#progress.capacity.measured ?? this.#inheritedCapacity;
    const start = this.#group.start.timed;
    const surges = (current ? [...past, current] : past).map(({ at, rate, records }) => ({
      at: Math.round(at),
      rate: roundEstimate(rate),
      records: roundEstimate(records),
    }));
    return {
      consumerCapacity: capacity && Number(capacity.toPrecision(CAPACITY_DIGITS)),
      consumersPerPod: this.#group.membersPerPod,
      startSeconds: start && Math.ceil(start),
      pauseSeconds: roundEstimate(this.#group.pauseSeconds),
      drift: roundEstimate(drift),
      surges: surges.length > 0 ? surges : undefined,
    };
  }

  /** Returns false if partitions were added or a topic has lost records. The caller must then create a new scaler. */
  continuesWith({ positions }: Pick<Sample, 'positions'>): boolean {
    const { ends } = this.#arrivals.latest;
    return (
      ends.length === 0 ||
      (ends.length === positions.length && positions.every(({ end }, index) => end >= at(ends, index)))
    );
  }

  /** Forgets the commit interval, so that new pods must show again that they commit. */
  forgetCommits(): void {
    this.#progress.commitSeconds = undefined;
  }

  get isResizing(): boolean {
    return this.#group.resizing !== undefined;
  }

  /** Whether nothing has arrived in the last few seconds. */
  get isQuiet(): boolean {
    return this.#arrivals.rate(MAX_SAMPLE_GAP_SECONDS) === 0;
  }

  /** Whether the next sample should describe the group. */
  wantsMembership(now: number): boolean {
    return this.#group.wantsDescription(now);
  }

  recommend(sample: Sample, policy: ScalingPolicy): Recommendation {
    const inputs = this.#learn(sample, policy);
    const forecast = decide(inputs);
    const sustained = this.#unansweredBurst.apply(forecast, inputs);
    const backstopped = this.#backstop.apply(sustained, inputs, forecast.floor);
    const guarded = this.#stuckPartitionGuard.apply(backstopped, inputs);
    const delayed = this.#scaleDownDelay.apply(guarded, sample, policy.downAfterSeconds);
    const { replicas, why } = this.#stabilization.apply(delayed, sample);
    const state = diagnose(inputs, this.#state);
    this.#state = state;
    const { lag, lagSeconds, membersPerPod } = inputs;
    const { measured, proven } = this.#progress.capacity;
    const capacity = measured ?? Math.max(proven, this.#knownCapacity / membersPerPod);
    const bounded = Math.max(policy.min, Math.min(policy.max, replicas));
    return {
      replicas: bounded,
      from: sample.replicas,
      why,
      state,
      lag,
      lagSeconds,
      capacity: capacity > 0 ? capacity * membersPerPod : undefined,
      learned: policy.min < policy.max ? this.learned : undefined,
    };
  }

  /** The rates that the metrics report. */
  get rates() {
    const arriving = this.#arrivals.spread(this.#arrivals.rate(METRICS_WINDOW_SECONDS), METRICS_WINDOW_SECONDS);
    const total = sum(arriving);
    return {
      arrival: this.#arrivals.span > 0 ? total : undefined,
      processing: this.#progress.rate,
      skew: total > 0 ? (arriving.reduce((a, b) => Math.max(a, b)) * arriving.length) / total : undefined,
    };
  }

  /**
   * Returns the age of the oldest record in a shared backlog. Its timestamp `since` comes from the producer's clock,
   * which may be wrong. So the timestamp only tells whether the oldest record is still the same one, unless
   * `waitByOffset` is unknown.
   */
  #ageOfOldest(now: number, since: number | undefined, waitByOffset: number | undefined): number | undefined {
    if (since === undefined) return waitByOffset;
    if (!this.#oldest || Math.abs(since - this.#oldest.since) > SAME_RECORD_SECONDS)
      this.#oldest = { since, arrivedAt: waitByOffset === undefined ? since : now - waitByOffset };
    return Math.max(0, now - this.#oldest.arrivedAt);
  }

  #learn(sample: Sample, policy: ScalingPolicy): ScalingInputs {
    const { at: now, positions } = sample;
    const arrivals = this.#arrivals;
    const group = this.#group;
    const progress = this.#progress;
    const read = positions.map((position) => position.read);
    const previousAt = arrivals.latest.at;
    const gap = now - previousAt;
    arrivals.add(
      now,
      positions.map(({ end }) => end),
      read,
    );
    if (group.update(sample, policy) || gap > MAX_SAMPLE_GAP_SECONDS)
      progress.restart(now, read, group.rebalancing ? undefined : group.assignment);
    const { capacity } = progress;
    const guess = Math.max(
      capacity.proven,
      this.#inheritedCapacity ?? Math.max(this.#knownCapacity / group.membersPerPod, GUESSED_CAPACITY),
    );
    progress.advance(read, arrivals, capacity.measured ?? guess, policy.targetSeconds);
    if (!group.resizing) this.#saturation.update(now, sample.replicas, progress.load, capacity.measured ?? Infinity);
    if (this.#inheritedCapacity !== undefined && !group.rebalancing && progress.hasAllReported) {
      if (capacity.measured === undefined) capacity.restore(this.#inheritedCapacity);
      this.#inheritedCapacity = undefined;
    }
    this.#warmUp.update(now, group.assignment.members, group.start.seconds, capacity);
    this.#surges.update(arrivals, group.start.seconds);
    const lag = positions.reduce((total, { read, end, gaps = 0 }) => total + end - read - gaps, 0);
    const waitByOffset = oldestWaitOf(sample, arrivals);
    const lagSeconds =
      policy.pooled && lag > 0 ? this.#ageOfOldest(now, positions[0]?.since, waitByOffset) : waitByOffset;
    const [first] = arrivals.snapshots;
    this.hasRecordsOfUnknownAge = read.some((offset, partition) => offset < at(first?.ends ?? [], partition));
    const commitSeconds = progress.commitSeconds ?? DEFAULT_COMMIT_SECONDS;
    if (lag === 0 || isCalm(arrivals)) this.#calmAt = now;
    // A burst that began in a gap between two samples is as new as if it had begun in the gap's last second.
    else if (this.#calmAt === previousAt) this.#calmAt = Math.max(previousAt, now - 1);
    const groupInputs = group.inputsAt(now);
    const usefulPods = Math.ceil(usefulMembers(policy) / group.membersPerPod);
    return {
      policy: { ...policy, max: Math.min(policy.max, Math.max(policy.min, sample.replicas, usefulPods)) },
      isCapped: policy.max < usefulPods,
      sample,
      arrivals,
      lag,
      lagSeconds,
      commitSeconds,
      ...groupInputs,
      isOldestOvertaken: (lagSeconds ?? 0) - (waitByOffset ?? Infinity) > policy.targetSeconds,
      position: progress.position,
      stuck: progress.stuck,
      ignored:
        groupInputs.unassigned.length > 0 ? progress.stuck.union(new Set(groupInputs.unassigned)) : progress.stuck,
      capacity: capacity.measured ?? guess,
      measured: capacity.measured !== undefined,
      capacityIsOld: capacity.isOld(now),
      hiccupSeconds: capacity.hasHiccups(now) ? capacity.hiccupAt(now) : 0,
      proven: capacity.proven,
      commits: progress.commitSeconds !== undefined,
      isCommitOverdue: progress.isCommitOverdue,
      secondsSinceCalm: now - this.#calmAt,
      surges: this.#surges.past,
      drift: this.#surges.drift,
      isRising: this.#surges.isRising,
      saturationLimit: this.#saturation.replicas,
      isStepUnproven: this.#saturation.isStepUnproven,
    };
  }
}

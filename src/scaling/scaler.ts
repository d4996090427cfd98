/** Learns from one event type's samples. It reads no clock, so the same samples always give the same advice. */
import type { Learned } from '../api/learned.ts';
import type { ConsumerState, Recommendation } from '../model/recommendation.ts';
import { Arrivals } from './arrivals.ts';
import { usefulMembers } from './assignment.ts';
import { Backstop } from './backstop.ts';
import { decide } from './decide.ts';
import { diagnose } from './diagnose.ts';
import { Group } from './group.ts';
import type { ScalingInputs } from './inputs.ts';
import { Isolation } from './isolation.ts';
import { Progress } from './progress.ts';
import { LONGEST_GAP_SECONDS, type Sample, type ScalingPolicy } from './sample.ts';
import { SaturationDetector } from './saturation.ts';
import { Patience, StabilizationWindow } from './stabilization-window.ts';
import { Surges } from './surges.ts';
import { at, sum } from './vectors.ts';
import { WarmUp } from './warm-up.ts';
import { figure } from './wording.ts';

/** Records a second, for a member that nothing is known of. */
const GUESSED_CAPACITY = 100;
/** The default of Java and librdkafka. */
const USUAL_COMMIT_SECONDS = 5;

function waitOf({ at: now, positions }: Sample, arrivals: Arrivals): number | undefined {
  let oldest = now;
  for (const [partition, { read, end, since }] of positions.entries()) {
    if (read >= end) continue;
    // A record's own timestamp is the producer's word, and counts only for one that was there before we looked.
    const seen =
      arrivals.timeOf(partition, read) ?? (since === undefined ? undefined : Math.min(since, now - arrivals.span));
    if (seen === undefined) return undefined;
    oldest = Math.min(oldest, seen);
  }
  return now - oldest;
}

export class Scaler {
  /** Whether records wait that were there before the first sample. */
  hasAgelessRecords = false;
  readonly #arrivals = new Arrivals();
  readonly #group: Group;
  readonly #surges: Surges;
  readonly #backstop = new Backstop();
  readonly #warmUp = new WarmUp();
  readonly #isolation = new Isolation();
  readonly #progress = new Progress();
  readonly #ceiling = new SaturationDetector();
  readonly #patience = new Patience();
  readonly #dwell = new StabilizationWindow();
  readonly #knownCapacity: number;
  /** What an earlier scaler had measured, until this one can use it. */
  #inherited: number | undefined;
  #calmAt = -Infinity;
  #oldest: { since: number; arrivedAt: number } | undefined;
  #state: ConsumerState | undefined;

  /** `knownCapacity` is what a pod was once seen to process, measured or not. It only improves the first guess. */
  constructor(learned: Learned = {}, knownCapacity = 0) {
    this.#group = new Group(learned);
    this.#surges = new Surges(learned);
    this.#inherited = learned.consumerCapacity;
    this.#knownCapacity = knownCapacity;
  }

  /** What a successor should know. */
  get learned(): Learned {
    const { past, current, drift } = this.#surges;
    const capacity = this.#progress.capacity.measured ?? this.#inherited;
    const start = this.#group.start.timed;
    const surges = (current ? [...past, current] : past).map(({ at, rate, records }) => ({
      at: Math.round(at),
      rate: figure(rate),
      records: figure(records),
    }));
    return {
      consumerCapacity: capacity && Number(capacity.toPrecision(3)),
      consumersPerPod: this.#group.membersPerPod,
      startSeconds: start && Math.ceil(start),
      pauseSeconds: figure(this.#group.pauseSeconds),
      drift: figure(drift),
      surges: surges.length > 0 ? surges : undefined,
    };
  }

  /** False if partitions were added, or a topic has lost records. That takes a new scaler. */
  continuesWith({ positions }: Pick<Sample, 'positions'>): boolean {
    const { ends } = this.#arrivals.latest;
    return (
      ends.length === 0 ||
      (ends.length === positions.length && positions.every(({ end }, index) => end >= at(ends, index)))
    );
  }

  /** The next pods must show anew that they commit. */
  forgetCommits(): void {
    this.#progress.commitSeconds = undefined;
  }

  get isResizing(): boolean {
    return this.#group.resizing !== undefined;
  }

  /** Whether nothing has arrived in the last few seconds. */
  get isQuiet(): boolean {
    return this.#arrivals.rate(LONGEST_GAP_SECONDS) === 0;
  }

  /** Whether the next sample should describe the group. */
  wantsMembership(now: number): boolean {
    return this.#group.wantsDescription(now);
  }

  recommend(sample: Sample, goal: ScalingPolicy): Recommendation {
    const picture = this.#learn(sample, goal);
    const forecast = decide(picture);
    const wish = this.#isolation.over(this.#backstop.over(forecast, picture, forecast.floor), picture);
    const { replicas, why } = this.#dwell.over(this.#patience.over(wish, sample, goal.downAfterSeconds), sample);
    const state = (this.#state = diagnose(picture, this.#state));
    const { lag, lagSeconds, membersPerPod } = picture;
    const { measured, proven } = this.#progress.capacity;
    const capacity = measured ?? Math.max(proven, this.#knownCapacity / membersPerPod);
    const bounded = Math.max(goal.min, Math.min(goal.max, replicas));
    return {
      replicas: bounded,
      from: sample.replicas,
      why,
      state,
      lag,
      lagSeconds,
      capacity: capacity > 0 ? capacity * membersPerPod : undefined,
      learned: goal.min < goal.max ? this.learned : undefined,
    };
  }

  /** For metrics, over the last half minute. */
  get rates() {
    const arriving = this.#arrivals.spread(this.#arrivals.rate(30), 30);
    const total = sum(arriving);
    return {
      arrival: this.#arrivals.span > 0 ? total : undefined,
      processing: this.#progress.rate,
      skew: total > 0 ? (arriving.reduce((a, b) => Math.max(a, b)) * arriving.length) / total : undefined,
    };
  }

  /** A producer's clock dates a record, and may be wrong. So the date only tells that the oldest is still the same, unless nothing else is known. */
  #ageOfOldest(now: number, since: number | undefined, inTurn: number | undefined): number | undefined {
    if (since === undefined) return inTurn;
    if (!this.#oldest || Math.abs(since - this.#oldest.since) > 0.05)
      this.#oldest = { since, arrivedAt: inTurn === undefined ? since : now - inTurn };
    return Math.max(0, now - this.#oldest.arrivedAt);
  }

  #learn(sample: Sample, goal: ScalingPolicy): ScalingInputs {
    const { at: now, positions } = sample;
    const [arrivals, group, progress] = [this.#arrivals, this.#group, this.#progress];
    const read = positions.map((position) => position.read);
    const gap = now - arrivals.latest.at;
    arrivals.add(
      now,
      positions.map(({ end }) => end),
      read,
    );
    if (group.update(sample, goal) || gap > LONGEST_GAP_SECONDS)
      progress.restart(now, read, group.rebalancing ? undefined : group.split);
    const { capacity } = progress;
    const guess = Math.max(
      capacity.proven,
      this.#inherited ?? Math.max(this.#knownCapacity / group.membersPerPod, GUESSED_CAPACITY),
    );
    progress.advance(read, arrivals, capacity.measured ?? guess, goal.targetSeconds);
    if (!group.resizing) this.#ceiling.update(now, sample.replicas, progress.load, capacity.measured ?? Infinity);
    if (this.#inherited !== undefined && !group.rebalancing && progress.hasBearings) {
      if (capacity.measured === undefined) capacity.restore(this.#inherited);
      this.#inherited = undefined;
    }
    this.#warmUp.update(now, group.split.members, group.start.seconds, capacity);
    this.#surges.update(arrivals, group.start.seconds);
    const lag = positions.reduce((total, { read, end, gaps = 0 }) => total + end - read - gaps, 0);
    const inTurn = waitOf(sample, arrivals);
    const lagSeconds = goal.pooled && lag > 0 ? this.#ageOfOldest(now, positions[0]?.since, inTurn) : inTurn;
    const [first] = arrivals.snapshots;
    this.hasAgelessRecords = read.some((offset, partition) => offset < at(first?.ends ?? [], partition));
    const commitSeconds = progress.commitSeconds ?? USUAL_COMMIT_SECONDS;
    if (lag === 0 || (arrivals.span > 10 && arrivals.rate(1) <= 2 * arrivals.rate(30, 1))) this.#calmAt = now;
    const outlook = group.outlook(now);
    const usefulPods = Math.ceil(usefulMembers(goal) / group.membersPerPod);
    return {
      goal: { ...goal, max: Math.min(goal.max, Math.max(goal.min, sample.replicas, usefulPods)) },
      isCapped: goal.max < usefulPods,
      sample,
      arrivals,
      lag,
      lagSeconds,
      commitSeconds,
      ...outlook,
      overtaken: (lagSeconds ?? 0) - (inTurn ?? Infinity) > goal.targetSeconds,
      position: progress.position,
      stuck: progress.stuck,
      ignored: outlook.unassigned.length > 0 ? progress.stuck.union(new Set(outlook.unassigned)) : progress.stuck,
      capacity: capacity.measured ?? guess,
      measured: capacity.measured !== undefined,
      capacityIsOld: capacity.isOld(now),
      hiccupSeconds: capacity.hasHiccups(now) ? capacity.hiccupAt(now) : 0,
      proven: capacity.proven,
      commits: progress.commitSeconds !== undefined,
      stalling: progress.stalling,
      surgeFor: now - this.#calmAt,
      surges: this.#surges.past,
      drift: this.#surges.drift,
      isRising: this.#surges.isRising,
      ceiling: this.#ceiling.replicas,
      inDoubt: this.#ceiling.inDoubt,
    };
  }
}

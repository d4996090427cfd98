/** Chooses a group's size from what the scaler has learned, and gives the reason for it. */
import type { ScalingInputs } from './inputs.ts';
import { arePodsFailing, isKnownToFail, isOutage, missingPods } from './pods.ts';
import { reserveOf, sizeForRate } from './reserve.ts';
import { fallingRate, headroom, isDrained, risingRate, scaleDownSize, scaleUpSize, trialSize } from './sizing.ts';
import { recordsAre, roundEstimate } from './wording.ts';

export interface SizeDecision {
  replicas: number;
  why: string;
}

/** This is long enough that a steady trickle does not stop and start a pod for each record. */
const SCALE_TO_ZERO_AFTER_SECONDS = 30;
/** A burst is a rate `BURST_FACTOR` times the earlier one, reached within `BURST_SECONDS`. Noise stays below that. */
const BURST_FACTOR = 4;
const BURST_SECONDS = 3;
/** The earlier rate is taken from this far back. */
const BURST_BASELINE_SECONDS = 30;
/** A step on a guess goes to at most this fraction of the maximum, which leaves room for a second step. */
const MAX_GUESS_FRACTION = 1 / 2;
/** A step on a guess may always go to this size, because a smaller limit would allow no step at all. */
const MIN_GUESS_LIMIT = 2;
/** The records per second assumed for a member that has processed nothing yet. It only keeps the arithmetic finite. */
const MIN_CAPACITY = 0.01;
/**
 * Reserve pods are removed only once the reserve is too large by this factor, so that noise does not move the size back
 * and forth.
 */
const RESERVE_SLACK = 1.05;

function describeLoad({ capacity, measured, membersPerPod, lag }: ScalingInputs, rate: number): string {
  const perPod = `a pod processes ${measured ? 'about' : 'at least'} ${roundEstimate(capacity * membersPerPod)}`;
  return `${recordsAre(lag)} waiting, ${roundEstimate(rate)} arriving a second, and ${perPod}`;
}

/**
 * Scales up before the capacity has been measured. Steady lag is ignored then, because it may only reflect the commit
 * interval. A sudden backlog cannot wait for a measurement, so it gets a step based on the guessed capacity.
 */
function scaleUpOnGuess(inputs: ScalingInputs): SizeDecision | undefined {
  const { arrivals, sample, policy, secondsSinceCalm, lag } = inputs;
  const isBurst =
    secondsSinceCalm <= BURST_SECONDS &&
    arrivals.rate(BURST_SECONDS) > BURST_FACTOR * arrivals.rate(BURST_BASELINE_SECONDS, BURST_SECONDS);
  const limit = Math.max(MIN_GUESS_LIMIT, Math.ceil(policy.max * MAX_GUESS_FRACTION));
  const replicas = isBurst ? Math.min(scaleUpSize(inputs, 0), limit) : 0;
  const why = `after a burst, ${recordsAre(lag)} waiting, and what a pod can process is not known yet`;
  return replicas > sample.replicas ? { replicas, why } : undefined;
}

/** Computes the size for the pods that work, and then adds the number of missing pods. */
function scaleUpAroundMissingPods(inputs: ScalingInputs): SizeDecision | undefined {
  const { sample, policy } = inputs;
  const missing = missingPods(inputs);
  const decision = scaleUp({
    ...inputs,
    sample: { ...sample, replicas: sample.replicas - missing, podProblem: undefined },
    policy: { ...policy, max: policy.max - missing },
    hasOverduePods: false,
    pendingResize: undefined,
  });
  return decision && { ...decision, replicas: decision.replicas + missing };
}

function scaleUp(inputs: ScalingInputs): SizeDecision | undefined {
  const {
    sample,
    policy,
    measured,
    hasOverduePods,
    awaitsNewPods,
    saturationLimit = Infinity,
    isStepUnproven,
  } = inputs;
  if (isKnownToFail(inputs) || sample.replicas >= Math.min(policy.max, saturationLimit) || isStepUnproven)
    return undefined;
  if (!measured) return scaleUpOnGuess(inputs);
  if (hasOverduePods) return awaitsNewPods || arePodsFailing(inputs) ? undefined : scaleUpAroundMissingPods(inputs);
  const rate = risingRate(inputs);
  const replicas = Math.min(scaleUpSize(inputs, rate + headroom(inputs)), saturationLimit);
  return replicas > sample.replicas ? { replicas, why: describeLoad(inputs, rate) } : undefined;
}

/** A guessed capacity may add pods, but only a rate that a pod has been seen to reach may remove any. */
const withSafeCapacity = (inputs: ScalingInputs) =>
  inputs.measured ? inputs : { ...inputs, capacity: Math.max(inputs.proven, MIN_CAPACITY) };

function scaleDown(inputs: ScalingInputs): SizeDecision | undefined {
  const {
    sample,
    policy,
    arrivals,
    lag,
    isCommitOverdue,
    pendingResize,
    hasOverduePods,
    saturationLimit = Infinity,
  } = inputs;
  if (sample.replicas > saturationLimit)
    return { replicas: saturationLimit, why: 'more pods processed no more records' };
  if (sample.replicas <= policy.min) return undefined;
  const quiet =
    lag === 0 && arrivals.span >= SCALE_TO_ZERO_AFTER_SECONDS && arrivals.rate(SCALE_TO_ZERO_AFTER_SECONDS) === 0;
  if (quiet && policy.min === 0 && !sample.positions.some((it) => it.awaitsMore))
    return { replicas: 0, why: `nothing is waiting, and nothing has arrived for ${SCALE_TO_ZERO_AFTER_SECONDS} s` };
  const safe = withSafeCapacity(inputs);
  const isResizing = pendingResize && !hasOverduePods;
  if (isCommitOverdue || isOutage(inputs) || isResizing || !isDrained(safe)) return undefined;
  const replicas = scaleDownSize(safe);
  const why = quiet ? 'nothing is waiting, and nothing arrives' : describeLoad(safe, fallingRate(safe));
  if (replicas !== undefined) return { replicas, why };
  const trial = trialSize(safe);
  return trial === undefined ? undefined : { replicas: trial, why: `testing whether fewer pods keep up; ${why}` };
}

function followLoad(inputs: ScalingInputs): SizeDecision {
  const { sample, lag } = inputs;
  if (sample.replicas > 0)
    return scaleUp(inputs) ?? scaleDown(inputs) ?? { replicas: sample.replicas, why: 'its lag calls for no change' };
  if (lag === 0) return { replicas: 0, why: 'nothing is waiting' };
  // Scaling up from zero starts at least one pod, so the forecast asks whether that pod would be enough.
  const { startSeconds: delay, pauseSeconds: pause } = inputs;
  const withOnePod = { ...inputs, sample: { ...sample, replicas: 1 }, pendingResize: { delay, pause } };
  return scaleUp(withOnePod) ?? { replicas: 1, why: `${recordsAre(lag)} waiting` };
}

/** Returns the size that the reserve needs. Existing pods stay unless there are clearly too many. */
function reservedSize(inputs: ScalingInputs, rate: number): number {
  const { sample, measured, saturationLimit = Infinity } = inputs;
  const kept = Math.min(sample.replicas, sizeForRate(withSafeCapacity(inputs), RESERVE_SLACK * rate));
  const mayGrow = measured && (sample.replicas === 0 || !arePodsFailing(inputs));
  return Math.min(saturationLimit, Math.max(kept, mayGrow ? sizeForRate(inputs, rate) : 1));
}

/** The result's `floor` is the smallest size above zero that the group may have now. */
export function decide(inputs: ScalingInputs): SizeDecision & { floor: number } {
  const { policy } = inputs;
  const reserve = policy.min < policy.max ? reserveOf(inputs) : undefined;
  const reserved = reserve ? reservedSize(inputs, reserve.rate) : 0;
  const floor = Math.max(1, policy.min, reserved);
  // If the user allows scaling to zero, that takes precedence over a reserve, unless a surge is due.
  const min = policy.min === 0 && !reserve?.isDue ? 0 : floor;
  const decision = followLoad({ ...inputs, policy: { ...policy, min } });
  const isShort = decision.replicas < reserved && (decision.replicas > 0 || min > 0);
  return reserve && isShort ? { replicas: reserved, why: reserve.why, floor } : { ...decision, floor };
}

/** The size for a picture, with its reason. */
import type { ScalingInputs } from './inputs.ts';
import { arePodsFailing, isKnownToFail, isOutage, missingPods } from './pods.ts';
import { reserveOf, sizeForRate } from './reserve.ts';
import { fallingRate, grownSize, headroom, isDrained, risingRate, shrunkSize, trialSize } from './sizing.ts';
import { figure, records } from './wording.ts';

export interface Decision {
  replicas: number;
  why: string;
}

/** Long enough that a steady trickle does not stop and start a pod for each record. */
const SLEEP_AFTER_SECONDS = 30;
/** A burst is this many times the earlier rate, within these seconds. */
const BURST_FACTOR = 4;
const BURST_SECONDS = 3;
/** Records a second, for a member that has not been seen to do anything. It only keeps the arithmetic finite. */
const LEAST_CAPACITY = 0.01;
/** Pods of a reserve go only once it is this much too large, so that noise does not move the size back and forth. */
const RESERVE_SLACK = 1.05;

function becauseOfLoad({ capacity, measured, membersPerPod, lag }: ScalingInputs, rate: number): string {
  const each = `a pod processes ${measured ? 'about' : 'at least'} ${figure(capacity * membersPerPod)}`;
  return `${records(lag)} waiting, ${figure(rate)} arriving a second, and ${each}`;
}

/**
 * Without a measured capacity, steady lag says nothing: it may be only the commit interval. A sudden backlog cannot wait
 * for a measurement, so it gets a step on a guess, which leaves room for a second step to be compared with it.
 */
function onGuess(picture: ScalingInputs): Decision | undefined {
  const { arrivals, sample, goal, surgeFor, lag } = picture;
  const sudden =
    surgeFor <= BURST_SECONDS && arrivals.rate(BURST_SECONDS) > BURST_FACTOR * arrivals.rate(30, BURST_SECONDS);
  const replicas = sudden ? Math.min(grownSize(picture, 0), Math.max(2, Math.ceil(goal.max / 2))) : 0;
  const why = `after a burst, ${records(lag)} waiting, and what a pod can process is not known yet`;
  return replicas > sample.replicas ? { replicas, why } : undefined;
}

/** Sizes the group that does work, and adds the pods that do not. */
function growAroundMissingPods(picture: ScalingInputs): Decision | undefined {
  const { sample, goal } = picture;
  const missing = missingPods(picture);
  const decision = grow({
    ...picture,
    sample: { ...sample, replicas: sample.replicas - missing, trouble: undefined },
    goal: { ...goal, max: goal.max - missing },
    shorthanded: false,
    pending: undefined,
  });
  return decision && { ...decision, replicas: decision.replicas + missing };
}

function grow(picture: ScalingInputs): Decision | undefined {
  const { sample, goal, measured, shorthanded, awaitsNewPods, ceiling = Infinity, inDoubt } = picture;
  if (isKnownToFail(picture) || sample.replicas >= Math.min(goal.max, ceiling) || inDoubt) return undefined;
  if (!measured) return onGuess(picture);
  if (shorthanded) return awaitsNewPods || arePodsFailing(picture) ? undefined : growAroundMissingPods(picture);
  const rate = risingRate(picture);
  const replicas = Math.min(grownSize(picture, rate + headroom(picture)), ceiling);
  return replicas > sample.replicas ? { replicas, why: becauseOfLoad(picture, rate) } : undefined;
}

/** A guess may add pods, but only what a pod has been seen to do may remove any. */
const withSafeCapacity = (picture: ScalingInputs) =>
  picture.measured ? picture : { ...picture, capacity: Math.max(picture.proven, LEAST_CAPACITY) };

function shrink(picture: ScalingInputs): Decision | undefined {
  const { sample, goal, arrivals, lag, stalling, pending, shorthanded, ceiling = Infinity } = picture;
  if (sample.replicas > ceiling) return { replicas: ceiling, why: 'more pods processed no more records' };
  if (sample.replicas <= goal.min) return undefined;
  const quiet = lag === 0 && arrivals.span >= SLEEP_AFTER_SECONDS && arrivals.rate(SLEEP_AFTER_SECONDS) === 0;
  if (quiet && goal.min === 0 && !sample.positions.some((it) => it.awaitsMore))
    return { replicas: 0, why: `nothing is waiting, and nothing has arrived for ${SLEEP_AFTER_SECONDS} s` };
  const safe = withSafeCapacity(picture);
  if (stalling || isOutage(picture) || (pending && !shorthanded) || !isDrained(safe)) return undefined;
  const replicas = shrunkSize(safe);
  const why = quiet ? 'nothing is waiting, and nothing arrives' : becauseOfLoad(safe, fallingRate(safe));
  if (replicas !== undefined) return { replicas, why };
  const trial = trialSize(safe);
  return trial === undefined ? undefined : { replicas: trial, why: `trying whether fewer keep up; ${why}` };
}

function followLoad(picture: ScalingInputs): Decision {
  const { sample, lag } = picture;
  if (sample.replicas > 0)
    return grow(picture) ?? shrink(picture) ?? { replicas: sample.replicas, why: 'its lag calls for no change' };
  if (lag === 0) return { replicas: 0, why: 'nothing is waiting' };
  const { startSeconds: delay, pauseSeconds: pause } = picture;
  return (
    grow({ ...picture, sample: { ...sample, replicas: 1 }, pending: { delay, pause } }) ?? {
      replicas: 1,
      why: `${records(lag)} waiting`,
    }
  );
}

/** The size for the reserve. Present pods stay unless they are clearly too many for it. */
function reservedSize(picture: ScalingInputs, rate: number): number {
  const { sample, measured, ceiling = Infinity } = picture;
  const kept = Math.min(sample.replicas, sizeForRate(withSafeCapacity(picture), RESERVE_SLACK * rate));
  const mayGrow = measured && (sample.replicas === 0 || !arePodsFailing(picture));
  return Math.min(ceiling, Math.max(kept, mayGrow ? sizeForRate(picture, rate) : 1));
}

/** `floor` is the least that it may have now, and above zero. */
export function decide(picture: ScalingInputs): Decision & { floor: number } {
  const { goal } = picture;
  const reserve = goal.min < goal.max ? reserveOf(picture) : undefined;
  const reserved = reserve ? reservedSize(picture, reserve.rate) : 0;
  const floor = Math.max(1, goal.min, reserved);
  // A user who allows sleep prefers that to a reserve, unless a surge is due.
  const min = goal.min === 0 && !reserve?.isDue ? 0 : floor;
  const decision = followLoad({ ...picture, goal: { ...goal, min } });
  const isShort = decision.replicas < reserved && (decision.replicas > 0 || min > 0);
  return reserve && isShort ? { replicas: reserved, why: reserve.why, floor } : { ...decision, floor };
}

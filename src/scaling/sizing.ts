/** How many pods the load needs. */
import { sizesBetween, widthOf } from './assignment.ts';
import { forecast, NO_CHANGE, type Change, type Checkpoint } from './forecast.ts';
import type { ScalingInputs } from './inputs.ts';
import { isTight, LEAST_BUDGET, NOTICE_SECONDS, SAFE } from './timing.ts';
import { at, byOwner, sum, type Vector } from './vectors.ts';

/** The part of `targetLag` that may build up before more pods come. */
const SPENT = 0.9;
/** The part of it that is kept for a hiccup. More would cost pods all the time, to spare the few records behind one. */
const MOST_FOR_HICCUP = 0.2;
/** A member's place between two commits is known to about this part of their interval. */
const RECKONING_ERROR = 0.1;
/**
 * Under a rising load, only this part of the budget is used. The step will be needed anyway, and may bring too little
 * spare capacity to work off a backlog.
 */
const RISING = 0.25;
/** Under a rising load, or where a step down cannot be undone in time, it must allow for this many times the present rate. */
const SPARE = 1.15;
/** A size must last this many times as long as a change takes, to be worth its rebalance. */
const STAY = 3;
/** Below this part of the pods, a step down that saves half as much must last four times as long, since small steps come often. */
const LARGE_SAVING = 0.5;
/** A rebalance disturbs more than its pause shows, so no change counts as quicker than this. */
const CHEAPEST_CHANGE_SECONDS = 10;
/** A lower rate must have held this long, which is four of the usual commit intervals. */
const CALM_SECONDS = 20;
/** A drop by this factor is no noise, so it is believed in half that time. */
const SHARP_DROP = 3;
/** A step down takes the partitions' shares of the load from this long. */
const SHARES_SECONDS = 120;
/** A rate from fewer records than this is mostly chance. */
const COUNTED_RECORDS = 20;
/** A rise is looked for over these spans. The shortest is the noisiest, so only this part of its rate is believed. */
const RATE_SPANS = { long: 15, short: 5, shortest: 1, trustInShortest: 0.95 };
/** A step up takes the shares from the usual span, or from the short one if the rate in that is higher by this factor. */
const NEW_SHARES = { usualSeconds: 30, shortSeconds: 10, factor: 1.2 };
/** Where no size is on time, a gain of less than this part of one pod's work is none. */
const NO_GAIN = 0.1;
/** Where a partition is too much even for a pod of its own, each further pod must gain this part of its work. */
const GAIN_BESIDE_HOT = 0.25;
/** A trial leaves at most this part of the pods, so that few trials find a much higher capacity. */
const TRIAL_KEEPS = 0.75;
/** Between two trials of a smaller size. It takes that long for a small shortfall to show as a backlog. */
const TRIAL_EVERY_SECONDS = 120;

const reactionOf = ({ startSeconds, pauseSeconds }: ScalingInputs) => startSeconds + pauseSeconds;

const stayOf = (picture: ScalingInputs) => STAY * Math.max(reactionOf(picture), CHEAPEST_CHANGE_SECONDS);

/** The rest of the target is for the rebalance, for the error in reckoning between commits, and for a hiccup. */
function budgetOf({ goal: { targetSeconds }, pauseSeconds, commitSeconds, hiccupSeconds }: ScalingInputs): number {
  const margin =
    pauseSeconds + RECKONING_ERROR * commitSeconds + Math.min(hiccupSeconds, MOST_FOR_HICCUP * targetSeconds);
  return Math.max(LEAST_BUDGET * targetSeconds, SPENT * targetSeconds - margin);
}

/** Where it is not known how partitions would be split, the worse split counts. */
function overdueBySize(picture: ScalingInputs, rates: Vector, checkpoints: Checkpoint[], change: Change) {
  const { assignors, goal, membersPerPod } = picture;
  const overdue = forecast(picture, rates, checkpoints, change);
  return (replicas: number) =>
    Math.max(...assignors.map((assignor) => overdue(assignor(goal.topics, replicas * membersPerPod))));
}

function overdueAsItIs(picture: ScalingInputs, rates: Vector, checkpoints: Checkpoint[]): number {
  const { pending, split, sample } = picture;
  return pending
    ? overdueBySize(picture, rates, checkpoints, pending)(sample.replicas)
    : forecast(picture, rates, checkpoints, NO_CHANGE)(split);
}

/** Where a record takes seconds, it takes a longer span to count enough of them. */
const countingSeconds = ({ capacity }: ScalingInputs) => Math.min(SHARES_SECONDS, COUNTED_RECORDS / capacity);

/** Where pods start in time, a rise can be answered once it has come. Otherwise there must be room for it. */
export const headroom = (picture: ScalingInputs) => (isTight(picture) ? picture.drift : 0);

/** Two spans in a row make a rate. One alone is a batch, which counts as backlog. */
export function risingRate(picture: ScalingInputs): number {
  const { arrivals } = picture;
  const lasting = (span: number) => {
    const seconds = Math.max(span, countingSeconds(picture) / 4);
    return Math.min(arrivals.rate(2 * seconds, seconds), arrivals.rate(seconds));
  };
  return Math.max(
    lasting(RATE_SPANS.long),
    lasting(RATE_SPANS.short),
    RATE_SPANS.trustInShortest * lasting(RATE_SPANS.shortest),
  );
}

/** The fewest pods that keep every record on time, if the present ones would not until more could come. */
export function grownSize(picture: ScalingInputs, rate: number): number {
  const { goal, sample, arrivals, capacity, startSeconds, pauseSeconds } = picture;
  const [reaction, budget] = [reactionOf(picture), budgetOf(picture)];
  // A new load may fall on other partitions than the old.
  const { usualSeconds, shortSeconds, factor } = NEW_SHARES;
  const isNew = arrivals.rate(shortSeconds) > factor * arrivals.rate(usualSeconds);
  const rates = arrivals.spread(rate, Math.max(countingSeconds(picture), isNew ? shortSeconds : usualSeconds));
  const tolerated = picture.isRising ? Math.min(budget, Math.max(RISING * budget, picture.commitSeconds)) : budget;
  const alarms = [budget, reaction + NOTICE_SECONDS].map((after) => ({ after, limit: tolerated }));
  if (overdueAsItIs(picture, rates, alarms) < 1) return sample.replicas;

  const limit = SAFE * goal.targetSeconds;
  const horizon = Math.max(limit, reaction) + stayOf(picture);
  const soon = [reaction, (reaction + limit) / 2, limit, limit + reaction].filter((after) => after >= reaction);
  const checkpoints = [...soon.map((after) => ({ after, limit })), { after: horizon, limit: tolerated }];
  const overdueWith = overdueBySize(picture, rates, checkpoints, { delay: startSeconds, pause: pauseSeconds });
  const options: { size: number; overdue: number }[] = [];
  for (const size of sizesBetween(sample.replicas, goal.max, goal.topics)) {
    const overdue = size === sample.replicas ? overdueAsItIs(picture, rates, checkpoints) : overdueWith(size);
    if (overdue < 1) return size;
    options.push({ size, overdue });
  }
  // No size is on time, so it takes the fewest pods that come close to the best.
  const podsWork = capacity * sum(checkpoints.map(({ after }) => after - reaction));
  const price = !goal.pooled && rates.some((it) => it >= capacity) ? GAIN_BESIDE_HOT * podsWork : 0;
  const costs = options.map(({ size, overdue }) => overdue + price * size);
  const least = Math.min(...costs);
  return options.find((_, index) => at(costs, index) <= least + NO_GAIN * podsWork)?.size ?? sample.replicas;
}

/** Whether no member has more than two seconds' work in hand. */
export function isDrained({ arrivals, position, split, capacity, ignored }: ScalingInputs): boolean {
  const backlog = arrivals.latest.ends.map((end, index) => (ignored.has(index) ? 0 : end - at(position, index)));
  return Math.max(...byOwner(backlog, split.owners, split.members)) <= Math.max(1, 2 * capacity * widthOf(split));
}

export function fallingRate(picture: ScalingInputs): number {
  const { arrivals } = picture;
  const rateOver = (span: number) => {
    const seconds = Math.max(span, countingSeconds(picture));
    return Math.max(arrivals.rate(seconds, seconds / 2), arrivals.rate(seconds / 2));
  };
  const latest = rateOver(CALM_SECONDS / 2);
  const earlier = rateOver(CALM_SECONDS);
  return SHARP_DROP * latest < earlier ? latest : earlier;
}

/** Tells whether a smaller size would stay within the budget for `stay` seconds, and at least until it could be undone. */
function endurance(picture: ScalingInputs): (size: number, stay: number) => boolean {
  const { arrivals, capacity, membersPerPod, pauseSeconds, commitSeconds, ignored } = picture;
  const [reaction, budget] = [reactionOf(picture), budgetOf(picture)];
  const limit = Math.max(picture.isRising ? RISING * budget : budget, pauseSeconds + 1);
  const rates = arrivals
    .spread(
      (picture.isRising || isTight(picture) ? SPARE : 1) * fallingRate(picture) + headroom(picture),
      SHARES_SECONDS,
    )
    .map((rate, partition) => (ignored.has(partition) ? 0 : rate));
  return (size, stay) => {
    const horizon = reaction + Math.max(2 * commitSeconds + stay, budget);
    if (sum(rates) * (horizon - limit) > size * membersPerPod * capacity * horizon) return false;
    const checkpoints = [pauseSeconds, budget, horizon].map((after) => ({ after, limit }));
    return overdueBySize(picture, rates, checkpoints, { delay: 0, pause: pauseSeconds })(size) < 1;
  };
}

function smallerSizes(picture: ScalingInputs): number[] {
  const { goal, sample, arrivals } = picture;
  const fewest = Math.max(1, goal.min);
  return arrivals.span < CALM_SECONDS ? [] : sizesBetween(fewest, sample.replicas - 1, goal.topics);
}

/**
 * The fewest pods that would last for a worthwhile stay: the less it saves, the longer. They may slowly fall behind, since
 * that is what the target is for.
 */
export function shrunkSize(picture: ScalingInputs): number | undefined {
  const lasts = endurance(picture);
  const stayFor = (saving: number) => (stayOf(picture) / saving) * Math.max(1, LARGE_SAVING / saving);
  return smallerSizes(picture).find((size) => lasts(size, stayFor(1 - size / picture.sample.replicas)));
}

/** Only a backlog can show that pods have become faster. So now and then a size is tried that may prove too small. */
export function trialSize(picture: ScalingInputs): number | undefined {
  const { sample, capacityIsOld, steadySince, ignored } = picture;
  if (!capacityIsOld || isTight(picture) || ignored.size > 0 || sample.at - steadySince < TRIAL_EVERY_SECONDS)
    return undefined;
  const lasts = endurance(picture);
  const sizes = smallerSizes(picture).filter((size) => lasts(size, 0));
  return sizes.findLast((size) => size <= TRIAL_KEEPS * sample.replicas) ?? sizes[0];
}

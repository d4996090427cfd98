/** How many pods the load needs. */
import { sizesBetween, widthOf } from './assignment.ts';
import { forecast, NO_CHANGE, type Change, type Checkpoint } from './forecast.ts';
import type { Picture } from './picture.ts';
import { at, byOwner, sum, type Vector } from './vectors.ts';

/** Parts of `targetLag`: what may build up before more pods are called, and what a new size must keep to. */
const SPENT = 0.9;
const SAFE = 0.95;
/** A size must last this many times as long as a change takes, to be worth its rebalance. */
const STAY = 3;
/** A rebalance disturbs more than its pause shows, so no change counts as quicker than this. */
const CHEAPEST_CHANGE_SECONDS = 10;
/** A lower rate must have held this long. */
const CALM_SECONDS = 20;
/** Between two trials of a smaller size. */
const TRIAL_EVERY_SECONDS = 120;

const reactionOf = ({ startSeconds, pauseSeconds }: Picture) => startSeconds + pauseSeconds;

const stayOf = (picture: Picture) => STAY * Math.max(reactionOf(picture), CHEAPEST_CHANGE_SECONDS);

/** The rest of the target is for the rebalance, and for the error in reckoning between commits. */
const budgetOf = ({ goal, pauseSeconds, commitSeconds }: Picture) =>
  Math.max(goal.targetSeconds / 4, SPENT * goal.targetSeconds - pauseSeconds - commitSeconds / 10);

/** Where it is not known how partitions would be split, the worse split counts. */
function overdueBySize(picture: Picture, rates: Vector, checkpoints: Checkpoint[], change: Change) {
  const { assignors, goal, membersPerPod } = picture;
  const overdue = forecast(picture, rates, checkpoints, change);
  return (replicas: number) =>
    Math.max(...assignors.map((assignor) => overdue(assignor(goal.topics, replicas * membersPerPod))));
}

function overdueAsItIs(picture: Picture, rates: Vector, checkpoints: Checkpoint[]): number {
  const { pending, split, sample } = picture;
  return pending
    ? overdueBySize(picture, rates, checkpoints, pending)(sample.replicas)
    : forecast(picture, rates, checkpoints, NO_CHANGE)(split);
}

/** Where a record takes seconds, it takes a longer span to count enough of them. */
const countingSeconds = ({ capacity }: Picture) => Math.min(120, 20 / capacity);

/** Two spans in a row make a rate. One alone is a batch, which counts as backlog. */
export function risingRate(picture: Picture): number {
  const { arrivals } = picture;
  const lasting = (span: number) => {
    const seconds = Math.max(span, countingSeconds(picture) / 4);
    return Math.min(arrivals.rate(2 * seconds, seconds), arrivals.rate(seconds));
  };
  return Math.max(lasting(15), lasting(5), 0.95 * lasting(1));
}

/** The fewest pods that keep every record on time, if the present ones would not until more could come. */
export function grownSize(picture: Picture, rate: number): number {
  const { goal, sample, arrivals, capacity, startSeconds, pauseSeconds } = picture;
  const [reaction, budget] = [reactionOf(picture), budgetOf(picture)];
  // A new load may fall on other partitions than the old.
  const rates = arrivals.spread(
    rate,
    Math.max(countingSeconds(picture), arrivals.rate(10) > 1.2 * arrivals.rate(30) ? 10 : 30),
  );
  const alarms = [budget, reaction + 2].map((after) => ({ after, limit: budget }));
  if (overdueAsItIs(picture, rates, alarms) < 1) return sample.replicas;

  const limit = SAFE * goal.targetSeconds;
  const horizon = Math.max(limit, reaction) + stayOf(picture);
  const soon = [reaction, (reaction + limit) / 2, limit, limit + reaction].filter((after) => after >= reaction);
  const checkpoints = [...soon.map((after) => ({ after, limit })), { after: horizon, limit: budget }];
  const overdueWith = overdueBySize(picture, rates, checkpoints, { delay: startSeconds, pause: pauseSeconds });
  const options: { size: number; overdue: number }[] = [];
  for (const size of sizesBetween(sample.replicas, goal.max, goal.topics)) {
    const overdue = size === sample.replicas ? overdueAsItIs(picture, rates, checkpoints) : overdueWith(size);
    if (overdue < 1) return size;
    options.push({ size, overdue });
  }
  // No size is on time. A gain of a tenth of one pod's work is none, and where a partition is too much even for a pod of
  // its own, each further pod must gain a quarter.
  const podsWork = capacity * sum(checkpoints.map(({ after }) => after - reaction));
  const price = !goal.pooled && rates.some((it) => it >= capacity) ? podsWork / 4 : 0;
  const costs = options.map(({ size, overdue }) => overdue + price * size);
  const least = Math.min(...costs);
  return options.find((_, index) => at(costs, index) <= least + podsWork / 10)?.size ?? sample.replicas;
}

/** Whether no member has more than two seconds' work in hand. */
export function isDrained({ arrivals, position, split, capacity, ignored }: Picture): boolean {
  const backlog = arrivals.latest.ends.map((end, index) => (ignored.has(index) ? 0 : end - at(position, index)));
  return Math.max(...byOwner(backlog, split.owners, split.members)) <= Math.max(1, 2 * capacity * widthOf(split));
}

/** The fewest pods that could bridge the start of more, should the recent peak return. Only a tight target needs any. */
function reserve({ goal, peakRate, capacity, membersPerPod, startSeconds, pauseSeconds }: Picture): number {
  const bridged = Math.max(0, SAFE * goal.targetSeconds - pauseSeconds) / (startSeconds + 2);
  return Math.ceil(((1 - bridged) * peakRate) / (capacity * membersPerPod));
}

export function fallingRate(picture: Picture): number {
  const seconds = Math.max(CALM_SECONDS, countingSeconds(picture));
  return Math.max(picture.arrivals.rate(seconds, seconds / 2), picture.arrivals.rate(seconds / 2));
}

/** Tells whether a smaller size would stay within the budget for `stay` seconds, and at least until it could be undone. */
function endurance(picture: Picture): (size: number, stay: number) => boolean {
  const { arrivals, capacity, membersPerPod, pauseSeconds, commitSeconds } = picture;
  const [reaction, budget] = [reactionOf(picture), budgetOf(picture)];
  const limit = Math.max(budget, pauseSeconds + 1);
  const rates = arrivals.spread(fallingRate(picture), 120);
  return (size, stay) => {
    const horizon = reaction + Math.max(2 * commitSeconds + stay, budget);
    if (sum(rates) * (horizon - limit) > size * membersPerPod * capacity * horizon) return false;
    const checkpoints = [pauseSeconds, budget, horizon].map((after) => ({ after, limit }));
    return overdueBySize(picture, rates, checkpoints, { delay: 0, pause: pauseSeconds })(size) < 1;
  };
}

function smallerSizes(picture: Picture): number[] {
  const { goal, sample, arrivals } = picture;
  const fewest = Math.max(1, goal.min, reserve(picture));
  return arrivals.span < CALM_SECONDS ? [] : sizesBetween(fewest, sample.replicas - 1, goal.topics);
}

/**
 * The fewest pods that would last for a worthwhile stay: the less it saves, the longer. They may slowly fall behind, since
 * that is what the target is for.
 */
export function shrunkSize(picture: Picture): number | undefined {
  const lasts = endurance(picture);
  return smallerSizes(picture).find((size) => lasts(size, stayOf(picture) / (1 - size / picture.sample.replicas)));
}

/** Only a backlog can show that pods have become faster. So now and then a size is tried that may prove too small. */
export function trialSize(picture: Picture): number | undefined {
  const { sample, capacityIsOld, steadySince, ignored } = picture;
  if (!capacityIsOld || ignored.size > 0 || sample.at - steadySince < TRIAL_EVERY_SECONDS) return undefined;
  const lasts = endurance(picture);
  const sizes = smallerSizes(picture).filter((size) => lasts(size, 0));
  return sizes.findLast((size) => size <= 0.75 * sample.replicas) ?? sizes[0];
}

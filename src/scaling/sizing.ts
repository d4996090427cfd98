/** How many pods the load needs. */
import { sizesBetween } from './assignment.ts';
import { forecast, NO_CHANGE, type Change, type Checkpoint } from './forecast.ts';
import type { Picture } from './picture.ts';
import { at, byOwner, sum, type Vector } from './vectors.ts';

/** Parts of `targetLag`: what may build up before more pods are called, and what a new size must keep to. */
const SPENT = 0.9;
const SAFE = 0.95;
/** A size must last this many times as long as a change takes, to be worth its rebalance. */
const STAY = 4;
/** A rebalance disturbs more than its pause shows, so no change counts as quicker than this. */
const CHEAPEST_CHANGE_SECONDS = 10;
/** A lower rate must have held this long. */
const CALM_SECONDS = 20;
/** After this long, a smaller size is tried even for a short stay, since only a backlog can show a higher capacity. */
const REMEASURE_SECONDS = 600;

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

/** Two spans in a row make a rate. One alone is a batch, which counts as backlog. */
export function risingRate({ arrivals }: Picture): number {
  const lasting = (seconds: number) => Math.min(arrivals.rate(2 * seconds, seconds), arrivals.rate(seconds));
  return Math.max(lasting(15), lasting(5), 0.95 * lasting(1));
}

/** The fewest pods that keep every record on time, if the present ones would not until more could come. */
export function grownSize(picture: Picture, rate: number): number {
  const { goal, sample, arrivals, capacity, startSeconds, pauseSeconds } = picture;
  const [reaction, budget] = [reactionOf(picture), budgetOf(picture)];
  const rates = arrivals.spread(rate, 30);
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
  // its own, each further pod must gain that much.
  const tenth = (capacity * (horizon - reaction)) / 10;
  const price = rates.some((it) => it >= capacity) ? tenth : 0;
  const costs = options.map(({ size, overdue }) => overdue + price * size);
  const least = Math.min(...costs);
  return options.find((_, index) => at(costs, index) <= least + tenth)?.size ?? sample.replicas;
}

/** Whether no member has more than two seconds' work in hand. */
export function isDrained({ arrivals, position, split, capacity, ignored }: Picture): boolean {
  const backlog = arrivals.latest.ends.map((end, index) => (ignored.has(index) ? 0 : end - at(position, index)));
  return Math.max(...byOwner(backlog, split.owners, split.members)) <= Math.max(1, 2 * capacity);
}

/** The fewest pods that could bridge the start of more, should the recent peak return. Only a tight target needs any. */
function reserve({ goal, peakRate, capacity, membersPerPod, startSeconds, pauseSeconds }: Picture): number {
  const bridged = Math.max(0, SAFE * goal.targetSeconds - pauseSeconds) / (startSeconds + 2);
  return Math.ceil(((1 - bridged) * peakRate) / (capacity * membersPerPod));
}

export const fallingRate = ({ arrivals }: Picture) =>
  Math.max(arrivals.rate(CALM_SECONDS, CALM_SECONDS / 2), arrivals.rate(CALM_SECONDS / 2));

/** The fewest pods that would last for a worthwhile stay. They may slowly fall behind: that is what the target is for. */
export function shrunkSize(picture: Picture): number {
  const { goal, sample, arrivals, capacity, membersPerPod, pauseSeconds, commitSeconds, capacityAge } = picture;
  if (arrivals.span < CALM_SECONDS) return sample.replicas;
  const [reaction, budget] = [reactionOf(picture), budgetOf(picture)];
  const probes = capacityAge > REMEASURE_SECONDS && sample.at - picture.steadySince > REMEASURE_SECONDS / 5;
  const limit = Math.max(budget, pauseSeconds + 1);
  const rates = arrivals.spread(fallingRate(picture), 120);
  const lasts = (size: number) => {
    // The less it saves, the longer it must last.
    const worth = probes ? 0 : stayOf(picture) / (1 - size / sample.replicas);
    const stay = Math.max(reaction + 2 * commitSeconds + worth, budget + reaction);
    if (sum(rates) * (stay - limit) > size * membersPerPod * capacity * stay) return false;
    const checkpoints = [pauseSeconds, budget, stay].map((after) => ({ after, limit }));
    return overdueBySize(picture, rates, checkpoints, { delay: 0, pause: pauseSeconds })(size) < 1;
  };
  return (
    sizesBetween(Math.max(1, goal.min, reserve(picture)), sample.replicas - 1, goal.topics).find(lasts) ??
    sample.replicas
  );
}

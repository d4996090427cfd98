/**
 * Uses the forecast to find how many pods the load needs, when scaling up and when scaling down.
 *
 * The budget is how long a record may wait before the scaler must act. The reaction time is the start of a pod plus the
 * pause of a rebalance.
 */
import { membersPerOwner, sizesBetween } from './assignment.ts';
import { forecast, NO_RESIZE, type ForecastDeadline, type ResizeTiming } from './forecast.ts';
import type { ScalingInputs } from './inputs.ts';
import { MIN_BUDGET_FRACTION, NOTICE_SECONDS, SAFE_TARGET_FRACTION, startsTooSlowly } from './timing.ts';
import { at, byOwner, sum, type Vector } from './vectors.ts';

/** The fraction of `targetLag` that a wait may reach before more pods join. The rest is a safety margin. */
const BUDGET_FRACTION = 0.9;
/**
 * At most this fraction of `targetLag` is set aside for a hiccup. More would cost pods all the time, only to spare the
 * few records behind a hiccup.
 */
const MAX_HICCUP_FRACTION = 0.2;
/** A member's position between two commits is known to about this fraction of the commit interval. */
const POSITION_ERROR_FRACTION = 0.1;
/**
 * Under a rising load, only this fraction of the budget is used. The scale-up will be needed anyway, and it may add too
 * little spare capacity to work off a backlog.
 */
const RISING_BUDGET_FRACTION = 0.25;
/**
 * Under a rising load, or if a scale-down cannot be undone in time, the smaller size must handle this many times the
 * current rate.
 */
const SPARE_RATE_FACTOR = 1.15;
/** A size must last this many times as long as a change takes, to be worth its rebalance. */
const MIN_STAY_FACTOR = 3;
/**
 * A scale-down that saves less than this fraction of the pods must last four times as long for half the saving, because
 * small steps would otherwise come often.
 */
const LARGE_SAVING = 0.5;
/** A rebalance disturbs more than its pause shows, so no change counts as quicker than this. */
const MIN_CHANGE_SECONDS = 10;
/** A lower rate must have lasted this long, which is four of the usual commit intervals. */
const CALM_SECONDS = 20;
/** A drop by this factor is no noise, so it is believed in half that time. */
const SHARP_DROP_FACTOR = 3;
/** A drop by this factor mirrors the smallest surge. A smaller drop may be a dip in a restless load. */
const CLEAR_DROP_FACTOR = 1.5;
/** A dip must last this long before it removes pods, which is about as far back as the arrivals are known. */
const DIP_SECONDS = 120;
/**
 * Unless the load has clearly dropped, the smaller size must handle this many times its rate. That is about the error
 * of the measured capacity, which would otherwise move the size back and forth.
 */
const DEAD_BAND_FACTOR = 1.05;
/** The load counts as being between two surges for this long after one, which spans the gaps of an hourly job. */
const BETWEEN_SURGES_SECONDS = 75 * 60;
/** A scale-down estimates the partitions' shares of the load from the arrivals of this period. */
const SHARES_SECONDS = 120;
/** A rate from fewer records than this is mostly chance. */
const COUNTED_RECORDS = 20;
/** A rise is looked for over these spans. The shortest is the noisiest, so only this part of its rate is believed. */
const RATE_SPANS = { long: 15, short: 5, shortest: 1, trustInShortest: 0.95 };
/**
 * A scale-up estimates the partitions' shares from the usual span, or from the short span if the rate in that is higher
 * by this factor.
 */
const NEW_SHARES = { usualSeconds: 30, shortSeconds: 10, factor: 1.2 };
/** If no size is on time, a gain of less than this fraction of one pod's work does not count. */
const NEGLIGIBLE_GAIN = 0.1;
/** If a partition is too busy even for a pod of its own, each further pod must gain this fraction of one pod's work. */
const GAIN_BESIDE_HOT = 0.25;
/** A trial leaves at most this part of the pods, so that few trials find a much higher capacity. */
const TRIAL_FRACTION = 0.75;
/** The time between two trials of a smaller size. A small shortfall takes that long to show as a backlog. */
const TRIAL_EVERY_SECONDS = 120;
/** A rise must be noticed quickly, so its spans may count only this fraction of `COUNTED_RECORDS`. */
const RISE_COUNTING_FRACTION = 1 / 4;
/** Even a member that keeps up has about this much work in flight, so that much is no backlog. */
const DRAINED_SECONDS = 2;
/** A smaller size must last at least this many commit intervals, because only commits can show that it is too small. */
const COMMITS_TO_NOTICE = 2;

const reactionSeconds = ({ startSeconds, pauseSeconds }: ScalingInputs) => startSeconds + pauseSeconds;

const minStaySeconds = (inputs: ScalingInputs) =>
  MIN_STAY_FACTOR * Math.max(reactionSeconds(inputs), MIN_CHANGE_SECONDS);

/**
 * The budget leaves part of the target for the rebalance, for the error of the estimated positions, and for a hiccup.
 */
function budgetSeconds({
  policy: { targetSeconds },
  pauseSeconds,
  commitSeconds,
  hiccupSeconds,
}: ScalingInputs): number {
  const margin =
    pauseSeconds +
    POSITION_ERROR_FRACTION * commitSeconds +
    Math.min(hiccupSeconds, MAX_HICCUP_FRACTION * targetSeconds);
  return Math.max(MIN_BUDGET_FRACTION * targetSeconds, BUDGET_FRACTION * targetSeconds - margin);
}

/**
 * Returns a function that counts the overdue records at a size. If the assignor is not known, the worse assignment
 * counts.
 */
function overdueBySize(inputs: ScalingInputs, rates: Vector, deadlines: ForecastDeadline[], change: ResizeTiming) {
  const { assignors, policy, membersPerPod } = inputs;
  const overdue = forecast(inputs, rates, deadlines, change);
  return (replicas: number) =>
    Math.max(...assignors.map((assignor) => overdue(assignor(policy.topics, replicas * membersPerPod))));
}

function overdueAtCurrentSize(inputs: ScalingInputs, rates: Vector, deadlines: ForecastDeadline[]): number {
  const { pendingResize, assignment, sample } = inputs;
  return pendingResize
    ? overdueBySize(inputs, rates, deadlines, pendingResize)(sample.replicas)
    : forecast(inputs, rates, deadlines, NO_RESIZE)(assignment);
}

/**
 * Returns the span that a rate needs. If a record takes seconds to process, it takes longer to count enough records.
 */
const countingSeconds = ({ capacity }: ScalingInputs) => Math.min(SHARES_SECONDS, COUNTED_RECORDS / capacity);

/**
 * Returns the extra rate to allow for. If pods start in time, none is needed, because a rise can be answered when it
 * comes.
 */
export const headroom = (inputs: ScalingInputs) => (startsTooSlowly(inputs) ? inputs.drift : 0);

/**
 * Returns the arrival rate to scale up for. A rate counts only if it lasts for two spans in a row. A single busy span
 * is a batch, which counts as backlog.
 */
export function risingRate(inputs: ScalingInputs): number {
  const { arrivals } = inputs;
  const lasting = (span: number) => {
    const seconds = Math.max(span, countingSeconds(inputs) * RISE_COUNTING_FRACTION);
    return Math.min(arrivals.rate(2 * seconds, seconds), arrivals.rate(seconds));
  };
  return Math.max(
    lasting(RATE_SPANS.long),
    lasting(RATE_SPANS.short),
    RATE_SPANS.trustInShortest * lasting(RATE_SPANS.shortest),
  );
}

/**
 * Returns the fewest pods that keep every record on time. It returns the current size if that can keep records on time
 * until more pods could join.
 */
export function scaleUpSize(inputs: ScalingInputs, rate: number): number {
  const { policy, sample, arrivals, capacity, startSeconds, pauseSeconds } = inputs;
  const reaction = reactionSeconds(inputs);
  const budget = budgetSeconds(inputs);
  // A new load may fall on other partitions than the old.
  const { usualSeconds, shortSeconds, factor } = NEW_SHARES;
  const isNew = arrivals.rate(shortSeconds) > factor * arrivals.rate(usualSeconds);
  const rates = arrivals.spread(rate, Math.max(countingSeconds(inputs), isNew ? shortSeconds : usualSeconds));
  const tolerated = inputs.isRising
    ? Math.min(budget, Math.max(RISING_BUDGET_FRACTION * budget, inputs.commitSeconds))
    : budget;
  const alarms = [budget, reaction + NOTICE_SECONDS].map((after) => ({ after, limit: tolerated }));
  if (overdueAtCurrentSize(inputs, rates, alarms) < 1) return sample.replicas;

  const limit = SAFE_TARGET_FRACTION * policy.targetSeconds;
  const horizon = Math.max(limit, reaction) + minStaySeconds(inputs);
  const soon = [reaction, (reaction + limit) / 2, limit, limit + reaction].filter((after) => after >= reaction);
  const deadlines = [...soon.map((after) => ({ after, limit })), { after: horizon, limit: tolerated }];
  const overdueWith = overdueBySize(inputs, rates, deadlines, { delay: startSeconds, pause: pauseSeconds });
  const options: { size: number; overdue: number }[] = [];
  for (const size of sizesBetween(sample.replicas, policy.max, policy.topics)) {
    const overdue = size === sample.replicas ? overdueAtCurrentSize(inputs, rates, deadlines) : overdueWith(size);
    if (overdue < 1) return size;
    options.push({ size, overdue });
  }
  // No size is on time, so it takes the fewest pods that come close to the best.
  const workOfOnePod = capacity * sum(deadlines.map(({ after }) => after - reaction));
  const price = !policy.pooled && rates.some((it) => it >= capacity) ? GAIN_BESIDE_HOT * workOfOnePod : 0;
  const costs = options.map(({ size, overdue }) => overdue + price * size);
  const lowestCost = Math.min(...costs);
  return (
    options.find((_, index) => at(costs, index) <= lowestCost + NEGLIGIBLE_GAIN * workOfOnePod)?.size ?? sample.replicas
  );
}

/** Whether no member has more than `DRAINED_SECONDS` of work waiting. */
export function isDrained({ arrivals, position, assignment, capacity, ignored }: ScalingInputs): boolean {
  const backlog = arrivals.latest.ends.map((end, index) => (ignored.has(index) ? 0 : end - at(position, index)));
  return (
    Math.max(...byOwner(backlog, assignment.owners, assignment.members)) <=
    Math.max(1, DRAINED_SECONDS * capacity * membersPerOwner(assignment))
  );
}

/** Returns the higher arrival rate of the two halves of a span. */
function higherRateOver(inputs: ScalingInputs, span: number): number {
  const { arrivals } = inputs;
  const seconds = Math.max(span, countingSeconds(inputs));
  return Math.max(arrivals.rate(seconds, seconds / 2), arrivals.rate(seconds / 2));
}

/** Returns the arrival rate to scale down for, which is the higher rate of two spans in a row. */
export function fallingRate(inputs: ScalingInputs): number {
  const latest = higherRateOver(inputs, CALM_SECONDS / 2);
  const earlier = higherRateOver(inputs, CALM_SECONDS);
  return SHARP_DROP_FACTOR * latest < earlier ? latest : earlier;
}

/**
 * Whether the load is well below that of the last minutes, or far below a recent surge. Between surges the group is
 * small, so one pod too many would be a large part of its cost.
 */
function hasClearlyDropped(inputs: ScalingInputs): boolean {
  const { arrivals, surges, sample } = inputs;
  const rate = fallingRate(inputs);
  return (
    CLEAR_DROP_FACTOR * rate <= arrivals.rate(DIP_SECONDS) ||
    surges.some((surge) => sample.at - surge.at < BETWEEN_SURGES_SECONDS && SHARP_DROP_FACTOR * rate < surge.rate)
  );
}

/** The arrival rate that a smaller size must handle, and the factor by which it must be able to exceed that rate. */
interface RequiredRate {
  rate: number;
  spareFactor: number;
}

const presentRate = (inputs: ScalingInputs): RequiredRate => ({ rate: fallingRate(inputs), spareFactor: 1 });

/** A step down for a slight drop is often undone soon, at the price of two rebalances, so it needs more evidence. */
const cautiousRate = (inputs: ScalingInputs): RequiredRate => ({
  rate: Math.max(fallingRate(inputs), higherRateOver(inputs, DIP_SECONDS)),
  spareFactor: DEAD_BAND_FACTOR,
});

/**
 * Returns a function that tells whether a smaller size would keep within the budget for `stay` seconds, and at least
 * until the step could be undone.
 */
function lastsAtSize(inputs: ScalingInputs, required: RequiredRate): (size: number, stay: number) => boolean {
  const { arrivals, capacity, membersPerPod, pauseSeconds, commitSeconds, ignored } = inputs;
  const reaction = reactionSeconds(inputs);
  const budget = budgetSeconds(inputs);
  const limit = Math.max(inputs.isRising ? RISING_BUDGET_FRACTION * budget : budget, pauseSeconds + 1);
  const spareFactor = inputs.isRising || startsTooSlowly(inputs) ? SPARE_RATE_FACTOR : required.spareFactor;
  const rates = arrivals
    .spread(spareFactor * required.rate + headroom(inputs), SHARES_SECONDS)
    .map((rate, partition) => (ignored.has(partition) ? 0 : rate));
  return (size, stay) => {
    const horizon = reaction + Math.max(COMMITS_TO_NOTICE * commitSeconds + stay, budget);
    if (sum(rates) * (horizon - limit) > size * membersPerPod * capacity * horizon) return false;
    const deadlines = [pauseSeconds, budget, horizon].map((after) => ({ after, limit }));
    return overdueBySize(inputs, rates, deadlines, { delay: 0, pause: pauseSeconds })(size) < 1;
  };
}

function smallerSizes(inputs: ScalingInputs): number[] {
  const { policy, sample, arrivals } = inputs;
  const fewest = Math.max(1, policy.min);
  return arrivals.span < CALM_SECONDS ? [] : sizesBetween(fewest, sample.replicas - 1, policy.topics);
}

/**
 * Returns the fewest pods that would last long enough to be worth the rebalances. The less a step saves, the longer it
 * must last. The pods may slowly fall behind, since the target allows for that.
 */
export function scaleDownSize(inputs: ScalingInputs): number | undefined {
  const lasts = lastsAtSize(inputs, hasClearlyDropped(inputs) ? presentRate(inputs) : cautiousRate(inputs));
  const stayFor = (saving: number) => (minStaySeconds(inputs) / saving) * Math.max(1, LARGE_SAVING / saving);
  return smallerSizes(inputs).find((size) => lasts(size, stayFor(1 - size / inputs.sample.replicas)));
}

/**
 * Only a backlog can show that pods have become faster. So from time to time, this returns a size to try that may prove
 * too small.
 */
export function trialSize(inputs: ScalingInputs): number | undefined {
  const { sample, capacityIsOld, steadySince, ignored } = inputs;
  if (!capacityIsOld || startsTooSlowly(inputs) || ignored.size > 0 || sample.at - steadySince < TRIAL_EVERY_SECONDS)
    return undefined;
  const lasts = lastsAtSize(inputs, presentRate(inputs));
  const sizes = smallerSizes(inputs).filter((size) => lasts(size, 0));
  return sizes.findLast((size) => size <= TRIAL_FRACTION * sample.replicas) ?? sizes[0];
}

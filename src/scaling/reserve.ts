/** Works out how many pods must be running before a surge, when new pods would start too late for it. */
import type { Surge } from '../api/learned-values.ts';
import { membersPerOwner, sizesBetween } from './assignment.ts';
import type { ScalingInputs } from './inputs.ts';
import { durationOf, predictSurges, type ExpectedSurge } from './surge-prediction.ts';
import { allowedWait, secondsUntilHelp, startsTooSlowly } from './timing.ts';
import { byOwner, sum } from './vectors.ts';

/** A reserve is kept this long after an irregular surge, which is enough to see the second run of an hourly job. */
const RESERVE_SECONDS = 75 * 60;
/** A surge that is due may be this much higher than the last. A standing reserve lasts too long to afford such a margin. */
const SURGE_GROWTH_MARGIN = 1.15;
/** Pods are added this many start times before a surge is due. The extra time lets them warm up. */
const LEAD_IN_STARTS = 1.5;
/** An event type that is scaled to zero is sampled only this often. */
const IDLE_SAMPLE_SECONDS = 15;
/**
 * Chance makes the partitions' shares of a light load uneven, so each partition is credited with this many extra
 * records.
 */
const SMOOTHING_RECORDS = 100;
/** The partitions' shares of a surge are estimated from the arrivals of this period. */
const SHARES_SECONDS = 120;

export interface Reserve {
  /** Records a second that the group must be able to process. */
  rate: number;
  why: string;
  /** Whether the reserve is for a surge that is due now, rather than for one that might come. */
  isDue: boolean;
}

/** The rate at which the records of a surge's first `seconds` must be processed. */
function rateFor(inputs: ScalingInputs, surge: Surge, seconds: number): number {
  const span = Math.min(seconds, durationOf(surge));
  return (surge.rate * span) / (span + allowedWait(inputs));
}

/**
 * Whether pods must start before the surge. Even pods that start within the target may leave too little time for a
 * large batch.
 */
function needsHeadStart(inputs: ScalingInputs, surge: Surge): boolean {
  const { policy, capacity, membersPerPod } = inputs;
  const secondsLeft = durationOf(surge) + allowedWait(inputs) - secondsUntilHelp(inputs);
  return startsTooSlowly(inputs) || surge.records > policy.max * membersPerPod * capacity * secondsLeft;
}

export function reserveOf(inputs: ScalingInputs): Reserve | undefined {
  const { sample, surges, startSeconds, pauseSeconds } = inputs;
  if (!surges.some((surge) => needsHeadStart(inputs, surge))) return undefined;
  const { expected, irregular } = predictSurges(surges, sample.at, RESERVE_SECONDS);
  const lead = LEAD_IN_STARTS * startSeconds + pauseSeconds + (sample.replicas === 0 ? IDLE_SAMPLE_SECONDS : 0);
  const isDue = ({ surge, jitter }: ExpectedSurge) =>
    sample.at >= surge.at - jitter - lead && needsHeadStart(inputs, surge);
  const due = Math.max(
    0,
    ...expected.filter(isDue).map(({ surge }) => SURGE_GROWTH_MARGIN * rateFor(inputs, surge, Infinity)),
  );
  // Only the records that would be late before new pods join need pods that are already running.
  const unaided = Math.max(0, secondsUntilHelp(inputs) - allowedWait(inputs));
  const standing = Math.max(0, ...irregular.map((surge) => rateFor(inputs, surge, unaided)));
  if (due > 0) return { rate: Math.max(due, standing), isDue: true, why: 'a recurring surge is due' };
  const why = 'spare pods are kept after a recent surge, since new pods would start too late for the next one';
  return standing > 0 ? { rate: standing, isDue: false, why } : undefined;
}

/**
 * Returns the fewest pods that can share the rate without overloading any member. If no size can, it returns the
 * smallest size that spreads the rate best.
 */
export function sizeForRate(
  { policy, arrivals, assignors, capacity, membersPerPod }: ScalingInputs,
  rate: number,
): number {
  const seen = arrivals.spread(rate, SHARES_SECONDS);
  const weight = 1 / (1 + (SMOOTHING_RECORDS * seen.length) / (arrivals.rate(SHARES_SECONDS) * SHARES_SECONDS));
  const rates = seen.map((it) => weight * it + ((1 - weight) * rate) / seen.length);
  const busiest = (size: number) =>
    Math.max(
      ...assignors.map((assignor) => {
        const assignment = assignor(policy.topics, size * membersPerPod);
        return Math.max(...byOwner(rates, assignment.owners, assignment.members)) / membersPerOwner(assignment);
      }),
    );
  const enough = Math.max(capacity, busiest(Math.max(1, policy.max)));
  const fewest = Math.max(1, Math.floor(sum(rates) / (enough * membersPerPod)));
  return sizesBetween(fewest, policy.max, policy.topics).find((size) => busiest(size) <= enough) ?? policy.max;
}

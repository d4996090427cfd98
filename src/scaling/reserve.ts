/** The pods that must be there before a surge, because new ones would come too late for it. */
import type { Surge } from '../api/learned.ts';
import { sizesBetween, widthOf } from './assignment.ts';
import type { ScalingInputs } from './inputs.ts';
import { lengthOf, outlookOf, type Expected } from './rhythm.ts';
import { allowedWait, isTight, secondsUntilHelp } from './timing.ts';
import { byOwner, sum } from './vectors.ts';

/** An irregular surge is provided for this long, which is enough to see the second of an hourly job. */
const HOLD_SECONDS = 75 * 60;
/** A surge that is due may be this much higher than the last. A standing reserve lasts too long to afford such a margin. */
const GROWTH = 1.15;
/** Pods come this many of their start times before a surge is due. The excess lets them warm up. */
const LEAD = 1.5;
/** A sleeping event type is sampled this rarely. */
const IDLE_SAMPLE_SECONDS = 15;
/** Chance makes the shares of a thin load uneven, so each partition is credited with this many more records. */
const EVEN_RECORDS = 100;
/** The partitions' shares of a surge are taken from this long. */
const SHARES_SECONDS = 120;

export interface Reserve {
  /** Records a second that the group must be able to process. */
  rate: number;
  why: string;
  /** It is for a surge that is due now, and not for one that might come. */
  isDue: boolean;
}

/** The rate at which the records of a surge's first `seconds` must be processed. */
function rateFor(picture: ScalingInputs, surge: Surge, seconds: number): number {
  const span = Math.min(seconds, lengthOf(surge));
  return (surge.rate * span) / (span + allowedWait(picture));
}

/** Even where pods start within the target, they may leave too little of it for a large batch. */
function needsHeadStart(picture: ScalingInputs, surge: Surge): boolean {
  const { goal, capacity, membersPerPod } = picture;
  const secondsLeft = lengthOf(surge) + allowedWait(picture) - secondsUntilHelp(picture);
  return isTight(picture) || surge.records > goal.max * membersPerPod * capacity * secondsLeft;
}

export function reserveOf(picture: ScalingInputs): Reserve | undefined {
  const { sample, surges, startSeconds, pauseSeconds } = picture;
  if (!surges.some((surge) => needsHeadStart(picture, surge))) return undefined;
  const { expected, irregular } = outlookOf(surges, sample.at, HOLD_SECONDS);
  const lead = LEAD * startSeconds + pauseSeconds + (sample.replicas === 0 ? IDLE_SAMPLE_SECONDS : 0);
  const isDue = ({ surge, jitter }: Expected) =>
    sample.at >= surge.at - jitter - lead && needsHeadStart(picture, surge);
  const due = Math.max(0, ...expected.filter(isDue).map(({ surge }) => GROWTH * rateFor(picture, surge, Infinity)));
  // Only the records that would be late before help comes need pods that are there already.
  const unaided = Math.max(0, secondsUntilHelp(picture) - allowedWait(picture));
  const standing = Math.max(0, ...irregular.map((surge) => rateFor(picture, surge, unaided)));
  if (due > 0) return { rate: Math.max(due, standing), isDue: true, why: 'a load that repeats is due' };
  const why = 'it holds a reserve for a recent surge, since new pods would come too late for the next';
  return standing > 0 ? { rate: standing, isDue: false, why } : undefined;
}

/** The fewest pods among which the rate can be split so that none has too much, or else that split it best. */
export function sizeForRate(
  { goal, arrivals, assignors, capacity, membersPerPod }: ScalingInputs,
  rate: number,
): number {
  const seen = arrivals.spread(rate, SHARES_SECONDS);
  const weight = 1 / (1 + (EVEN_RECORDS * seen.length) / (arrivals.rate(SHARES_SECONDS) * SHARES_SECONDS));
  const rates = seen.map((it) => weight * it + ((1 - weight) * rate) / seen.length);
  const busiest = (size: number) =>
    Math.max(
      ...assignors.map((assignor) => {
        const split = assignor(goal.topics, size * membersPerPod);
        return Math.max(...byOwner(rates, split.owners, split.members)) / widthOf(split);
      }),
    );
  const enough = Math.max(capacity, busiest(Math.max(1, goal.max)));
  const fewest = Math.max(1, Math.floor(sum(rates) / (enough * membersPerPod)));
  return sizesBetween(fewest, goal.max, goal.topics).find((size) => busiest(size) <= enough) ?? goal.max;
}

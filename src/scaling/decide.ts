/** The size for a picture, with its reason. */
import type { Picture } from './picture.ts';
import { fallingRate, grownSize, isDrained, risingRate, shrunkSize, trialSize } from './sizing.ts';
import { figure, records } from './wording.ts';

export interface Decision {
  replicas: number;
  why: string;
}

const SLEEP_AFTER_SECONDS = 30;
const BURST_SECONDS = 3;

function becauseOfLoad({ capacity, measured, membersPerPod, lag }: Picture, rate: number): string {
  const each = `a pod processes ${measured ? 'about' : 'at least'} ${figure(capacity * membersPerPod)}`;
  return `${records(lag)} waiting, ${figure(rate)} arriving a second, and ${each}`;
}

/**
 * Without a measured capacity, steady lag says nothing: it may be only the commit interval. A sudden backlog cannot wait
 * for a measurement, so it gets a step on a guess, which leaves room for a second step to be compared with it.
 */
function onGuess(picture: Picture): Decision | undefined {
  const { arrivals, sample, goal, surgeFor, lag } = picture;
  const sudden = surgeFor <= BURST_SECONDS && arrivals.rate(BURST_SECONDS) > 4 * arrivals.rate(30, BURST_SECONDS);
  const replicas = sudden ? Math.min(grownSize(picture, 0), Math.max(2, Math.ceil(goal.max / 2))) : 0;
  const why = `after a burst, ${records(lag)} waiting, and what a pod can process is not known yet`;
  return replicas > sample.replicas ? { replicas, why } : undefined;
}

function grow(picture: Picture): Decision | undefined {
  const { sample, goal, measured, shorthanded, ceiling = Infinity, inDoubt } = picture;
  if (sample.trouble || sample.replicas >= Math.min(goal.max, ceiling) || inDoubt) return undefined;
  if (!measured) return onGuess(picture);
  if (shorthanded) return undefined;
  const rate = risingRate(picture);
  const replicas = Math.min(grownSize(picture, rate), ceiling);
  return replicas > sample.replicas ? { replicas, why: becauseOfLoad(picture, rate) } : undefined;
}

function shrink(picture: Picture): Decision | undefined {
  const { sample, goal, arrivals, lag, measured, proven, stalling, pending, shorthanded, ceiling = Infinity } = picture;
  if (sample.replicas > ceiling) return { replicas: ceiling, why: 'more pods processed no more records' };
  if (sample.replicas <= goal.min) return undefined;
  const quiet = lag === 0 && arrivals.span >= SLEEP_AFTER_SECONDS && arrivals.rate(SLEEP_AFTER_SECONDS) === 0;
  if (quiet && goal.min === 0 && !sample.positions.some((it) => it.awaitsMore))
    return { replicas: 0, why: `nothing is waiting, and nothing has arrived for ${SLEEP_AFTER_SECONDS} s` };
  const safe = measured ? picture : { ...picture, capacity: Math.max(proven, 0.01) };
  if (stalling || (pending && !shorthanded) || !isDrained(safe)) return undefined;
  const replicas = shrunkSize(safe);
  const why = quiet ? 'nothing is waiting, and nothing arrives' : becauseOfLoad(safe, fallingRate(safe));
  if (replicas !== undefined) return { replicas, why };
  const trial = trialSize(safe);
  return trial === undefined ? undefined : { replicas: trial, why: `trying whether fewer keep up; ${why}` };
}

export function decide(picture: Picture): Decision {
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

/** Finds a good setting of KEDA among tens of thousands: it tries some at random, and improves the best one step at a time. */
import { randomLcg } from 'd3-random';
import type { Choices, KedaSetting } from './keda.ts';

/**
 * Ranks a setting, where lower is better. Once the result is certain to exceed `toBeat`, the function may stop early
 * and return any value above that.
 */
export type Rank = (setting: KedaSetting, toBeat: number) => number;

export interface Ranked {
  setting: KedaSetting;
  rank: number;
}

/** How many of the random settings are improved. */
const STARTS = 4;
/** How far a step goes along the values of one option. */
const STEPS = [-3, -1, 1, 3];

function stepsFrom(setting: KedaSetting, choices: Choices, keys: (keyof KedaSetting)[]): KedaSetting[] {
  return keys.flatMap((key) => {
    const values: unknown[] = choices[key];
    const index = values.indexOf(setting[key]);
    return STEPS.flatMap((step) => (index + step in values ? { ...setting, [key]: values[index + step] } : []));
  });
}

/**
 * Changing another option often pays only with a different threshold, so the neighbours include both changes together.
 */
function neighbours(setting: KedaSetting, choices: Choices): KedaSetting[] {
  const single = stepsFrom(setting, choices, Object.keys(choices) as (keyof KedaSetting)[]);
  const others = single.filter(({ threshold }) => threshold === setting.threshold);
  return [...single, ...others.flatMap((it) => stepsFrom(it, choices, ['threshold']))];
}

export function improve(start: Ranked, choices: Choices, rankOf: Rank, tried = new Set<string>()): Ranked {
  for (const setting of neighbours(start.setting, choices)) {
    const key = JSON.stringify(setting);
    if (tried.has(key)) continue;
    tried.add(key);
    const rank = rankOf(setting, start.rank);
    if (rank < start.rank) return improve({ setting, rank }, choices, rankOf, tried);
  }
  return start;
}

export function search(choices: Choices, rankOf: Rank, samples: number): Ranked {
  const random = randomLcg(0.3);
  // Low minimums and short windows are the likelier to be cheap, so they are drawn more often.
  const pick = <T>(values: T[], skew = 1) => values[Math.floor(random() ** skew * values.length)] as T;
  let best: Ranked[] = [];
  for (let count = 0; count < samples; count++) {
    const setting = {
      threshold: pick(choices.threshold),
      min: pick(choices.min, 3),
      even: pick(choices.even),
      window: pick(choices.window, 2),
      downEvery: pick(choices.downEvery, 2),
      limited: pick(choices.limited),
    };
    const rank = rankOf(setting, best[STARTS - 1]?.rank ?? Infinity);
    best = [...best, { setting, rank }].sort((one, other) => one.rank - other.rank).slice(0, STARTS);
  }
  const tried = new Set<string>();
  return best
    .map((start) => improve(start, choices, rankOf, tried))
    .reduce((one, other) => (other.rank < one.rank ? other : one));
}

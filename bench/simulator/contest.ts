/** Runs our scaler and KEDA over the traces of one set-up. */
import { least, mean, sum } from 'd3-array';
import { keda, KEDA_DEFAULT, kedaSettings, ours, type KedaSetting } from './policies.ts';
import type { Setup } from './setups.ts';
import { simulate, type Policy } from './simulate.ts';
import { tracesFor, type Trace } from './traces.ts';

/** In points of all records. */
export const LATENESS_BOUND = 1;

export interface Score {
  trace: string;
  /** The late records beyond those with the most pods throughout, as a percentage of all records. */
  extraLate: number;
  /** Pod-seconds over the floor. */
  cost: number;
  rebalances: number;
}

export const meanCost = (scores: Score[]) => Math.exp(mean(scores, ({ cost }) => Math.log(cost)) ?? NaN);

/** Everyone starts with a third more pods than the first second needs. */
export const initialSize = ({ partitions }: Setup, { arrivals, capacity }: Trace) =>
  Math.min(partitions, Math.max(1, Math.ceil((1.33 * sum(arrivals[0] ?? [])) / (capacity[0] ?? 1))));

export function scorer(setup: Setup, trace: Trace): (policy: Policy) => Score {
  const unavoidable = simulate(setup, trace, () => setup.partitions, setup.partitions).late;
  return (policy) => {
    const { late, records, podSeconds, floor, rebalances } = simulate(setup, trace, policy, initialSize(setup, trace));
    return {
      trace: trace.name,
      extraLate: (100 * (late - unavoidable)) / records,
      cost: podSeconds / floor,
      rebalances,
    };
  };
}

export interface Contest {
  ours: Score[];
  asItComes: Score[];
  bestSingle: Score[];
  bestForEach: Score[];
  setting: KedaSetting;
}

export function contest(setup: Setup, seed: number): Contest {
  const scorers = tracesFor(setup, seed).map((trace) => scorer(setup, trace));
  const run = (setting: KedaSetting) => ({ setting, scores: scorers.map((score) => score(keda(setup, setting))) });
  const asItComes = run(KEDA_DEFAULT);
  const tried = [asItComes, ...kedaSettings(setup).map(run)];
  // If no setting keeps the bound, the one that comes closest stands in.
  const rank = (scores: Score[]) =>
    1e6 * sum(scores, ({ extraLate }) => Math.max(0, extraLate - LATENESS_BOUND)) + meanCost(scores);
  const best = least(tried, ({ scores }) => rank(scores)) ?? asItComes;
  return {
    ours: scorers.map((score) => score(ours(setup))),
    asItComes: asItComes.scores,
    bestSingle: best.scores,
    bestForEach: scorers.flatMap(
      (_, at) =>
        least(
          tried.map(({ scores }) => scores.slice(at, at + 1)),
          rank,
        ) ?? [],
    ),
    setting: best.setting,
  };
}

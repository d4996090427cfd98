/** Scores a policy on the traces of one condition, and finds KEDA's best settings for them. */
import { mean, sum } from 'd3-array';
import type { Condition } from './conditions.ts';
import { keda, kedaChoices, type KedaSetting } from './keda.ts';
import { improve, search, type Rank } from './search.ts';
import { canReactInTime, type Setup } from './setups.ts';
import { simulate, type Policy } from './simulate.ts';
import { tracesFor, type Trace } from './traces.ts';

/** The most extra late records that are acceptable, as a percentage of all records. */
export const LATENESS_BOUND = 1;
const RANDOM_SETTINGS = 300;
/**
 * The penalty for each percentage point of lateness. It is so high that a setting which misses the bound ranks below
 * any that keeps it. If no setting keeps the bound, the closest wins.
 */
const LATENESS_PENALTY = 1000;

export interface Score {
  trace: string;
  /** The late records beyond those with the most pods throughout, as a percentage of all records. */
  extraLate: number;
  /**
   * Whether the lateness bound applies. It does not apply to an unpredictable sudden load if pods start too slowly for
   * it.
   */
  isBound: boolean;
  /** The pod-seconds used, divided by the pod-seconds that the work itself takes. */
  cost: number;
  rebalances: number;
}

export type Scorer = (policy: Policy) => Score;

export const meanCost = (scores: Score[]) => Math.exp(mean(scores, ({ cost }) => Math.log(cost)) ?? NaN);

/** Every policy starts with a third more pods than the first second needs. */
const INITIAL_MARGIN = 1.33;
export const initialSize = ({ partitions }: Setup, { arrivals, capacity }: Trace) =>
  Math.min(partitions, Math.max(1, Math.ceil((INITIAL_MARGIN * sum(arrivals[0] ?? [])) / (capacity[0] ?? 1))));

export function scorer(setup: Setup, trace: Trace): Scorer {
  const judgedFrom = canReactInTime(setup) ? 0 : trace.foreseeableFrom;
  const unavoidable = simulate(setup, trace, () => setup.partitions, setup.partitions, { judgedFrom }).late;
  return (policy) => {
    const result = simulate(setup, trace, policy, initialSize(setup, trace), { judgedFrom });
    return {
      trace: trace.name,
      extraLate: (100 * (result.late - unavoidable)) / result.records,
      isBound: judgedFrom !== undefined,
      cost: result.podSeconds / result.floor,
      rebalances: result.rebalances,
    };
  };
}

export const scorersFor = ({ setup, seed, shapes }: Condition) =>
  tracesFor(setup, seed, shapes).map((trace) => scorer(setup, trace));

/** A trace, and the late records that KEDA may have on it. */
export interface Trial {
  score: Scorer;
  allowance: number;
}

/** KEDA need never be more punctual than the bound, or than our scaler was on the same trace. */
export const trialsFor = (scorers: Scorer[], ours: Score[]): Trial[] =>
  scorers.map((score, index) => ({ score, allowance: Math.max(LATENESS_BOUND, ours[index]?.extraLate ?? 0) }));

/**
 * Ranks a setting over all trials. A cost is hardly ever below 1, so each trace only adds to the rank, and the sum can
 * stop once it exceeds `toBeat`. The trace whose allowance was last missed is tried first.
 */
function rankOn(setup: Setup, trials: Trial[]): Rank {
  const order = new Set(trials);
  return (setting, toBeat) => {
    let rank = 0;
    for (const trial of [...order].reverse()) {
      const { extraLate, cost } = trial.score(keda(setup, setting));
      const excess = Math.max(0, extraLate - trial.allowance);
      rank += LATENESS_PENALTY * excess + Math.log(cost);
      if (excess > 0) {
        order.delete(trial);
        order.add(trial);
      }
      if (rank > toBeat) break;
    }
    return rank;
  };
}

export const bestSingleSetting = (setup: Setup, trials: Trial[]): KedaSetting =>
  search(kedaChoices(setup), rankOn(setup, trials), RANDOM_SETTINGS).setting;

/** Improves a setting for one trace alone. */
export function bestForTrace(setup: Setup, trial: Trial, setting: KedaSetting): Score {
  const rankOf = rankOn(setup, [trial]);
  const best = improve({ setting, rank: rankOf(setting, Infinity) }, kedaChoices(setup), rankOf);
  return trial.score(keda(setup, best.setting));
}

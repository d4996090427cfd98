/** Our scaler beside KEDA, in the simulator. */
import { max, sum } from 'd3-array';
import type { Figure } from './figure.ts';
import type { Condition } from './simulator/conditions.ts';
import {
  bestForTrace,
  bestSingleSetting,
  LATENESS_BOUND,
  meanCost,
  scorersFor,
  trialsFor,
  type Score,
} from './simulator/contest.ts';
import { keda, KEDA_DEFAULT } from './simulator/keda.ts';
import { ours } from './simulator/ours.ts';

const CONTESTANTS = ['ours', 'KEDA as it comes', 'best single setting', 'best for each trace'] as const;
type Contest = Record<(typeof CONTESTANTS)[number], Score[]>;

const rebalances = (scores: Score[]) => sum(scores, (score) => score.rebalances);
const bound = (scores: Score[]) => scores.filter(({ isBound }) => isBound);
const worstLate = (scores: Score[]) => max(scores, (score) => score.extraLate) ?? NaN;
const costRatio = (contest: Contest) => meanCost(contest.ours) / meanCost(contest['best single setting']);

function summary(scores: Score[]): string {
  const late = [bound(scores), scores].map((some) => `${worstLate(some).toFixed(1)}%`);
  return [meanCost(scores).toFixed(2), rebalances(scores), ...late].join(', ');
}

const rowOf = (contest: Contest) => Object.fromEntries(CONTESTANTS.map((who) => [who, summary(contest[who])]));

function compete(condition: Condition): Contest {
  const { setup } = condition;
  const scorers = scorersFor(condition);
  const own = scorers.map((score) => score(ours(setup)));
  const trials = trialsFor(scorers, own);
  const setting = bestSingleSetting(setup, trials);
  const misses = bound(own).filter(({ extraLate }) => extraLate > LATENESS_BOUND);
  const missed = misses.map(
    ({ trace, extraLate }) => `; we miss the bound on "${trace}" with ${extraLate.toFixed(1)}%`,
  );
  console.log(`${setup.name}: KEDA is best with ${JSON.stringify(setting)}${missed.join('')}`);
  return {
    ours: own,
    'KEDA as it comes': scorers.map((score) => score(keda(setup, KEDA_DEFAULT))),
    'best single setting': scorers.map((score) => score(keda(setup, setting))),
    'best for each trace': trials.map((trial) => bestForTrace(setup, trial, setting)),
  };
}

export function scaling(conditions: Condition[]): Figure[] {
  const contests = new Map(conditions.map((condition) => [condition.setup.name, compete(condition)]));
  const each = [...contests.values()];
  const all = Object.fromEntries(CONTESTANTS.map((who) => [who, each.flatMap((it) => it[who])])) as Contest;
  console.log('cost, rebalances, late records on the worst trace to which the bound applies, and on the worst of all');
  console.table(Object.fromEntries([...contests, ['all', all] as const].map(([name, it]) => [name, rowOf(it)])));

  const judged = bound(all.ours);
  const misses = judged.filter(({ extraLate }) => extraLate > LATENESS_BOUND);
  const times = (what: string, value: number, atMost?: number) => ({ what, value, unit: 'times', atMost });
  return [
    { what: `traces over the bound, of ${judged.length}`, value: misses.length, unit: 'traces', atMost: 0 },
    { what: 'late records on the worst of those', value: worstLate(judged), unit: '%', atMost: LATENESS_BOUND },
    times("pod-seconds over default KEDA's", meanCost(all.ours) / meanCost(all['KEDA as it comes'])),
    times("pod-seconds over its best single setting's", costRatio(all), 1),
    times('that in the worst condition', max(each, costRatio) ?? NaN, 1.15),
    times("rebalances over that setting's", rebalances(all.ours) / rebalances(all['best single setting']), 0.2),
  ];
}

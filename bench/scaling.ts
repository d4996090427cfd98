/** Our scaler beside KEDA, in the simulator. */
import { max, sum } from 'd3-array';
import { randomLcg } from 'd3-random';
import type { Figure } from './figure.ts';
import { contest, LATENESS_BOUND, meanCost, scorer, type Contest, type Score } from './simulator/contest.ts';
import { ours } from './simulator/policies.ts';
import { randomSetup, SETUPS } from './simulator/setups.ts';
import { tracesFor } from './simulator/traces.ts';

const UNSEEN_SETUPS = 20;

const rebalances = (scores: Score[]) => sum(scores, (score) => score.rebalances);
const worstLate = (scores: Score[]) => max(scores, (score) => score.extraLate) ?? NaN;
const summary = (scores: Score[]) =>
  `${meanCost(scores).toFixed(2)}, ${rebalances(scores)}, ${worstLate(scores).toFixed(1)}%`;

export function scaling(): Figure[] {
  const contests = SETUPS.map((setup, index) => contest(setup, index + 1));
  const all = (who: Exclude<keyof Contest, 'setting'>) => contests.flatMap((it) => it[who]);
  const row = (scoresOf: typeof all) => ({
    ours: summary(scoresOf('ours')),
    'KEDA as it comes': summary(scoresOf('asItComes')),
    'best single setting': summary(scoresOf('bestSingle')),
    'best for each trace': summary(scoresOf('bestForEach')),
  });
  console.log('cost, rebalances, and late records on the worst trace');
  console.table({
    ...Object.fromEntries(
      contests.map((it, index) => [
        SETUPS[index]?.name,
        { ...row((who) => it[who]), setting: Object.values(it.setting).join(' ') },
      ]),
    ),
    all: row(all),
  });
  const cost = meanCost(all('ours'));
  return [
    {
      what: 'late records beyond always-at-maximum, worst trace',
      value: worstLate(all('ours')),
      unit: '%',
      atMost: LATENESS_BOUND,
    },
    { what: "pod-seconds over default KEDA's", value: cost / meanCost(all('asItComes')), unit: 'times', atMost: 0.4 },
    {
      what: "pod-seconds over its best single setting's",
      value: cost / meanCost(all('bestSingle')),
      unit: 'times',
      atMost: 1,
    },
    {
      what: "rebalances over that setting's",
      value: rebalances(all('ours')) / rebalances(all('bestSingle')),
      unit: 'times',
      atMost: 0.25,
    },
  ];
}

/** Set-ups and traces drawn at random, which no constant was chosen on. */
export function unseen(): Figure[] {
  const random = randomLcg(0.1414);
  const scores = Array.from({ length: UNSEEN_SETUPS }, () => randomSetup(random)).flatMap((setup) => {
    const ofSetup = tracesFor(setup, random()).map((trace) => scorer(setup, trace)(ours(setup)));
    console.log(`${setup.name}: ${summary(ofSetup)}`);
    return ofSetup;
  });
  return [
    {
      what: `traces over the bound, of ${scores.length}`,
      value: scores.filter(({ extraLate }) => extraLate > LATENESS_BOUND).length,
      unit: 'traces',
    },
    {
      what: 'late records beyond always-at-maximum, worst trace',
      value: worstLate(scores),
      unit: '%',
      atMost: LATENESS_BOUND,
    },
    { what: 'pod-seconds over the floor', value: meanCost(scores), unit: 'times' },
  ];
}

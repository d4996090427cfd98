import { range } from 'd3-array';
import { REFERENCE } from '../../bench/simulator/setups.ts';
import { simulate } from '../../bench/simulator/simulate.ts';
import { Scaler } from '../../src/scaling/scaler.ts';

export const evenly = (rate) => () => rate / 12;

/**
 * Plays `load(second)(partition)` to the simulated group, under the real scaler. `alter` changes a sample, or drops it.
 * The operator restarts in each second of `restarts`, and keeps what status would.
 */
export function play(seconds, load, options = {}) {
  const { setup = REFERENCE, initial = 1, min = 1, alter = (it) => it, disturb, restarts = [], judgedFrom } = options;
  const { partitions, target, capacity } = setup;
  const arrivals = range(seconds).map((second) => range(partitions).map((it) => Math.round(load(second)(it))));
  const goal = { min, max: partitions, targetSeconds: target, topics: [{ name: 't', partitions }], ...options.goal };
  const states = [];
  let scaler = new Scaler(options.learned);
  let advice;
  let group;
  const policy = (second, replicas, look) => {
    if (restarts.includes(second)) scaler = new Scaler(JSON.parse(JSON.stringify(scaler.learned)));
    const sample = alter(look(), group);
    if (!sample) return replicas;
    advice = scaler.recommend(sample, goal);
    states[second] = advice.state;
    return advice.replicas;
  };
  const watch = (it, second) => {
    group = it;
    disturb?.(it, second);
  };
  const trace = { arrivals, capacity: arrivals.map(() => capacity) };
  const result = simulate(setup, trace, policy, initial, { disturb: watch, judgedFrom });
  return { ...result, advice, states, scaler };
}

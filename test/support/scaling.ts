/** Runs the real scaler against the simulated consumer group. */
import { range } from 'd3-array';
import { REFERENCE } from '../../bench/simulator/setups.ts';
import { simulate } from '../../bench/simulator/simulate.ts';
import { Scaler } from '../../src/scaling/scaler.ts';

export const evenly = (rate) => () => rate / 12;

/**
 * Plays `load(second)(partition)` to the simulated group. `alter` changes a sample, or drops it by returning nothing.
 * The operator restarts at each second listed in `restarts`, and keeps only what status would keep.
 */
export function play(seconds, load, options = {}) {
  const { setup = REFERENCE, initial = 1, min = 1, alter = (it) => it, disturb, restarts = [], judgedFrom } = options;
  const { partitions, target, capacity } = setup;
  const arrivals = range(seconds).map((second) => range(partitions).map((it) => Math.round(load(second)(it))));
  const policy = {
    min,
    max: partitions,
    targetSeconds: target,
    topics: [{ name: 't', partitions }],
    ...options.policy,
  };
  const states = [];
  let scaler = new Scaler(options.learned);
  let recommendation;
  let group;
  const chooseSize = (second, replicas, takeSample) => {
    if (restarts.includes(second)) scaler = new Scaler(JSON.parse(JSON.stringify(scaler.learned)));
    const sample = alter(takeSample(), group);
    if (!sample) return replicas;
    recommendation = scaler.recommend(sample, policy);
    states[second] = recommendation.state;
    return recommendation.replicas;
  };
  const watch = (simulated, second) => {
    group = simulated;
    disturb?.(simulated, second);
  };
  const trace = { arrivals, capacity: arrivals.map(() => capacity) };
  const result = simulate(setup, trace, chooseSize, initial, { disturb: watch, judgedFrom });
  return { ...result, recommendation, states, scaler };
}

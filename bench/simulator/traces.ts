/** Two hours of load, as a part of what one pod for each partition could process. */
import { range, shuffler, sum } from 'd3-array';
import { randomLcg, randomNormal, randomPoisson } from 'd3-random';
import type { Setup } from './setups.ts';

const SECONDS = 7200;

type Random = () => number;

interface Shape {
  load: (second: number) => number;
  /** Of partitions, in any unit. Even if absent. */
  weights?: number[];
  /** Of a pod, as a part of the set-up's capacity. */
  speed?: (second: number) => number;
}

/** A load that holds each level for a while. */
function spells(next: (index: number) => [level: number, seconds: number]): Shape['load'] {
  const levels: number[] = [];
  for (let index = 0; levels.length < SECONDS; index++) {
    const [level, seconds] = next(index);
    levels.push(...new Array<number>(Math.round(seconds)).fill(level));
  }
  return (second) => levels[second] ?? 0;
}

function wave(random: Random, low: number, high: number): Shape['load'] {
  const phase = random();
  return (second) => low + ((high - low) * (1 - Math.cos(2 * Math.PI * (second / SECONDS + phase)))) / 2;
}

const SHAPES = {
  steady: (random) => ({ load: spells(() => [0.15 + 0.45 * random(), SECONDS]) }),
  steps: (random) => ({ load: spells(() => [0.05 + 0.65 * random(), 400 + 800 * random()]) }),
  wave: (random) => ({ load: wave(random, 0.05, 0.7) }),
  bursts: (random) => ({
    load: spells((index) => (index % 2 ? [0.5 + 0.3 * random(), 20 + 70 * random()] : [0.07, 200 + 500 * random()])),
  }),
  walk(random) {
    const step = randomNormal.source(random)(0, 0.015);
    let level = 0.3;
    return { load: spells(() => [(level = Math.min(0.75, Math.max(0.04, level + step()))), 10]) };
  },
  skewed(random, { partitions }) {
    const weights = shuffler(random)(range(partitions).map((rank) => (rank + 1) ** -0.8));
    // At the peak, the busiest partition takes four fifths of a pod.
    const peak = (0.8 * sum(weights)) / partitions;
    return { load: wave(random, peak / 4, peak), weights };
  },
  idle: (random) => ({
    load: spells((index) => (index % 2 ? [0.2 + 0.4 * random(), 300 + 500 * random()] : [0, 900 + 900 * random()])),
  }),
  slowdown: (random) => ({
    load: spells(() => [0.15 + 0.2 * random(), SECONDS]),
    speed: (second) => (second < SECONDS / 2 ? 1 : 0.5),
  }),
} satisfies Record<string, (random: Random, setup: Setup) => Shape>;

export interface Trace {
  name: string;
  /** For each second, the records for each partition. */
  arrivals: number[][];
  /** For each second, the records that a pod can process. */
  capacity: number[];
}

export function tracesFor(setup: Setup, seed: number): Trace[] {
  const random = randomLcg(seed);
  const poisson = randomPoisson.source(random);
  return Object.entries(SHAPES).map(([name, shapeOf]) => {
    const { load, weights = range(setup.partitions).map(() => 1), speed = () => 1 }: Shape = shapeOf(random, setup);
    const perWeight = (setup.partitions * setup.capacity) / sum(weights);
    return {
      name,
      arrivals: range(SECONDS).map((second) => weights.map((weight) => poisson(load(second) * perWeight * weight)())),
      capacity: range(SECONDS).map((second) => setup.capacity * speed(second)),
    };
  });
}

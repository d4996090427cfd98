/**
 * Generates hours of simulated load. A load is given as a fraction of what the group could process with one pod for
 * each partition.
 */
import { range, shuffler, sum } from 'd3-array';
import { randomLcg, randomNormal, randomPareto, randomPoisson } from 'd3-random';
import type { Setup } from './setups.ts';

const SECONDS = 7200;

type Random = () => number;

interface Shape {
  load: (second: number) => number;
  /** The partitions' relative shares of the load. They are equal by default. */
  weights?: number[];
  /** The speed of a pod, as a fraction of the set-up's capacity. */
  speed?: (second: number) => number;
  seconds?: number;
  /** From this second on, the load changes gradually or repeats itself, so even slow pods must keep up. */
  foreseeableFrom?: number;
}

/** Returns a load that stays at each level for a while. */
function piecewise(next: (index: number) => [level: number, seconds: number]): Shape['load'] {
  const levels: number[] = [];
  for (let index = 0; levels.length < SECONDS; index++) {
    const [level, seconds] = next(index);
    levels.push(...new Array<number>(Math.round(Math.min(seconds, SECONDS))).fill(level));
  }
  return (second) => levels[second] ?? 0;
}

function wave(random: Random, low: number, high: number): Shape['load'] {
  const phase = random();
  return (second) => low + ((high - low) * (1 - Math.cos(2 * Math.PI * (second / SECONDS + phase)))) / 2;
}

/** Each burst differs a little from the last, in its moment, its length and its height. */
function repeating(random: Random, period: number): Shape {
  const seconds = Math.max(SECONDS, 5 * period);
  const first = 120 + 100 * random();
  const length = 30 + (period / 20) * random();
  const height = 0.5 + 0.25 * random();
  const levels = new Array<number>(seconds).fill(0.07);
  for (let start = first; start < seconds; start += period) {
    const from = Math.round(start + 6 * random());
    levels.fill(height * (0.9 + 0.2 * random()), from, Math.round(from + length * (0.9 + 0.2 * random())));
  }
  return { load: (second) => levels[second] ?? 0, seconds, foreseeableFrom: first + period };
}

/**
 * Imitates requests to a web site, with a slow wave of visitors whose visits and absences have heavy-tailed lengths.
 */
function web(random: Random): Shape {
  const sources = 24;
  const lengthOf = randomPareto.source(random)(1.3);
  const visitors = range(sources).map((source) => piecewise((index) => [(index + source) % 2, 15 * lengthOf()]));
  const tide = wave(random, 0.15, 0.5);
  return { load: (second) => (2 * tide(second) * sum(visitors, (isActive) => isActive(second))) / sources };
}

const SHAPES = {
  steady: (random) => ({ load: piecewise(() => [0.15 + 0.45 * random(), SECONDS]), foreseeableFrom: 0 }),
  steps: (random) => ({ load: piecewise(() => [0.05 + 0.65 * random(), 400 + 800 * random()]) }),
  wave: (random) => ({ load: wave(random, 0.05, 0.7), foreseeableFrom: 0 }),
  bursts: (random) => ({
    load: piecewise((index) => (index % 2 ? [0.5 + 0.3 * random(), 20 + 70 * random()] : [0.07, 200 + 500 * random()])),
  }),
  walk(random) {
    const step = randomNormal.source(random)(0, 0.015);
    let level = 0.3;
    const load = piecewise(() => {
      level = Math.min(0.75, Math.max(0.04, level + step()));
      return [level, 10];
    });
    return { load, foreseeableFrom: 0 };
  },
  skewed(random, { partitions }) {
    const weights = shuffler(random)(range(partitions).map((rank) => (rank + 1) ** -0.8));
    // At the peak, the busiest partition takes four fifths of a pod.
    const peak = (0.8 * sum(weights)) / partitions;
    return { load: wave(random, peak / 4, peak), weights, foreseeableFrom: 0 };
  },
  idle: (random) => ({
    load: piecewise((index) => (index % 2 ? [0.2 + 0.4 * random(), 300 + 500 * random()] : [0, 900 + 900 * random()])),
  }),
  slowdown: (random) => ({
    load: piecewise(() => [0.15 + 0.2 * random(), SECONDS]),
    speed: (second) => (second < SECONDS / 2 ? 1 : 0.5),
  }),
  web,
  'every 5 minutes': (random) => repeating(random, 300),
  'every 15 minutes': (random) => repeating(random, 900),
  'every hour': (random) => repeating(random, 3600),
} satisfies Record<string, (random: Random, setup: Setup) => Shape>;

export type ShapeName = keyof typeof SHAPES;

export const EVERYDAY: ShapeName[] = ['steady', 'steps', 'wave', 'bursts', 'walk', 'skewed', 'idle', 'slowdown'];

export interface Trace {
  name: string;
  /** For each second, the records for each partition. */
  arrivals: number[][];
  /** For each second, the records that a pod can process. */
  capacity: number[];
  foreseeableFrom?: number | undefined;
}

export function tracesFor(setup: Setup, seed: number, names = EVERYDAY): Trace[] {
  const random = randomLcg(seed);
  const poisson = randomPoisson.source(random);
  return names.map((name) => {
    const shape: Shape = SHAPES[name](random, setup);
    const { load, weights = range(setup.partitions).map(() => 1), speed = () => 1, seconds = SECONDS } = shape;
    const perWeight = (setup.partitions * setup.capacity) / sum(weights);
    return {
      name,
      arrivals: range(seconds).map((second) => {
        const mean = load(second) * perWeight;
        return weights.map((weight) => poisson(mean * weight)());
      }),
      capacity: range(seconds).map((second) => setup.capacity * speed(second)),
      foreseeableFrom: shape.foreseeableFrom,
    };
  });
}

/** The set-ups and loads that the scalers are compared on. */
import { randomLcg } from 'd3-random';
import { randomSetup, REFERENCE, type Setup } from './setups.ts';
import { EVERYDAY, type ShapeName } from './traces.ts';

export interface Condition {
  setup: Setup;
  shapes: ShapeName[];
  seed: number;
}

type Variant = Partial<Setup> & { name: string; shapes?: ShapeName[] };

const SLOW_PODS = { start: 30, slowestStart: 90, warmUp: 60 };
const REPEATING: ShapeName[] = ['every 5 minutes', 'every 15 minutes', 'every hour'];

/** Traits of real applications and clusters. Each variant overrides part of a base set-up. */
const VARIANTS: Variant[] = [
  { name: 'ordinary' },
  { name: 'slow pods', ...SLOW_PODS, target: 120 },
  { name: 'slow pods, web traffic', ...SLOW_PODS, target: 120, shapes: ['web', 'web', 'web'] },
  { name: 'slow pods, operator restarts', ...SLOW_PODS, target: 120, restartEvery: 900 },
  { name: 'slow pods, tight target', ...SLOW_PODS },
  { name: 'slow pods, repeated bursts', ...SLOW_PODS, shapes: REPEATING },
  { name: 'a node takes 2 minutes', nodes: { pods: 4, seconds: 120 } },
  { name: 'heavy tail', capacity: 25, tail: 1.5 },
  { name: 'shared database', databaseLimit: 0.6 },
  { name: 'contention', contention: 0.04 },
  { name: 'repeated bursts', shapes: REPEATING },
  { name: 'other rebalances', rebalanceEvery: 400 },
];

const conditionsOf = (base: Setup, variants: Variant[], firstSeed: number): Condition[] =>
  variants.map(({ shapes = EVERYDAY, ...variant }, index) => ({
    setup: { ...base, ...variant },
    shapes,
    seed: firstSeed + index,
  }));

const TUNING_BASE: Setup = { ...REFERENCE, partitions: 16, capacity: 60, start: 12, pause: 2, assignor: 'sticky' };

const ON_REFERENCE = conditionsOf(
  REFERENCE,
  [
    ...VARIANTS,
    {
      name: 'nimble',
      partitions: 24,
      capacity: 20,
      start: 4,
      pause: 1,
      commit: 1,
      target: 15,
      assignor: 'round-robin',
    },
    { name: 'fast', partitions: 6, capacity: 2000, start: 20, pause: 5, target: 60 },
    { name: 'wide', partitions: 32, capacity: 250, start: 15, pause: 2, commit: 15 },
    { name: 'rare commits', partitions: 10, capacity: 50, commit: 60, target: 60 },
    { name: 'slow', partitions: 18, capacity: 4, start: 30, pause: 8, commit: 10, target: 120, assignor: 'sticky' },
  ],
  1,
);

/** The scaler's constants were tuned on these conditions, so no result on them is reported. */
export const TUNING = [
  ...ON_REFERENCE,
  ...conditionsOf(
    TUNING_BASE,
    VARIANTS.map((it) => ({ ...it, name: `${it.name}, sticky` })),
    101,
  ),
];

const REPORTED_BASE: Setup = { ...REFERENCE, partitions: 15, capacity: 150, start: 8, assignor: 'round-robin' };
const RANDOM_SETUPS = 8;
const random = randomLcg(0.2236);

/**
 * The conditions whose results are reported: another base set-up with other traces, and set-ups drawn at random. Do not
 * tune any constant to these.
 */
export const REPORTED: Condition[] = [
  ...conditionsOf(REPORTED_BASE, VARIANTS, 301),
  ...Array.from({ length: RANDOM_SETUPS }, (_, index) => ({
    setup: randomSetup(random),
    shapes: EVERYDAY,
    seed: 401 + index,
  })),
];

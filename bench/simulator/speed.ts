/** Models what slows a simulated pod down: a cold start, costly records, and a database that all pods share. */
import { mean, sum } from 'd3-array';
import { randomLcg, randomPareto } from 'd3-random';
import { backlogOf, type Pod } from './pod.ts';
import type { Setup } from './setups.ts';

/** The fraction of its capacity that a pod has when it joins. */
const COLD_SPEED = 1 / 3;
/** The length of the precomputed sequence of record costs, which each pod enters at a random point. */
export const TAIL_SECONDS = 20_000;
/** A record takes at most this part of the target, as if the application had a timeout. */
const MAX_RECORD_FRACTION = 0.5;

const tails = new WeakMap<Setup, number[]>();

/** Returns, for each second of work, the records that a pod finishes relative to the average. */
function speedsUnderTail(setup: Setup, shape: number): number[] {
  const known = tails.get(setup);
  if (known) return known;
  const draw = randomPareto.source(randomLcg(shape / 10))(shape);
  const cheapest = (shape - 1) / shape / setup.capacity;
  const counts = new Array<number>(TAIL_SECONDS).fill(0);
  for (let time = 0; time < TAIL_SECONDS; time += Math.min(cheapest * draw(), MAX_RECORD_FRACTION * setup.target))
    counts[Math.floor(time)] = (counts[Math.floor(time)] ?? 0) + 1;
  const average = mean(counts) ?? 1;
  const speeds = counts.map((count) => count / average);
  tails.set(setup, speeds);
  return speeds;
}

/**
 * Sets the pod's allowance from its next second of record costs, and advances its cursor by the time that its backlog
 * takes.
 */
function applyTail(pod: Pod, speeds: number[]): void {
  const backlog = backlogOf(pod);
  const usual = pod.allowance;
  pod.allowance = 0;
  for (let time = 1; time > 1e-6 && backlog - pod.allowance > 1e-6;) {
    const cell = Math.floor(pod.cursor + 1e-9);
    const rate = usual * (speeds[cell % speeds.length] ?? 1);
    const spent = Math.min(time, cell + 1 - pod.cursor, (backlog - pod.allowance) / rate);
    pod.allowance += rate * spent;
    pod.cursor += spent;
    time -= spent;
  }
}

const demandOf = (pod: Pod) => Math.min(pod.allowance, backlogOf(pod));

/** The database serves the pods in equal turns. */
function applyLimit(members: Pod[], limit: number): void {
  if (sum(members, demandOf) <= limit) return;
  let left = limit;
  members
    .toSorted((one, other) => demandOf(one) - demandOf(other))
    .forEach((pod, index) => {
      pod.allowance = Math.min(demandOf(pod), left / (members.length - index));
      left -= pod.allowance;
    });
}

/** Sets what each member can process in this second. */
export function setAllowances(members: Pod[], setup: Setup, second: number, capacity: number): void {
  const { warmUp, tail, contention, databaseLimit } = setup;
  for (const pod of members) {
    const warmth = warmUp ? Math.min(1, (second - pod.joinsAt) / warmUp) : 1;
    pod.allowance = capacity * (1 - (1 - COLD_SPEED) * (1 - warmth));
    if (tail) applyTail(pod, speedsUnderTail(setup, tail));
  }
  if (contention) {
    const busy = sum(members, (pod) => demandOf(pod) / capacity);
    for (const pod of members) pod.allowance /= 1 + contention * Math.max(0, busy - 1);
  }
  if (databaseLimit) applyLimit(members, databaseLimit * setup.partitions * setup.capacity);
}

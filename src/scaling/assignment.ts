/** Partitions are the unit of work, so a size is only as good as the way that it splits them. */
import type { ScalingPolicy } from './sample.ts';
import { sum, type Vector } from './vectors.ts';

export interface Split {
  /** For each partition, the index of its member, or -1. */
  owners: Vector;
  members: number;
  /** The members work as one, which has the index 0. */
  pooled?: boolean;
}

/** How many members' worth of work one index does. */
export const widthOf = ({ pooled, members }: Split) => (pooled ? members : 1);

export type Assignor = (topics: ScalingPolicy['topics'], members: number) => Split;

/** The default of Java and librdkafka: each topic in blocks, the first of them one larger. */
export const range: Assignor = (topics, members) => ({
  members,
  owners: topics.flatMap(({ partitions }) => {
    const [size, larger] = [Math.floor(partitions / members), partitions % members];
    const inLarger = larger * (size + 1);
    return Array.from({ length: partitions }, (_, index) => {
      if (members === 0) return -1;
      return index < inLarger ? Math.floor(index / (size + 1)) : larger + Math.floor((index - inLarger) / size);
    });
  }),
});

/** All partitions in blocks, as if they were of one topic. */
export const blocks: Assignor = (topics, members) =>
  range([{ name: '', partitions: sum(topics.map(({ partitions }) => partitions)) }], members);

/** The default of kafkajs. */
export const roundRobin: Assignor = (topics, members) => ({
  members,
  owners: range(topics, members).owners.map((owner, index) => (owner < 0 ? owner : index % members)),
});

export const pool: Assignor = (_, members) => ({ members, owners: [members > 0 ? 0 : -1], pooled: true });

/** The same for two splits that differ only in how their members are numbered. */
export function canonical({ owners, members }: Split): Split {
  const numbers = new Map([[-1, -1]]);
  for (const owner of owners) if (!numbers.has(owner)) numbers.set(owner, numbers.size - 1);
  return { members, owners: owners.map((owner) => numbers.get(owner) ?? -1) };
}

export const isSameSplit = (one: Split, other: Split) =>
  one.members === other.members && one.owners.every((owner, index) => owner === other.owners[index]);

const BY_TOPIC = [range, roundRobin];
const SPREADING = [blocks, roundRobin];
const POOLED = [pool];

/** The same list for the same kind of group. */
export function possibleAssignors({ pooled, spreads, topics }: ScalingPolicy): Assignor[] {
  if (pooled) return POOLED;
  return spreads && topics.length > 1 ? SPREADING : BY_TOPIC;
}

/** The assignors that could have made a canonical split. A sticky one could do anything, so then both stand in for it. */
export function suspects(goal: ScalingPolicy, split: Split, earlier: Assignor[]): Assignor[] {
  const possible = possibleAssignors(goal);
  const fitting = possible.filter((assignor) => isSameSplit(assignor(goal.topics, split.members), split));
  if (fitting.length === 2) return earlier;
  return fitting.length === 1 ? fitting : possible;
}

/** The most members that can each have a partition. */
export function usefulMembers({ pooled, spreads, topics }: ScalingPolicy): number {
  const counts = topics.map(({ partitions }) => partitions);
  if (pooled) return Infinity;
  return spreads ? sum(counts) : Math.max(...counts);
}

/** Beyond this, sizes a tenth apart are close enough. */
const EVERY_SIZE_UP_TO = 32;

/** The sizes worth comparing, in rising order. Among large ones, those that divide the partitions well and a few more. */
export function sizesBetween(min: number, max: number, topics: ScalingPolicy['topics']): number[] {
  const sizes = new Set([min, max]);
  for (let size = min; size < max; size = size < EVERY_SIZE_UP_TO ? size + 1 : Math.ceil(size * 1.1)) sizes.add(size);
  const counts = topics.map((topic) => topic.partitions);
  for (const partitions of [Math.max(...counts), sum(counts)])
    for (let each = 1; each <= 10; each++) sizes.add(Math.ceil(partitions / each));
  return [...sizes].filter((size) => size >= min && size <= max).sort((a, b) => a - b);
}

/**
 * Models how assignors distribute partitions among members. A partition cannot be divided, so the throughput of a group
 * size depends on its assignment.
 */
import type { ScalingPolicy } from './sample.ts';
import { sum, type Vector } from './vectors.ts';

export interface GroupAssignment {
  /** For each partition, the index of its member, or -1. */
  owners: Vector;
  members: number;
  /** Whether all members share one backlog. They then count as a single owner, with the index 0. */
  pooled?: boolean;
}

/** How many members each owner index stands for. */
export const membersPerOwner = ({ pooled, members }: GroupAssignment) => (pooled ? members : 1);

export type Assignor = (topics: ScalingPolicy['topics'], members: number) => GroupAssignment;

/**
 * The default assignor of Java and librdkafka. It divides each topic into contiguous blocks, and the first blocks take
 * the remainder.
 */
const range: Assignor = (topics, members) => ({
  members,
  owners: topics.flatMap(({ partitions }) => {
    const size = Math.floor(partitions / members);
    const largerBlocks = partitions % members;
    const partitionsInLargerBlocks = largerBlocks * (size + 1);
    return Array.from({ length: partitions }, (_, index) => {
      if (members === 0) return -1;
      return index < partitionsInLargerBlocks
        ? Math.floor(index / (size + 1))
        : largerBlocks + Math.floor((index - partitionsInLargerBlocks) / size);
    });
  }),
});

/** Divides all partitions into contiguous blocks, as if they belonged to one topic. */
const blocks: Assignor = (topics, members) =>
  range([{ name: '', partitions: sum(topics.map(({ partitions }) => partitions)) }], members);

/** The default assignor of kafkajs. */
const roundRobin: Assignor = (topics, members) => ({
  members,
  owners: range(topics, members).owners.map((owner, index) => (owner < 0 ? owner : index % members)),
});

export const pool: Assignor = (_, members) => ({ members, owners: [members > 0 ? 0 : -1], pooled: true });

/** Renumbers the members, so that two assignments that differ only in their numbering become equal. */
export function canonical({ owners, members }: GroupAssignment): GroupAssignment {
  const numbers = new Map([[-1, -1]]);
  for (const owner of owners) if (!numbers.has(owner)) numbers.set(owner, numbers.size - 1);
  return { members, owners: owners.map((owner) => numbers.get(owner) ?? -1) };
}

export const isSameAssignment = (one: GroupAssignment, other: GroupAssignment) =>
  one.members === other.members && one.owners.every((owner, index) => owner === other.owners[index]);

const BY_TOPIC = [range, roundRobin];
const SPREADING = [blocks, roundRobin];
const POOLED = [pool];

/**
 * Returns the assignors that the group might use. The same kind of group always gets the same array, so callers may
 * compare by identity.
 */
export function possibleAssignors({ pooled, assignsAcrossTopics, topics }: ScalingPolicy): Assignor[] {
  if (pooled) return POOLED;
  return assignsAcrossTopics && topics.length > 1 ? SPREADING : BY_TOPIC;
}

/**
 * Returns the assignors that could have produced a canonical assignment. If both fit, the earlier conclusion stands. If
 * neither fits, as with a sticky assignor, both are used to approximate it.
 */
export function matchingAssignors(policy: ScalingPolicy, assignment: GroupAssignment, earlier: Assignor[]): Assignor[] {
  const possible = possibleAssignors(policy);
  const fitting = possible.filter((assignor) =>
    isSameAssignment(assignor(policy.topics, assignment.members), assignment),
  );
  if (fitting.length === 2) return earlier;
  return fitting.length === 1 ? fitting : possible;
}

/** The most members that can each have a partition. */
export function usefulMembers({ pooled, assignsAcrossTopics, topics }: ScalingPolicy): number {
  const counts = topics.map(({ partitions }) => partitions);
  if (pooled) return Infinity;
  return assignsAcrossTopics ? sum(counts) : Math.max(...counts);
}

/** Every size up to this one is compared. Beyond it, sizes that are a factor of `SIZE_STEP` apart are close enough. */
const EVERY_SIZE_UP_TO = 32;
const SIZE_STEP = 1.1;
/** Where members have this few partitions, one more or less matters, so the smallest size for each count is compared. */
const FEW_PARTITIONS_PER_MEMBER = 10;

/** Returns the sizes that are worth comparing, in ascending order. */
export function sizesBetween(min: number, max: number, topics: ScalingPolicy['topics']): number[] {
  const sizes = new Set([min, max]);
  for (let size = min; size < max; size = size < EVERY_SIZE_UP_TO ? size + 1 : Math.ceil(size * SIZE_STEP))
    sizes.add(size);
  const counts = topics.map((topic) => topic.partitions);
  for (const partitions of [Math.max(...counts), sum(counts)])
    for (let perMember = 1; perMember <= FEW_PARTITIONS_PER_MEMBER; perMember++)
      sizes.add(Math.ceil(partitions / perMember));
  return [...sizes].filter((size) => size >= min && size <= max).sort((a, b) => a - b);
}

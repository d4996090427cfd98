/**
 * Chooses the partition to which a dead letter goes back. Producers may use any partitioner, so a letter returns to the
 * partition that it came from, unless the topic has gained partitions since its record was written.
 */
import type { GrowthBoundary } from '../../api/growth-history.ts';
import { partitionFor } from '../../api/partitioner.ts';
import type { PartitionSample } from '../../model/broker-facts.ts';
import type { DeadLetter } from './letters.ts';

export type GrowthMarks = Pick<GrowthBoundary, 'from' | 'to' | 'marks'>;

export interface TopicLayout {
  partitions: number;
  /** The topic's known growths, oldest first. */
  boundaries: GrowthMarks[];
  /** The topic's newest records. They are needed only if it has grown. */
  samples: PartitionSample[];
}

const isBefore = ({ marks }: GrowthMarks, partition: number, offset: number) => offset < (marks[partition] ?? 0);

/** For each key in hexadecimal, the partitions to which it has been written since the last growth. */
function recentPartitionsByKey({ boundaries, samples }: TopicLayout): Map<string, Set<number>> {
  const last = boundaries.at(-1);
  const byKey = new Map<string, Set<number>>();
  for (const [partition, { records }] of samples.entries()) {
    for (const { key, offset = 0 } of records) {
      if (!key || (last && isBefore(last, partition, offset))) continue;
      const hex = key.toString('hex');
      byKey.set(hex, (byKey.get(hex) ?? new Set<number>()).add(partition));
    }
  }
  return byKey;
}

/** The returned function gives `undefined` if nothing shows where the letter's key is written today. */
export function letterPlacer(layout: TopicLayout): (letter: DeadLetter) => number | undefined {
  const { partitions, boundaries } = layout;
  const recent = recentPartitionsByKey(layout);
  // A producer goes on using the old partition count until it refreshes its metadata, so either count is accepted.
  const followsJava = (key: Buffer, partition: number, growth: GrowthMarks | undefined) =>
    growth !== undefined && [growth.from, growth.to].some((count) => partitionFor(key, count) === partition);
  const recentKeysFollowJava = [...recent].every(([hex, seenIn]) =>
    [...seenIn].every((partition) => followsJava(Buffer.from(hex, 'hex'), partition, boundaries.at(-1))),
  );

  return ({ origin, original: { key } }) => {
    if (origin.partition >= partitions) return undefined;
    if (!key) return origin.partition;
    const seenIn = [...(recent.get(key.toString('hex')) ?? [])];
    const javaPartition = partitionFor(key, partitions);
    if (recentKeysFollowJava && seenIn.includes(javaPartition)) return javaPartition;

    const firstGrowth = boundaries.find((it) => isBefore(it, origin.partition, origin.offset));
    if (!firstGrowth) return origin.partition;
    if (recentKeysFollowJava && followsJava(key, origin.partition, firstGrowth)) {
      // If the key is still written to its old partition, the letter joins it there.
      return seenIn[0] ?? javaPartition;
    }
    return seenIn.length === 1 ? seenIn[0] : undefined;
  };
}

/** Counts what moving a group to some offsets would repeat and pass over. */
import type { TopicOffsets } from '../../api/event-type-state.ts';
import type { OffsetEffect } from '../../api/offset-request.ts';
import { NO_OFFSET, positionIn, type PartitionProgress } from '../group/partition-progress.ts';

/** These count offsets. Transaction markers and compacted records have offsets too, so both figures are upper bounds. */
export function countEffect(
  partitions: PartitionProgress[],
  to: TopicOffsets[],
): Pick<OffsetEffect, 'repeats' | 'passesOver'> {
  const counts = { repeats: 0, passesOver: 0 };
  for (const partition of partitions) {
    const distance = (offsetFor(to, partition) ?? positionIn(partition)) - positionIn(partition);
    if (distance < 0) counts.repeats -= distance;
    else counts.passesOver += distance;
  }
  return counts;
}

/** The entry of `offsets` for a partition, or `undefined` if that partition is not moved. */
export function offsetFor(
  offsets: OffsetEffect['to'] | undefined,
  { topic, index }: PartitionProgress,
): number | undefined {
  const offset = offsets?.find((it) => it.topic === topic)?.offsets[index] ?? NO_OFFSET;
  return offset === NO_OFFSET ? undefined : offset;
}

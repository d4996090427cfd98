/**
 * Lists, for each partition that an event type reads, where its group is now and where it was when its pods stopped.
 */
import type { TopicOffsets } from '../../api/event-type-state.ts';
import { noTopicId, type GroupOffsets, type PartitionOffsets } from '../../model/broker-facts.ts';
import type { EventTypeContext, ObservedInput } from '../event-type-context.ts';

/** Status stores this for a partition on which the group has no offset. */
export const NO_OFFSET = -1;

/** Status stores no offsets for more partitions than this, because it must stay far below the size limit of an object. */
export const MAX_STORED_PARTITIONS = 1200;

export interface PartitionProgress {
  topic: string;
  index: number;
  bounds: PartitionOffsets;
  committed: number | undefined;
  /** Where the group was when its pods stopped. */
  stoppedAt: number | undefined;
}

/** Returns `undefined` if the start and end offsets of any partition are not known. */
export function partitionProgressOf(
  { stored }: EventTypeContext,
  { topics, group }: ObservedInput,
): PartitionProgress[] | undefined {
  const partitions: PartitionProgress[] = [];
  for (const [topic, { id, bounds }] of topics) {
    if (!bounds.known) return undefined;
    // On a broker without topic ids, offsets that are gone may have been deleted with their topic. They must not be put
    // back on a new topic of the same name.
    const mayBeRecreated = id === noTopicId && !group.committed.has(topic);
    const remembered = mayBeRecreated ? undefined : stored?.stoppedAt?.find((it) => it.topic === topic && it.id === id);
    for (const [index, partitionBounds] of bounds.value.entries()) {
      if (!partitionBounds) return undefined;
      const offset = remembered?.offsets[index] ?? NO_OFFSET;
      const committed = group.committed.get(topic)?.[index];
      partitions.push({
        topic,
        index,
        bounds: partitionBounds,
        committed,
        stoppedAt: offset >= 0 ? offset : undefined,
      });
    }
  }
  return partitions;
}

/** Collects one offset for each of the partitions, by topic. A partition that is not among them gets `undefined`. */
export function offsetsByTopic(
  partitions: PartitionProgress[],
  offsetOf: (partition: PartitionProgress) => number | undefined,
): GroupOffsets {
  const offsets: GroupOffsets = new Map();
  for (const partition of partitions) {
    const list = offsets.get(partition.topic) ?? [];
    while (list.length < partition.index) list.push(undefined);
    list[partition.index] = offsetOf(partition);
    offsets.set(partition.topic, list);
  }
  return offsets;
}

/** One offset for each partition, in the form that status stores. */
export function storedOffsets(
  { topics }: ObservedInput,
  partitions: PartitionProgress[],
  offsetOf: (partition: PartitionProgress) => number | undefined,
): TopicOffsets[] {
  return Array.from(offsetsByTopic(partitions, offsetOf), ([topic, offsets]) => ({
    topic,
    id: topics.get(topic)?.id ?? '',
    offsets: offsets.map((offset) => offset ?? NO_OFFSET),
  }));
}

/** Where the group would read next. It reads from the start of the log if it has no offset, or one that has expired. */
export const positionIn = ({ committed = 0, bounds }: PartitionProgress) => Math.max(committed, bounds.start);

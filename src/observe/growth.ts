/**
 * Reads what the planner needs in order to add partitions to a topic without reordering keys: the state of the barrier on
 * the new partitions, and how far each group has read the old ones.
 */
import type { LogAdminClient } from '../model/admin-client.ts';
import { answer } from '../model/broker-error.ts';
import type { Answer, Growth, TopicFacts } from '../model/broker-facts.ts';
import type { BrokerView, GrowthView } from '../model/broker-view.ts';
import { drivesGrowth } from '../plan/growth/history.ts';
import { readersOf, type ResourceWithNeighbours } from '../plan/growth/readers.ts';
import { storedTopic } from '../plan/topics/topic-context.ts';

/** The offset of the first record at or after `from`. The search ends at `limit`, or where the broker shows no more. */
async function nextRecordOffset(admin: LogAdminClient, topic: string, partition: number, from: number, limit: number) {
  let offset = from;
  while (offset < limit) {
    const { first, to } = await admin.scanBatchHeaders(topic, partition, offset);
    if (to <= offset) return offset;
    if (first) return first.offset;
    offset = to;
  }
  return offset;
}

/**
 * Finds a group's next record in each old partition. `marks` are the offsets up to which the group must read those partitions.
 *
 * A client commits no further than its last record, so transaction markers and aborted records may lie between its commit
 * and the mark. This scans past them. Each scan is a fetch, so it stops at the first partition with a record below its mark.
 */
async function readNextOffsets(
  admin: LogAdminClient,
  topic: string,
  committed: (number | undefined)[],
  marks: number[],
) {
  const ranges = await admin.bounds(topic);
  const offsets = marks.map((_, partition) => Math.max(committed[partition] ?? 0, ranges[partition]?.start ?? 0));
  for (const [partition, mark] of marks.entries()) {
    const next = await nextRecordOffset(admin, topic, partition, offsets[partition] ?? 0, mark);
    offsets[partition] = next;
    if (next < mark) break;
  }
  return offsets;
}

async function readGrowth(admin: LogAdminClient, growth: Growth, marks?: number[]): Promise<GrowthView> {
  const { topic } = growth;
  const readGroup = async (id: string) => {
    const [{ members }, offsets] = await Promise.all([admin.group(id, [topic]), admin.committed(id, [topic])]);
    const committed = offsets.get(topic) ?? [];
    const nextOffsets = marks ? await readNextOffsets(admin, topic, committed, marks) : [];
    return { id, members, committed, nextOffsets };
  };
  // The barrier is read last. If it is still in place, then it was also in place while the groups were read.
  const groups = await Promise.all(growth.groups.map(readGroup));
  return { groups, barrier: await admin.barriers.read(growth) };
}

/** Reads each growth that is under way or about to begin, unless another resource is in charge of it. */
export async function readGrowths(
  admin: LogAdminClient,
  neighbourhood: ResourceWithNeighbours,
  clusterId: string,
  topics: Map<string, Answer<TopicFacts | undefined>>,
): Promise<BrokerView['growths']> {
  const { resource } = neighbourhood;
  const views = new Map<string, Answer<GrowthView>>();
  for (const [topic, actual] of topics) {
    if (!drivesGrowth(neighbourhood, clusterId, topic)) continue;
    const stored = storedTopic(resource, topic)?.growth;
    const declared = resource.spec.topics.find(({ name }) => name === topic);
    const from = (actual.known ? actual.value?.partitions.length : undefined) ?? Infinity;
    const to = declared?.partitions ?? 0;
    if (stored && stored.phase !== 'Failed') {
      views.set(topic, await answer(readGrowth(admin, { topic, ...stored }, stored.marks)));
    } else if (declared?.growth === 'Ordered' && to > from) {
      const groupIds = new Set(readersOf(neighbourhood, clusterId, topic).map(({ groupId }) => groupId));
      views.set(topic, await answer(readGrowth(admin, { topic, from, to, groups: [...groupIds] })));
    }
  }
  return views;
}

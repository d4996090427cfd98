/** Reads what an ordered growth depends on: its hold, and the groups that read the topic. */
import type { Answer, Growth, TopicFacts } from '../api/facts.ts';
import { answer, type Broker, type Holds } from '../brokers/broker.ts';
import { drivesGrowth } from '../plan/growth/history.ts';
import { readersOf, type Neighbourhood } from '../plan/growth/readers.ts';
import type { BrokerView, GrowthView } from '../plan/observation.ts';
import { storedTopic } from '../plan/topics/subject.ts';

/** Clients commit no further than their last record, so markers and aborted records may lie between that and the mark. */
async function isDrained(broker: Broker, topic: string, committed: (number | undefined)[], marks: number[]) {
  const bounds = await broker.bounds(topic);
  for (const [partition, mark] of marks.entries()) {
    for (let at = Math.max(committed[partition] ?? 0, bounds[partition]?.start ?? 0); at < mark;) {
      const { first, to = at } = { ...(await broker.skim?.(topic, partition, at)) };
      if (to <= at || (first && first.offset < mark)) return false;
      at = to;
    }
  }
  return true;
}

async function readGrowth(broker: Broker, holds: Holds, growth: Growth, marks?: number[]): Promise<GrowthView> {
  const readGroup = async (id: string) => {
    const [{ members }, offsets] = await Promise.all([
      broker.group(id, [growth.topic]),
      broker.committed(id, [growth.topic]),
    ]);
    const committed = offsets.get(growth.topic) ?? [];
    return {
      id,
      members,
      committed,
      drained: marks !== undefined && (await isDrained(broker, growth.topic, committed, marks)),
    };
  };
  // The hold is read last: if it is still there, it was there for all that the groups have done.
  const groups = await Promise.all(growth.groups.map(readGroup));
  return { groups, hold: await holds.read(growth) };
}

export async function readGrowths(
  broker: Broker,
  around: Neighbourhood,
  clusterId: string,
  topics: Map<string, Answer<TopicFacts | undefined>>,
): Promise<BrokerView['growths']> {
  const { holds } = broker;
  if (!holds) return undefined;
  const views = new Map<string, Answer<GrowthView>>();
  for (const [topic, actual] of topics) {
    const stored = storedTopic(around.resource, topic)?.growth;
    const { growth: manner, partitions: to = 0 } = around.resource.spec.topics.find(({ name }) => name === topic) ?? {};
    const from = (actual.known ? actual.value?.partitions.length : undefined) ?? Infinity;
    if (!drivesGrowth(around, clusterId, topic)) continue;
    if (stored && stored.phase !== 'Failed') {
      views.set(topic, await answer(readGrowth(broker, holds, { topic, ...stored }, stored.marks)));
    } else if (manner === 'Ordered' && to > from) {
      const groupIds = new Set(readersOf(around, clusterId, topic).map(({ groupId }) => groupId));
      views.set(topic, await answer(readGrowth(broker, holds, { topic, from, to, groups: [...groupIds] })));
    }
  }
  return views;
}

/** Assigns partitions to the members of the group, when this member is the group's leader. */
import type { TopicPartition } from '../../kafka/protocol.ts';

/**
 * The library offers all these names, so that in a rollout it can join a group that Java's client, librdkafka or
 * kafkajs started. That is safe because only the leader assigns, and any assignment is valid under any name.
 */
export const ASSIGNOR_NAMES = ['range', 'roundrobin', 'RoundRobinAssigner'];

/**
 * Kafka's range assignment. Topics with the same partition count are split alike, so one member gets a key's records
 * from all of them.
 */
export function assign(
  members: { id: string; topics: string[] }[],
  counts: Map<string, number>,
): Map<string, TopicPartition[]> {
  const assignments = new Map(members.map(({ id }) => [id, [] as TopicPartition[]]));
  for (const [topic, count] of counts) {
    const subscribers = members
      .filter(({ topics }) => topics.includes(topic))
      .map(({ id }) => id)
      .sort();
    const perMember = Math.floor(count / subscribers.length);
    const remainder = count % subscribers.length;
    subscribers.forEach((id, rank) => {
      const first = rank * perMember + Math.min(rank, remainder);
      const size = rank < remainder ? perMember + 1 : perMember;
      for (let index = first; index < first + size; index++) assignments.get(id)?.push({ topic, index });
    });
  }
  return assignments;
}

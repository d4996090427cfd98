import type { Place } from '../../kafka/protocol.ts';

/**
 * Only the group's leader assigns, and any split is valid under any name. So these let the library join a group that Java's
 * client, librdkafka or kafkajs began, in a rollout.
 */
export const ASSIGNOR_NAMES = ['range', 'roundrobin', 'RoundRobinAssigner'];

/** Kafka's range assignment: topics of one size are split alike, so a key's records of each meet in one member. */
export function assign(members: { id: string; topics: string[] }[], counts: Map<string, number>): Map<string, Place[]> {
  const shares = new Map(members.map(({ id }) => [id, [] as Place[]]));
  for (const [topic, count] of counts) {
    const readers = members
      .filter(({ topics }) => topics.includes(topic))
      .map(({ id }) => id)
      .sort();
    const [each, extra] = [Math.floor(count / readers.length), count % readers.length];
    readers.forEach((id, at) => {
      const first = at * each + Math.min(at, extra);
      for (let index = first; index < first + each + Number(at < extra); index++)
        shares.get(id)?.push({ topic, index });
    });
  }
  return shares;
}

/**
 * Works out the members of a subscription from topic stats, in which Pulsar lists a consumer once for each partition
 * that it is attached to.
 */
import { isIP } from 'node:net';
import type { GroupFacts, GroupMember } from '../../../model/broker-facts.ts';
import { canonicalHost } from '../../../net/canonical-host.ts';
import { orderingOf, type PartitionStats } from './topics.ts';

type StatsByTopic = { topic: string; partitions: PartitionStats[] }[];

/** An attachment is one consumer on one partition. */
function attachmentsOf(groupId: string, topics: StatsByTopic) {
  return topics.flatMap(({ topic, partitions }) =>
    partitions.flatMap(({ subscriptions }, index) => {
      const subscription = subscriptions.get(groupId);
      if (!subscription) return [];
      return subscription.consumers.map((consumer) => ({
        ...consumer,
        topic,
        partition: `${topic} ${index}`,
        strongestOrdering: orderingOf(subscription),
        host: canonicalHost(consumer.address.replace(/^.*\/\[?|\]?:\d+$/g, '')),
      }));
    }),
  );
}

type ConsumerAttachment = ReturnType<typeof attachmentsOf>[number];

/**
 * Tells apart consumers that have the same name. The address alone cannot do that: behind a proxy it is the proxy's, so
 * one consumer may have several addresses and two consumers may share a host. But a connection belongs to one process,
 * and a consumer attaches to a partition only once. So connections are taken to belong to the same consumer unless they
 * share a partition.
 */
function splitIntoConsumers(sameName: ConsumerAttachment[]): ConsumerAttachment[][] {
  const consumers: { attachments: ConsumerAttachment[]; partitions: Set<string> }[] = [];
  for (const connection of Map.groupBy(sameName, ({ address }) => address).values()) {
    const candidates = consumers.filter(({ partitions }) => !connection.some((it) => partitions.has(it.partition)));
    const atSameHost = candidates.find(({ attachments }) => attachments[0]?.host === connection[0]?.host);
    let consumer = atSameHost ?? candidates[0];
    if (!consumer) {
      consumer = { attachments: [], partitions: new Set() };
      consumers.push(consumer);
    }
    for (const attachment of connection) {
      consumer.attachments.push(attachment);
      consumer.partitions.add(attachment.partition);
    }
  }
  return consumers.map(({ attachments }) => attachments);
}

const printableHost = (host: string) => (isIP(host) ? host : 'an unknown address');

/**
 * A member's name and host are shown in status, so they are passed on only if they look like a name and an IP address.
 */
export function membersOf(groupId: string, topics: StatsByTopic): (GroupMember & { delivered: number })[] {
  const byName = Map.groupBy(attachmentsOf(groupId, topics), ({ consumerName, clientVersion }) =>
    JSON.stringify([consumerName, clientVersion]),
  );
  return [...byName.values()]
    .flatMap(splitIntoConsumers)
    .flatMap((ofConsumer) =>
      ofConsumer.slice(0, 1).map(({ consumerName, address, host, strongestOrdering }) => ({
        id: `${consumerName} ${address}`,
        instanceId: consumerName,
        clientId: /^[\w.-]{1,128}$/.test(consumerName) ? consumerName : 'unnamed',
        host: printableHost(host),
        otherHosts: [...new Set(ofConsumer.map((it) => it.host))].filter((it) => it !== host).map(printableHost),
        topics: [...new Set(ofConsumer.map(({ topic }) => topic))],
        assignment: [],
        strongestOrdering,
        delivered: ofConsumer.reduce((sum, { msgOutCounter }) => sum + msgOutCounter, 0),
      })),
    )
    .sort((a, b) => a.id.localeCompare(b.id));
}

/** Leaves out each member's count of delivered messages, which changes all the time. */
export const groupOf = (members: GroupMember[]): GroupFacts => ({
  rebalancing: false,
  members: members.map((it) => ({ ...it, delivered: undefined })),
});

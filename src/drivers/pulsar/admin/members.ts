/** Puts a subscription's consumers together. Pulsar shows a consumer once on each partition that it is attached to. */
import { isIP } from 'node:net';
import type { GroupFacts, GroupMember } from '../../../model/broker-facts.ts';
import { canonicalHost } from '../../../net/canonical-host.ts';
import { orderOf, type Stats } from './topics.ts';

type Topics = { topic: string; partitions: Stats[] }[];

function attachmentsOf(groupId: string, topics: Topics) {
  return topics.flatMap(({ topic, partitions }) =>
    partitions.flatMap(({ subscriptions }, index) => {
      const subscription = subscriptions.get(groupId);
      if (!subscription) return [];
      return subscription.consumers.map((consumer) => ({
        ...consumer,
        topic,
        partition: `${topic} ${index}`,
        keeps: orderOf(subscription),
        host: canonicalHost(consumer.address.replace(/^.*\/\[?|\]?:\d+$/g, '')),
      }));
    }),
  );
}

type Attachment = ReturnType<typeof attachmentsOf>[number];

/**
 * Tells apart the consumers that have one name. An address cannot do that: behind a proxy it is the proxy's, so it may
 * differ for one consumer and be the same for two. But a connection belongs to one process, and a consumer attaches to
 * a partition only once. So connections are one consumer's unless they meet on a partition.
 */
function consumersAmong(namesakes: Attachment[]): Attachment[][] {
  const consumers: { attachments: Attachment[]; partitions: Set<string> }[] = [];
  for (const connection of Map.groupBy(namesakes, ({ address }) => address).values()) {
    const fitting = consumers.filter(({ partitions }) => !connection.some((it) => partitions.has(it.partition)));
    const atSameHost = fitting.find(({ attachments }) => attachments[0]?.host === connection[0]?.host);
    let consumer = atSameHost ?? fitting[0];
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

const plainHost = (host: string) => (isIP(host) ? host : 'an unknown address');

/** A member's name and host reach status, so only plain ones are passed on. */
export function membersOf(groupId: string, topics: Topics): (GroupMember & { delivered: number })[] {
  const byName = Map.groupBy(attachmentsOf(groupId, topics), ({ consumerName, clientVersion }) =>
    JSON.stringify([consumerName, clientVersion]),
  );
  return [...byName.values()]
    .flatMap(consumersAmong)
    .flatMap((own) =>
      own.slice(0, 1).map(({ consumerName, address, host, keeps }) => ({
        id: `${consumerName} ${address}`,
        instanceId: consumerName,
        clientId: /^[\w.-]{1,128}$/.test(consumerName) ? consumerName : 'unnamed',
        host: plainHost(host),
        otherHosts: [...new Set(own.map((it) => it.host))].filter((it) => it !== host).map(plainHost),
        topics: [...new Set(own.map(({ topic }) => topic))],
        assignment: [],
        keeps,
        delivered: own.reduce((sum, { msgOutCounter }) => sum + msgOutCounter, 0),
      })),
    )
    .sort((a, b) => a.id.localeCompare(b.id));
}

export const groupOf = (members: GroupMember[]): GroupFacts => ({
  rebalancing: false,
  members: members.map((it) => ({ ...it, delivered: undefined })),
});

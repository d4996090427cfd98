/**
 * The operator's admin client for Pulsar 4, which uses only the admin REST API. It presents subscriptions as consumer
 * groups, and bookies as the brokers that store replicas.
 */
import type { ConnectionOptions, SubscriptionAdminClient } from '../../../model/admin-client.ts';
import type { GroupOffsets, NewTopic, TopicFacts } from '../../../model/broker-facts.ts';
import { clusterReader, runtimeConfig } from './cluster.ts';
import { AdminApi } from './http.ts';
import { inquire } from './inquiries.ts';
import { groupOf, membersOf } from './members.ts';
import { peek } from './peek.ts';
import { readPolicies, writePolicies } from './policies.ts';
import { progressReader } from './progress.ts';
import { newProperties, propertiesOf } from './properties.ts';
import { sample } from './sample.ts';
import { namespacePath, orderingOf, partitionCountOf, statsOf, subscriptionPath, topicPath } from './topics.ts';

const EARLIEST_MESSAGE_ID = { ledgerId: -1, entryId: -1, partitionIndex: -1 };
/** The write quorum comes from the server and sizes an array, so it is capped. */
const MAX_REPLICAS = 1000;

async function describeTopic(api: AdminApi, name: string): Promise<TopicFacts | undefined> {
  const count = await partitionCountOf(api, name);
  if (count === undefined) return undefined;
  const [{ id = '' }, config, stats] = await Promise.all([
    propertiesOf(api, name),
    readPolicies(api, name, ['bookkeeperWriteQuorum']),
    statsOf(api, name),
  ]);
  const writeQuorum = Math.min(Number(config.bookkeeperWriteQuorum?.value ?? 1), MAX_REPLICAS);
  const replicas = Array.from({ length: writeQuorum }, (_, index) => index);
  // Readers and compaction have subscriptions too, but they are not consumer groups.
  const subscriptions = stats
    .flatMap((it) => [...it.subscriptions])
    .filter(([group, { isDurable }]) => isDurable && !group.startsWith('__'));
  const groups = Array.from(
    Map.groupBy(subscriptions, ([group]) => group),
    ([group, onPartitions]) => ({
      id: group,
      strongestOrdering: onPartitions.map(([, subscription]) => orderingOf(subscription)).find(Boolean),
      attached: onPartitions.some(([, { consumers }]) => consumers.length > 0),
    }),
  );
  const partitions = stats.map(() => ({ leader: 0, replicas, inSync: replicas }));
  return { id, partitions, unpartitioned: count === 0, groups: groups.sort((a, b) => a.id.localeCompare(b.id)) };
}

/** Resolves to false if the topic already exists. */
async function createTopic(
  api: AdminApi,
  { name, partitions, unpartitioned, replicationFactor, config }: NewTopic,
): Promise<boolean> {
  const properties = newProperties(replicationFactor);
  const call = { method: 'PUT', action: `create topic "${name}"` } as const;
  const request = unpartitioned
    ? { path: topicPath(name), body: properties }
    : {
        path: `${topicPath(name)}/partitions`,
        body: { partitions, properties },
        contentType: 'application/vnd.partitioned-topic-metadata+json',
      };
  const { status } = await api.send({ ...call, ...request, accepts: [409] });
  if (status === 409) return false;
  await writePolicies(api, name, config);
  return true;
}

/**
 * Stands in for a commit. A subscription has no offsets, so this client reports offset 0 wherever it exists, and a
 * commit creates it. It starts at the earliest message if the offsets are all 0, and otherwise at the latest.
 */
async function createSubscriptions(api: AdminApi, groupId: string, offsets: GroupOffsets): Promise<void> {
  for (const [topic, positions] of offsets) {
    const body = positions.some(Boolean) ? undefined : EARLIEST_MESSAGE_ID;
    const action = `create subscription "${groupId}" of topic "${topic}"`;
    await api.send({ method: 'PUT', path: subscriptionPath(topic, groupId), action, body, accepts: [409] });
  }
}

export function connectPulsar(url: string, options: ConnectionOptions): SubscriptionAdminClient {
  const api = new AdminApi(url, options);
  const statsOfTopics = async (topics: string[]) => {
    const read = async (topic: string) => ({
      topic,
      partitions: (await partitionCountOf(api, topic)) === undefined ? [] : await statsOf(api, topic),
    });
    return Promise.all(topics.map(read));
  };

  return {
    model: 'Subscriptions',
    cluster: clusterReader(api, url, options.allows),
    topic: (name) => describeTopic(api, name),
    topicConfig: (name, keys) => readPolicies(api, name, keys),
    // Pulsar has no offsets, so the end is 1 if the partition has any messages, and otherwise 0.
    bounds: async (topic) =>
      (await statsOf(api, topic))
        .map((it) => Math.min(1, it.storageSize + it.msgInCounter))
        .map((end) => ({ start: 0, end, stable: end })),
    group: async (groupId, topics) => groupOf(membersOf(groupId, await statsOfTopics(topics))),
    async committed(groupId, topics) {
      const offsets = (await statsOfTopics(topics)).map(
        ({ topic, partitions }) =>
          [topic, partitions.map((it) => (it.subscriptions.has(groupId) ? 0 : undefined))] as const,
      );
      return new Map(offsets.filter(([, positions]) => positions.includes(0)));
    },
    progress: progressReader(api),
    inquire: (inquiry) => inquire(api, inquiry),
    createTopic: (topic) => createTopic(api, topic),
    configure: (topic, changes) => writePolicies(api, topic, changes),
    async grow(topic, partitions) {
      await api.send({
        method: 'POST',
        path: `${topicPath(topic)}/partitions`,
        action: `add partitions to topic "${topic}"`,
        body: partitions,
      });
    },
    commit: (groupId, offsets) => createSubscriptions(api, groupId, offsets),

    sample: (topic, size) => sample(api, topic, size),
    peek: (request) => peek(api, request),
    deliveries: async (groupId, topics) =>
      new Map(membersOf(groupId, await statsOfTopics(topics)).map(({ id, delivered }) => [id, delivered])),
    async brokerConfig(_, keys) {
      return Object.fromEntries(Object.entries(await runtimeConfig(api)).filter(([key]) => keys.includes(key)));
    },
    async tryCreateTopic({ name }) {
      // Pulsar cannot validate a creation, so this only checks that the namespace exists.
      await api.send({
        path: `${namespacePath(name)}/bundles`,
        action: `create topic "${name}"`,
      });
    },
    connections: () => api.connections,
    close() {
      api.close();
      return Promise.resolve();
    },
  };
}

import type { ConnectionOptions, SubscriptionAdminClient } from '../../../model/admin-client.ts';
import type { GroupOffsets, NewTopic, TopicFacts } from '../../../model/broker-facts.ts';
import { clusterReader, runtimeConfig } from './cluster.ts';
import { AdminApi } from './http.ts';
import { inquire } from './inquiries.ts';
import { groupOf, membersOf } from './members.ts';
import { readPolicies, writePolicies } from './policies.ts';
import { progressReader } from './progress.ts';
import { newProperties, propertiesOf } from './properties.ts';
import { sample } from './sample.ts';
import { namespacePath, orderOf, partitionsOf, pathOf, statsOf, subscriptionPath } from './topics.ts';

const EARLIEST = { ledgerId: -1, entryId: -1, partitionIndex: -1 };

async function describe(api: AdminApi, name: string): Promise<TopicFacts | undefined> {
  const count = await partitionsOf(api, name);
  if (count === undefined) return undefined;
  const [{ id = '' }, config, stats] = await Promise.all([
    propertiesOf(api, name),
    readPolicies(api, name, ['bookkeeperWriteQuorum']),
    statsOf(api, name),
  ]);
  const replicas = Array.from(
    { length: Math.min(Number(config.bookkeeperWriteQuorum?.value ?? 1), 1000) },
    (_, at) => at,
  );
  // Readers and compaction have subscriptions too.
  const subscriptions = stats
    .flatMap((it) => [...it.subscriptions])
    .filter(([group, { isDurable }]) => isDurable && !group.startsWith('__'));
  const groups = Array.from(
    Map.groupBy(subscriptions, ([group]) => group),
    ([group, all]) => ({
      id: group,
      keeps: all.map(([, it]) => orderOf(it)).find(Boolean),
      attached: all.some(([, { consumers }]) => consumers.length > 0),
    }),
  );
  const partitions = stats.map(() => ({ leader: 0, replicas, inSync: replicas }));
  return { id, partitions, unpartitioned: count === 0, groups: groups.sort((a, b) => a.id.localeCompare(b.id)) };
}

async function create(
  api: AdminApi,
  { name, partitions, unpartitioned, replicationFactor, config }: NewTopic,
): Promise<boolean> {
  const properties = newProperties(replicationFactor);
  const call = { method: 'PUT', action: `create topic "${name}"` } as const;
  const shape = unpartitioned
    ? { path: pathOf(name), body: properties }
    : {
        path: `${pathOf(name)}/partitions`,
        body: { partitions, properties },
        contentType: 'application/vnd.partitioned-topic-metadata+json',
      };
  if ((await api.send({ ...call, ...shape, accepts: [409] })).status === 409) return false;
  await writePolicies(api, name, config);
  return true;
}

/** A subscription has no offsets. Here it is at 0 wherever it exists, and a commit makes it: at the earliest for 0, else at the latest. */
async function subscribe(api: AdminApi, groupId: string, offsets: GroupOffsets): Promise<void> {
  for (const [topic, positions] of offsets) {
    const body = positions.some(Boolean) ? undefined : EARLIEST;
    const action = `create subscription "${groupId}" of topic "${topic}"`;
    await api.send({ method: 'PUT', path: subscriptionPath(topic, groupId), action, body, accepts: [409] });
  }
}

/** A `Broker` for Pulsar 4, through its admin API alone. */
export function connectPulsar(url: string, access: ConnectionOptions): SubscriptionAdminClient {
  const api = new AdminApi(url, access);
  const existing = async (topics: string[]) => {
    const read = async (topic: string) => ({
      topic,
      partitions: (await partitionsOf(api, topic)) === undefined ? [] : await statsOf(api, topic),
    });
    return Promise.all(topics.map(read));
  };

  return {
    model: 'Subscriptions',
    cluster: clusterReader(api, url, access.allows),
    topic: (name) => describe(api, name),
    topicConfig: (name, keys) => readPolicies(api, name, keys),
    // Only whether anything is stored is known.
    bounds: async (topic) =>
      (await statsOf(api, topic))
        .map((it) => Math.min(1, it.storageSize + it.msgInCounter))
        .map((end) => ({ start: 0, end, stable: end })),
    group: async (groupId, topics) => groupOf(membersOf(groupId, await existing(topics))),
    async committed(groupId, topics) {
      const offsets = (await existing(topics)).map(
        ({ topic, partitions }) =>
          [topic, partitions.map((it) => (it.subscriptions.has(groupId) ? 0 : undefined))] as const,
      );
      return new Map(offsets.filter(([, positions]) => positions.includes(0)));
    },
    progress: progressReader(api),
    inquire: (inquiry) => inquire(api, inquiry),
    createTopic: (topic) => create(api, topic),
    configure: (topic, changes) => writePolicies(api, topic, changes),
    async grow(topic, partitions) {
      await api.send({
        method: 'POST',
        path: `${pathOf(topic)}/partitions`,
        action: `add partitions to topic "${topic}"`,
        body: partitions,
      });
    },
    commit: (groupId, offsets) => subscribe(api, groupId, offsets),

    sample: (topic, size) => sample(api, topic, size),
    deliveries: async (groupId, topics) =>
      new Map(membersOf(groupId, await existing(topics)).map(({ id, delivered }) => [id, delivered])),
    async brokerConfig(_, keys) {
      return Object.fromEntries(Object.entries(await runtimeConfig(api)).filter(([key]) => keys.includes(key)));
    },
    async tryCreateTopic({ name }) {
      // Pulsar has no dry run, but its namespace must exist.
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

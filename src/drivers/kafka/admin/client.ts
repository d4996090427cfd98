import { createSecureContext } from 'node:tls';
import pLimit from 'p-limit';
import type { Address } from '../../../api/address.ts';
import { addressRule, type AddressRule } from '../../../api/allowed-addresses.ts';
import type { Credentials } from '../../../api/security.ts';
import { shared } from '../../../kafka/batch.ts';
import { Cluster } from '../../../kafka/cluster.ts';
import { Coordinators } from '../../../kafka/coordinators.ts';
import { TopicMetadataCache } from '../../../kafka/topics.ts';
import type { AdminClient, ConnectionHooks, LogAdminClient } from '../../../model/admin-client.ts';
import { BrokerError } from '../../../model/broker-error.ts';
import type { ClusterFacts } from '../../../model/broker-facts.ts';
import { positionOf } from '../../../model/position.ts';
import { barriers } from './barriers.ts';
import { scanBatchHeaders, scanBytes } from './batch-scan.ts';
import { boundsReader } from './bounds.ts';
import { Calls } from './calls.ts';
import { configReader, describeBroker } from './configs.ts';
import { topicCreator, tryCreateTopic } from './create-topic.ts';
import { readEnds } from './ends.ts';
import { fetcher, type FetchOnce } from './fetch.ts';
import { groupOffsets } from './group-offsets.ts';
import { evict, groupReader } from './groups.ts';
import { growthJournal } from './growth-journal.ts';
import { inquire } from './inquiries.ts';
import { nameOpenTransaction } from './open-transactions.ts';
import { reassignments } from './reassignments.ts';
import { sample } from './sample.ts';
import { topicChanges } from './topic-changes.ts';

export interface KafkaOptions extends ConnectionHooks {
  servers: Address[];
  credentials?: Credentials;
  /** Holds for the addresses that the cluster advertises too. */
  allows?: AddressRule;
}

function clusterReader(cluster: Cluster): () => Promise<ClusterFacts> {
  return shared(async () => {
    const [{ clusterId, brokers }] = await cluster.metadata([]);
    if (brokers.length === 0)
      throw new BrokerError('Unavailable', 'Kafka lists no live broker: wait, and check the brokers if it lasts');
    const sorted = brokers.toSorted((a, b) => a.id - b.id);
    return {
      id: clusterId,
      brokers: sorted.map(({ id, rack }) => (rack === null ? { id } : { id, rack })),
    };
  });
}

async function readProgress(broker: AdminClient, groupId: string, names: string[], readCommitted: boolean) {
  const [committed, ...all] = await Promise.all([
    broker.committed(groupId, names),
    ...names.map((name) => broker.bounds(name)),
  ]);
  const topics = names.map((name, at) => {
    const offsets = { bounds: all[at] ?? [], committed: committed.get(name) ?? [] };
    const positions = offsets.bounds.map((it, index) => it && positionOf(it, offsets.committed[index], readCommitted));
    return { name, positions, offsets };
  });
  return { topics, written: all.flat().reduce((total, it) => total + (it?.end ?? 0), 0) };
}

function clusterOf({ servers, credentials = {}, allows = addressRule(''), ...observers }: KafkaOptions): Cluster {
  const { tls, sasl } = credentials;
  const secureContext = tls && createSecureContext({ ca: tls.ca, ...tls.client });
  return new Cluster(servers, {
    ...observers,
    allows,
    sasl,
    discreet: credentials.servers !== undefined,
    tls: secureContext,
  });
}

/**
 * A `Broker` for Kafka, and for the services that speak its protocol. It connects at the first call, and again whenever it must.
 *
 * Calls about a topic that does not exist reject as `Refused`, except `topic` and `createTopic`.
 */
export function connectKafka(options: KafkaOptions): LogAdminClient {
  const cluster = clusterOf(options);
  const topics = new TopicMetadataCache(cluster);
  const coordinators = new Coordinators(cluster);
  const calls = new Calls(options.log);
  const describeCluster = clusterReader(cluster);
  const topicConfig = configReader(cluster, topics);
  const bounds = boundsReader(cluster, topics);
  const group = groupReader(coordinators);
  const offsets = groupOffsets(cluster, coordinators, topics);
  const createTopic = topicCreator(cluster, topics);
  const changes = topicChanges(cluster, topics, topicConfig);
  // One at a time, so that a write never waits behind many of them.
  const inTurn = pLimit(1);
  const replicas = reassignments(cluster);
  const fetchOnce = fetcher(topics);
  const fetch: FetchOnce = (topic, ...rest) => calls.run(topic, () => fetchOnce(topic, ...rest));
  const journal = growthJournal(coordinators, topics);

  const broker: LogAdminClient = {
    model: 'Log',
    cluster: () => calls.run('', describeCluster),
    topic: (name) => calls.run(name, () => topics.find(name)),
    topicConfig: (name, keys) => calls.run(name, () => topicConfig({ name, keys })),
    bounds: (topic) => calls.run(topic, bounds),
    endOffsetTotals: (names) => calls.run('', () => readEnds(cluster, topics, names)),
    scanBatchHeaders: (topic, partition, offset) =>
      inTurn(async () => scanBatchHeaders(offset, await fetch(topic, partition, offset, scanBytes))),
    group: (groupId) => calls.run(groupId, group),
    committed: (groupId) => calls.run(groupId, offsets.committed),
    progress: (groupId, names, readCommitted) => readProgress(broker, groupId, names, readCommitted),
    inquire: (inquiry) => inquire({ broker, journal, calls, topics, fetch }, inquiry),
    openTransaction: (topic, index) => calls.run(topic, () => nameOpenTransaction(cluster, topics, topic, index)),
    saveHistory: (topic, history) => calls.run(topic, () => journal.save(topic, history)),
    reassigningTopics: () => calls.run('', replicas.moving),
    throttledBrokers: () => calls.run('', replicas.throttled),
    createTopic: (topic) => calls.run(topic.name, () => createTopic(topic)),
    configure: (topic, config) => calls.run(topic, () => changes.configure(topic, config)),
    grow: (topic, partitions) => calls.run(topic, () => changes.grow(topic, partitions)),
    reassign: (topic, assignments) => calls.run(topic, () => changes.reassign(topic, assignments)),
    throttle: (broker, bytesPerSecond) => calls.run('', () => replicas.throttle(broker, bytesPerSecond)),
    commit: (groupId, positions) => calls.run(groupId, () => offsets.commit(groupId, positions)),
    commitBesideMembers: (groupId, first) => calls.run(groupId, () => offsets.commitBesideMembers(groupId, first)),
    keepOffsets: (groupId, names) => calls.run(groupId, () => offsets.keep(groupId, names)),
    evict: (groupId, member) => calls.run(groupId, () => evict(coordinators, groupId, member)),
    sample: async (topic, size) => sample(fetch, topic, await calls.run(topic, bounds), size),
    async brokerConfig(id, keys) {
      const configs = await calls.run('', () => describeBroker(cluster, id, keys));
      return Object.fromEntries(configs.flatMap(({ name, value }) => (value === null ? [] : [[name, value]])));
    },
    tryCreateTopic: (topic) => calls.run(topic.name, () => tryCreateTopic(cluster, topic)),
    tryConfigure: (topic, config) => calls.run(topic, () => changes.tryConfigure(topic, config)),
    barriers: barriers(cluster, topics, calls, changes.tryGrow),
    connections: () => cluster.connections,
    async close() {
      cluster.close();
      await calls.settled();
    },
  };
  return broker;
}

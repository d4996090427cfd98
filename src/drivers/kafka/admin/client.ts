/** Assembles the operator's admin client for Kafka from the other files of this folder. */
import { createSecureContext } from 'node:tls';
import pLimit from 'p-limit';
import type { Address } from '../../../api/address.ts';
import { addressRule, type AddressRule } from '../../../api/allowed-addresses.ts';
import type { Credentials } from '../../../api/security.ts';
import { Cluster } from '../../../kafka/cluster.ts';
import { Coordinators } from '../../../kafka/coordinators.ts';
import { coalesced } from '../../../kafka/request-batching.ts';
import { TopicMetadataCache } from '../../../kafka/topics.ts';
import type { AdminClient, ConnectionHooks, LogAdminClient } from '../../../model/admin-client.ts';
import { BrokerError } from '../../../model/broker-error.ts';
import type { ClusterFacts } from '../../../model/broker-facts.ts';
import { positionOf } from '../../../model/position.ts';
import { barriers } from './barriers.ts';
import { SCAN_BYTES, scanBatchHeaders } from './batch-scan.ts';
import { CallRunner } from './call-runner.ts';
import { configReader, describeBroker } from './configs.ts';
import { topicCreator, tryCreateTopic } from './create-topic.ts';
import { readEndOffsetTotals } from './end-offsets.ts';
import { fetcher, type FetchOnce } from './fetch.ts';
import { groupOffsets } from './group-offsets.ts';
import { evict, groupReader } from './groups.ts';
import { growthJournal } from './growth-journal.ts';
import { inquire } from './inquiries.ts';
import { keySampler } from './key-sample.ts';
import { offsetRangesReader } from './offset-ranges.ts';
import { readStoredOffsets } from './offset-renewal/recommit.ts';
import { nameOpenTransaction } from './open-transactions.ts';
import { peek } from './peek.ts';
import { reassignments } from './reassignments.ts';
import { redrives } from './redrive.ts';
import { sample } from './sample.ts';
import { topicChanges } from './topic-changes.ts';

export interface KafkaOptions extends ConnectionHooks {
  servers: Address[];
  credentials?: Credentials;
  /** Which addresses may be connected to. The rule also applies to the addresses that the cluster advertises. */
  allows?: AddressRule;
}

function clusterReader(cluster: Cluster): () => Promise<ClusterFacts> {
  return coalesced(async () => {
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

async function readProgress(admin: AdminClient, groupId: string, names: string[], readCommitted: boolean) {
  const [committed, ...rangesByTopic] = await Promise.all([
    admin.committed(groupId, names),
    ...names.map((name) => admin.bounds(name)),
  ]);
  const topics = names.map((name, topicIndex) => {
    const offsets = { bounds: rangesByTopic[topicIndex] ?? [], committed: committed.get(name) ?? [] };
    const positions = offsets.bounds.map((it, index) => it && positionOf(it, offsets.committed[index], readCommitted));
    return { name, positions, offsets };
  });
  return { topics, written: rangesByTopic.flat().reduce((total, range) => total + (range?.end ?? 0), 0) };
}

function fetcherWithDeadline(topics: TopicMetadataCache, calls: CallRunner, readCommitted: boolean): FetchOnce {
  const fetchOnce = fetcher(topics, readCommitted);
  return (topic, ...rest) => calls.run(topic, () => fetchOnce(topic, ...rest));
}

function createCluster({ servers, credentials = {}, allows = addressRule(''), ...hooks }: KafkaOptions): Cluster {
  const { tls, sasl } = credentials;
  const secureContext = tls && createSecureContext({ ca: tls.ca, ...tls.client });
  return new Cluster(servers, {
    ...hooks,
    allows,
    sasl,
    hideAddresses: credentials.servers !== undefined,
    tls: secureContext,
  });
}

/**
 * Creates an `AdminClient` for Kafka, or for a service that speaks its protocol. It connects at the first call, and
 * reconnects whenever it must.
 *
 * A call about a topic that does not exist rejects as `Refused`, except for `topic` and `createTopic`.
 */
export function connectKafka(options: KafkaOptions): LogAdminClient {
  const cluster = createCluster(options);
  const topics = new TopicMetadataCache(cluster);
  const coordinators = new Coordinators(cluster);
  const calls = new CallRunner(options.log);
  const describeCluster = clusterReader(cluster);
  const topicConfig = configReader(cluster, topics);
  const bounds = offsetRangesReader(cluster, topics);
  const group = groupReader(coordinators);
  const offsets = groupOffsets(cluster, coordinators, topics);
  const createTopic = topicCreator(cluster, topics);
  const changes = topicChanges(cluster, topics, topicConfig);
  // Scans use the connection for writes. They run one at a time, so that a write never waits behind many of them.
  const oneScanAtATime = pLimit(1);
  const replicas = reassignments(cluster);
  const fetch = fetcherWithDeadline(topics, calls, true);
  const journal = growthJournal(coordinators, topics);

  const admin: LogAdminClient = {
    model: 'Log',
    cluster: () => calls.run('', describeCluster),
    topic: (name) => calls.run(name, () => topics.find(name)),
    topicConfig: (name, keys) => calls.run(name, () => topicConfig({ name, keys })),
    bounds: (topic) => calls.run(topic, bounds),
    endOffsetTotals: (names) => calls.run('', () => readEndOffsetTotals(cluster, topics, names)),
    scanBatchHeaders: (topic, partition, offset) =>
      oneScanAtATime(async () => scanBatchHeaders(offset, await fetch(topic, partition, offset, SCAN_BYTES))),
    sampleKeys: keySampler(cluster, topics, calls),
    group: (groupId) => calls.run(groupId, group),
    committed: (groupId) => calls.run(groupId, offsets.committed),
    progress: (groupId, names, readCommitted) => readProgress(admin, groupId, names, readCommitted),
    inquire: (inquiry) =>
      inquire({ admin, journal, calls, topics, fetch, commitMetadata: offsets.metadataOf }, inquiry),
    openTransaction: (topic, index) => calls.run(topic, () => nameOpenTransaction(cluster, topics, topic, index)),
    saveHistory: (topic, history) => calls.run(topic, () => journal.save(topic, history)),
    reassigningTopics: () => calls.run('', replicas.moving),
    throttledBrokers: () => calls.run('', replicas.throttled),
    createTopic: (topic) => calls.run(topic.name, () => createTopic(topic)),
    configure: (topic, config) => calls.run(topic, () => changes.configure(topic, config)),
    grow: (topic, partitions) => calls.run(topic, () => changes.grow(topic, partitions)),
    reassign: (topic, assignments) => calls.run(topic, () => changes.reassign(topic, assignments)),
    throttle: (brokerId, bytesPerSecond) => calls.run('', () => replicas.throttle(brokerId, bytesPerSecond)),
    commit: (groupId, positions, metadata) => calls.run(groupId, () => offsets.commit(groupId, positions, metadata)),
    commitBesideMembers: (groupId, first) => calls.run(groupId, () => offsets.commitBesideMembers(groupId, first)),
    keepOffsets: (groupId, names) => calls.run(groupId, () => offsets.keep(groupId, names)),
    evict: (groupId, member) => calls.run(groupId, () => evict(coordinators, groupId, member)),
    sample: async (topic, size) => sample(fetch, topic, await calls.run(topic, bounds), size),
    async peek(request) {
      const { groupId, topic, readCommitted } = request;
      const readCommits = () => coordinators.with(groupId, (node) => readStoredOffsets(node, groupId, false));
      const [commits, ranges] = await Promise.all([calls.run(groupId, readCommits), calls.run(topic, bounds)]);
      return peek(fetcherWithDeadline(topics, calls, readCommitted), request, ranges, commits.offsets);
    },
    async brokerConfig(id, keys) {
      const configs = await calls.run('', () => describeBroker(cluster, id, keys));
      return Object.fromEntries(configs.flatMap(({ name, value }) => (value === null ? [] : [[name, value]])));
    },
    tryCreateTopic: (topic) => calls.run(topic.name, () => tryCreateTopic(cluster, topic)),
    tryConfigure: (topic, config) => calls.run(topic, () => changes.tryConfigure(topic, config)),
    barriers: barriers(cluster, topics, calls, changes.tryGrow),
    redrives: redrives({ cluster, coordinators, topics, calls, fetch }),
    connections: () => cluster.connections,
    async close() {
      cluster.close();
      await calls.settled();
    },
  };
  return admin;
}

/** Looks up topics in the cluster's metadata, and caches the leader of each partition. */
import { missingTopic } from '../model/broker-error.ts';
import type { PartitionFacts, TopicFacts } from '../model/broker-facts.ts';
import { retryWhileUnavailable } from '../net/retry.ts';
import type { BrokerNode, Cluster, ClusterMetadata } from './cluster.ts';
import { ErrorCode } from './error-codes.ts';
import { errorForCode, onTopic } from './errors.ts';
import type { TopicPartition } from './protocol.ts';
import { batchedByName } from './request-batching.ts';
import { RoutingCache } from './routing-cache.ts';

type TopicMetadata = ClusterMetadata['topics'][number];

const CACHE_LIFETIME_MS = 600_000;
const MAX_TOPICS_PER_REQUEST = 2000;
/** How long a look-up is retried after a transient error. */
const RETRY_FOR_MS = 2000;
/** How long a new topic may take to appear in a broker's metadata. */
const NEW_TOPIC_WAIT_MS = 4000;

const nameOf = ({ name }: TopicMetadata) => name;
const isUnknown = ({ errorCode }: TopicMetadata) => errorCode === ErrorCode.UnknownTopicOrPartition;
const describeError = (code: number, name: string) => errorForCode(code, onTopic('describe', name, 'Describe'));

/** Identifies the log that a topic name and partition index currently refer to, and its leader epoch. */
export interface LogIdentity {
  clusterId: string;
  /** This is `noTopicId` on a broker without topic ids. */
  topicId: string;
  /** This is -1 on a broker without leader epochs. */
  leaderEpoch: number;
}

export class TopicMetadataCache {
  /**
   * The broker id of each partition's leader, as last seen. Added partitions go unnoticed until the next `find`, or
   * until the cache expires.
   */
  readonly leaders = new RoutingCache<(number | undefined)[]>(CACHE_LIFETIME_MS);
  /** This map is keyed by the arrays in `leaders`, so that its entries expire with them. */
  readonly #identities = new WeakMap<(number | undefined)[], { topicId: string; epochs: number[] }>();
  readonly #describe;
  readonly #describeOnSeveralBrokers;

  readonly #cluster: Cluster;

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
    this.#describe = batchedByName(MAX_TOPICS_PER_REQUEST, nameOf, async (names) => {
      const [response] = await cluster.metadata(names);
      return response.topics;
    });
    this.#describeOnSeveralBrokers = batchedByName(
      MAX_TOPICS_PER_REQUEST,
      (check: { name: string; found?: TopicMetadata }) => check.name,
      async (names) => {
        const topics = (await cluster.metadataFromSeveralBrokers(names)).flatMap((metadata) => metadata.topics);
        const found = new Map(topics.filter((topic) => !isUnknown(topic)).map((topic) => [topic.name, topic]));
        return names.map((name) => ({ name, found: found.get(name) }));
      },
    );
  }

  /**
   * Fetches a topic's metadata. It resolves to `undefined` only if other brokers do not know the topic either, since
   * one broker may not yet have heard of a new topic.
   */
  find(name: string): Promise<TopicFacts | undefined> {
    return retryWhileUnavailable(RETRY_FOR_MS, async () => {
      const first = await this.#describe(name);
      const topic = isUnknown(first) ? (await this.#describeOnSeveralBrokers(name)).found : first;
      if (topic) return this.#store(topic);
      this.leaders.forget(name);
      return undefined;
    });
  }

  /** Like `find`, but rejects if the topic does not exist. */
  async existing(name: string): Promise<TopicFacts> {
    const topic = await this.find(name);
    if (!topic) throw missingTopic(name);
    return topic;
  }

  /** Returns the partition's leader from the cache, without a request. */
  knownLeader({ topic, index }: TopicPartition): BrokerNode | undefined {
    return this.#cluster.broker(this.leaders.get(topic)?.[index] ?? -1);
  }

  /** Returns the partition's log identity from the cache. It is cached whenever the leader is. */
  knownIdentity({ topic, index }: TopicPartition): LogIdentity | undefined {
    const known = this.#identities.get(this.leaders.get(topic) ?? []);
    return known && { clusterId: this.#cluster.id, topicId: known.topicId, leaderEpoch: known.epochs[index] ?? -1 };
  }

  async leaderOf(partition: TopicPartition): Promise<BrokerNode> {
    const { topic, index } = partition;
    const node =
      this.knownLeader(partition) ?? this.#cluster.broker((await this.existing(topic)).partitions[index]?.leader ?? -1);
    if (!node) throw describeError(ErrorCode.LeaderNotAvailable, topic);
    return node;
  }

  /**
   * Runs work that sends requests to the topic's leaders. If the work fails, the leaders may have moved, so they are
   * dropped from the cache.
   */
  async withLeaders<T>(topic: string, work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      this.leaders.forget(topic);
      throw error;
    }
  }

  /** Waits until the broker that `find` asks first has heard of a new topic. */
  async awaitVisible(name: string): Promise<void> {
    await retryWhileUnavailable(NEW_TOPIC_WAIT_MS, async () => this.#store(await this.#describe(name)));
  }

  #store({ errorCode, name, id, partitions: listed }: TopicMetadata): TopicFacts {
    if (errorCode !== ErrorCode.None) throw describeError(errorCode, name);
    const sorted = listed.toSorted((a, b) => a.index - b.index);
    const partitions = sorted.map(({ leader, replicas, inSync }): PartitionFacts =>
      leader < 0 ? { replicas, inSync } : { leader, replicas, inSync },
    );
    const leaders = partitions.map(({ leader }) => leader);
    this.leaders.set(name, leaders);
    this.#identities.set(leaders, { topicId: id, epochs: sorted.map(({ leaderEpoch }) => leaderEpoch) });
    return { id, partitions };
  }
}

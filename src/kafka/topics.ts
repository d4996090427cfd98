import { missingTopic } from '../model/broker-error.ts';
import type { PartitionFacts, TopicFacts } from '../model/broker-facts.ts';
import { retryWhileUnavailable } from '../net/retry.ts';
import { batchedByName } from './batch.ts';
import type { BrokerNode, Cluster, ClusterMetadata } from './cluster.ts';
import { Code } from './codes.ts';
import { onTopic, rejection } from './errors.ts';
import type { Place } from './protocol.ts';
import { Routes } from './routes.ts';

type TopicMetadata = ClusterMetadata['topics'][number];

const nameOf = ({ name }: TopicMetadata) => name;
const isUnknown = ({ errorCode }: TopicMetadata) => errorCode === Code.UnknownTopicOrPartition;
const failure = (code: number, name: string) => rejection(code, onTopic('describe', name, 'Describe'));

/** Which log a partition's name stands for, and which of its leaders is in office. */
export interface LogIdentity {
  clusterId: string;
  /** `noTopicId` on a broker that has none. */
  topicId: string;
  /** -1 on a broker that has none. */
  leaderEpoch: number;
}

/** Which topics exist, and who leads their partitions. */
export class TopicMetadataCache {
  /** The leader of each partition, as last seen. Added partitions go unnoticed until the next `find`, or this expires. */
  readonly leaders = new Routes<(number | undefined)[]>(600_000);
  readonly #identities = new WeakMap<(number | undefined)[], { topicId: string; epochs: number[] }>();
  readonly #describe;
  readonly #doubleCheck;

  readonly #cluster: Cluster;

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
    this.#describe = batchedByName(2000, nameOf, async (names) => (await cluster.metadata(names))[0].topics);
    this.#doubleCheck = batchedByName(
      2000,
      (check: { name: string; found?: TopicMetadata }) => check.name,
      async (names) => {
        const topics = (await cluster.opinions(names)).flatMap((opinion) => opinion.topics);
        const found = new Map(topics.filter((topic) => !isUnknown(topic)).map((topic) => [topic.name, topic]));
        return names.map((name) => ({ name, found: found.get(name) }));
      },
    );
  }

  /** `undefined` only if other brokers agree, since one may lag behind a creation. */
  find(name: string): Promise<TopicFacts | undefined> {
    return retryWhileUnavailable(2000, async () => {
      const first = await this.#describe(name);
      const topic = isUnknown(first) ? (await this.#doubleCheck(name)).found : first;
      if (topic) return this.#learn(topic);
      this.leaders.forget(name);
      return undefined;
    });
  }

  async existing(name: string): Promise<TopicFacts> {
    const topic = await this.find(name);
    if (!topic) throw missingTopic(name);
    return topic;
  }

  /** As last seen. */
  knownLeader({ topic, index }: Place): BrokerNode | undefined {
    return this.#cluster.broker(this.leaders.get(topic)?.[index] ?? -1);
  }

  /** As last seen. It is known whenever the leader is. */
  knownIdentity({ topic, index }: Place): LogIdentity | undefined {
    const known = this.#identities.get(this.leaders.get(topic) ?? []);
    return known && { clusterId: this.#cluster.id, topicId: known.topicId, leaderEpoch: known.epochs[index] ?? -1 };
  }

  async leaderOf(place: Place): Promise<BrokerNode> {
    const { topic, index } = place;
    const node =
      this.knownLeader(place) ?? this.#cluster.broker((await this.existing(topic)).partitions[index]?.leader ?? -1);
    if (!node) throw failure(Code.LeaderNotAvailable, topic);
    return node;
  }

  /** For work that goes to leaders. If it fails, they may have moved, so they are looked up again next time. */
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
    await retryWhileUnavailable(4000, async () => this.#learn(await this.#describe(name)));
  }

  #learn({ errorCode, name, id, partitions: listed }: TopicMetadata): TopicFacts {
    if (errorCode !== Code.None) throw failure(errorCode, name);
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

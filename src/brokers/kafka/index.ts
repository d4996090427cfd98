import type { ClusterFacts } from '../../api/facts.ts';
import { type Broker, BrokerError } from '../broker.ts';
import { batched } from './batch.ts';
import { boundsReader } from './bounds.ts';
import { Calls } from './calls.ts';
import { Cluster } from './cluster.ts';
import type { Address } from './connection.ts';
import { Coordinators } from './coordinators.ts';
import { topicCreator } from './create-topic.ts';
import { committedReader, committer } from './group-offsets.ts';
import { groupReader } from './groups.ts';
import type { Observers } from './link.ts';
import { configReader } from './topic-config.ts';
import { Topics } from './topics.ts';

export interface KafkaOptions extends Observers {
  servers: Address[];
}

function clusterReader(cluster: Cluster): (key: 'cluster') => Promise<ClusterFacts> {
  return batched(Infinity, async (calls) => {
    const [{ clusterId, brokers }] = await cluster.metadata([]);
    if (brokers.length === 0)
      throw new BrokerError('Unavailable', 'Kafka lists no live broker: wait, and check the brokers if it lasts');
    const sorted = brokers.toSorted((a, b) => a.id - b.id);
    return calls.map(() => ({
      id: clusterId,
      brokers: sorted.map(({ id, rack }) => (rack === null ? { id } : { id, rack })),
    }));
  });
}

/**
 * A `Broker` for Kafka 3.0 and later. It connects at the first call, and again whenever it must.
 *
 * Calls about a topic that does not exist reject as `Refused`, except `topic` and `createTopic`.
 */
export function connectKafka({ servers, ...observers }: KafkaOptions): Broker {
  const cluster = new Cluster(servers, observers);
  const topics = new Topics(cluster);
  const coordinators = new Coordinators(cluster);
  const calls = new Calls(observers.log);
  const describeCluster = clusterReader(cluster);
  const topicConfig = configReader(cluster, topics);
  const bounds = boundsReader(cluster, topics);
  const group = groupReader(coordinators);
  const committed = committedReader(coordinators);
  const createTopic = topicCreator(cluster, topics);
  const commit = committer(coordinators, topics);

  return {
    cluster: () => calls.run('', () => describeCluster('cluster')),
    topic: (name) => calls.run(name, () => topics.find(name)),
    topicConfig: (name) => calls.run(name, topicConfig),
    bounds: (topic) => calls.run(topic, bounds),
    group: (groupId) => calls.run(groupId, group),
    committed: (groupId) => calls.run(groupId, committed),
    createTopic: (topic) => calls.run(topic.name, () => createTopic(topic)),
    commit: (groupId, offsets) => calls.run(groupId, () => commit(groupId, offsets)),
    async close() {
      cluster.close();
      await calls.settled();
    },
  };
}

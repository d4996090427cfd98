/** Finds out whose transaction keeps `read_committed` consumers from reading on. */
import type { Cluster } from '../../../kafka/cluster.ts';
import { assertNoError, onTopic } from '../../../kafka/errors.ts';
import { DescribeProducers, ListTransactions } from '../../../kafka/protocol.ts';
import type { TopicMetadataCache } from '../../../kafka/topics.ts';

const LONGEST_NAME = 200;

/** Any broker may be the coordinator. One that fails is left out, and each lists only the ids that we may describe. */
async function transactionalIdOf(cluster: Cluster, producerId: number): Promise<string | undefined> {
  const [{ brokers }] = await cluster.metadata([]);
  const request = { states: [], producerIds: [producerId] };
  const answers = await Promise.allSettled(brokers.map((it) => cluster.at(it).reads.send(ListTransactions, request)));
  return answers.flatMap((it) => (it.status === 'fulfilled' ? it.value.transactions : []))[0]?.id;
}

/** Names the oldest open transaction of a partition, for a message. */
export async function nameOpenTransaction(cluster: Cluster, topics: TopicMetadataCache, topic: string, index: number) {
  const leader = await topics.leaderOf({ topic, index });
  const answer = await leader.reads.send(DescribeProducers, { topics: [{ name: topic, partitions: [index] }] });
  const partitions = answer.topics[0]?.partitions ?? [];
  assertNoError(partitions, onTopic('describe the producers of', topic, 'Read'));
  const open = partitions.flatMap(({ producers }) => producers).filter(({ openFrom }) => openFrom >= 0);
  const [oldest] = open.sort((a, b) => a.openFrom - b.openFrom);
  if (!oldest) return undefined;
  const id = await transactionalIdOf(cluster, oldest.producerId);
  const producer = `producer ${oldest.producerId}`;
  return id === undefined ? producer : `${JSON.stringify(id.slice(0, LONGEST_NAME))} (${producer})`;
}

/** Finds out whose open transaction is blocking the `read_committed` consumers of a partition. */
import type { Cluster } from '../../../kafka/cluster.ts';
import { assertNoError, onTopic } from '../../../kafka/errors.ts';
import { DescribeProducers, ListTransactions } from '../../../kafka/protocol.ts';
import type { TopicMetadataCache } from '../../../kafka/topics.ts';

const MAX_QUOTED_ID_LENGTH = 200;

/**
 * Any broker may be the transaction's coordinator, so all are asked, and those that fail are ignored. Each lists only
 * the transactional ids that the user may describe.
 */
async function transactionalIdOf(cluster: Cluster, producerId: number): Promise<string | undefined> {
  const [{ brokers }] = await cluster.metadata([]);
  const request = { states: [], producerIds: [producerId] };
  const responses = await Promise.allSettled(
    brokers.map((it) => cluster.brokerAt(it).reads.send(ListTransactions, request)),
  );
  return responses.flatMap((it) => (it.status === 'fulfilled' ? it.value.transactions : []))[0]?.id;
}

/** Names the oldest open transaction of a partition, for a message. */
export async function nameOpenTransaction(cluster: Cluster, topics: TopicMetadataCache, topic: string, index: number) {
  const leader = await topics.leaderOf({ topic, index });
  const response = await leader.reads.send(DescribeProducers, { topics: [{ name: topic, partitions: [index] }] });
  const partitions = response.topics[0]?.partitions ?? [];
  assertNoError(partitions, onTopic('describe the producers of', topic, 'Read'));
  const open = partitions
    .flatMap(({ producers }) => producers)
    .filter(({ currentTxnStartOffset }) => currentTxnStartOffset >= 0);
  const [oldest] = open.sort((a, b) => a.currentTxnStartOffset - b.currentTxnStartOffset);
  if (!oldest) return undefined;
  const id = await transactionalIdOf(cluster, oldest.producerId);
  const producer = `producer ${oldest.producerId}`;
  return id === undefined ? producer : `${JSON.stringify(id.slice(0, MAX_QUOTED_ID_LENGTH))} (${producer})`;
}

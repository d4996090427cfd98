/**
 * Places, reads and releases the barrier that keeps order while a topic gains partitions. A barrier is a transaction
 * that is left open on the new partitions. It stops `read_committed` consumers there, whatever other producers write
 * after it.
 */
import { BARRIER_EVENT_TYPE } from '../../../api/event-types-file.ts';
import { EVENT_TYPE_HEADER } from '../../../api/names.ts';
import type { Cluster } from '../../../kafka/cluster.ts';
import { ErrorCode } from '../../../kafka/error-codes.ts';
import { assertNoError, hasCode, onTopic } from '../../../kafka/errors.ts';
import { batchProducer } from '../../../kafka/produce.ts';
import { DescribeProducers, type TopicPartition } from '../../../kafka/protocol.ts';
import { encodeBatch } from '../../../kafka/records/write.ts';
import type { TopicMetadataCache } from '../../../kafka/topics.ts';
import { TransactionManager } from '../../../kafka/transaction-manager.ts';
import type { Barriers } from '../../../model/admin-client.ts';
import type { BarrierFacts, Growth } from '../../../model/broker-facts.ts';
import { retryWhileUnavailable } from '../../../net/retry.ts';
import type { CallRunner } from './call-runner.ts';

/** This is the default of the broker's `transaction.max.timeout.ms`. */
const MAX_TRANSACTION_TIMEOUT_MS = 900_000;
const MIN_TRANSACTION_TIMEOUT_MS = 10_000;
/** How long the barrier's record is retried, while the new partitions are still getting their leaders. */
const PRODUCE_RETRY_MS = 4000;

const barrierTransactionalId = ({ topic, to }: Growth) => `ordered-consumer-operator.${topic}.${to}`;
const addedPartitions = ({ topic, from, to }: Growth) =>
  Array.from({ length: to - from }, (_, added) => ({ topic, index: from + added }));

/** The record that opens the transaction on a partition. Only a `read_uncommitted` consumer ever sees it. */
const barrierRecord = () => ({
  timestamp: Date.now(),
  key: Buffer.from('ocg-hold'),
  value: Buffer.alloc(0),
  headers: [[Buffer.from(EVENT_TYPE_HEADER), Buffer.from(BARRIER_EVENT_TYPE)] satisfies [Buffer, Buffer]],
});

/** For each partition, finds the offset at which the producer's open transaction begins, if it has one there. */
async function openTransactionOffsets(
  topics: TopicMetadataCache,
  producerId: number,
  topic: string,
  topicPartitions: TopicPartition[],
): Promise<(number | undefined)[]> {
  const leaders = await Promise.all(topicPartitions.map((it) => topics.leaderOf(it)));
  const offsets = new Map<number, number | undefined>();
  for (const [node, ledPartitions] of Map.groupBy(topicPartitions, (_, position) => leaders[position])) {
    const request = { topics: [{ name: topic, partitions: ledPartitions.map(({ index }) => index) }] };
    const partitions = (await node?.reads.send(DescribeProducers, request))?.topics[0]?.partitions ?? [];
    assertNoError(partitions, onTopic('describe the producers of', topic, 'Read'));
    for (const { index, producers } of partitions) {
      const producer = producers.find((it) => it.producerId === producerId && it.currentTxnStartOffset >= 0);
      offsets.set(index, producer?.currentTxnStartOffset);
    }
  }
  return topicPartitions.map(({ index }) => offsets.get(index));
}

export function barriers(
  cluster: Cluster,
  topics: TopicMetadataCache,
  calls: CallRunner,
  tryGrow: (topic: string, to: number) => Promise<void>,
): Barriers {
  /**
   * Initialises the barrier's producer, which aborts any barrier that is open. Reading the broker's limit on
   * transaction timeouts would need an ACL on the cluster, so the timeout is halved until the broker accepts it.
   */
  async function begin(growth: Growth, timeoutMs = MAX_TRANSACTION_TIMEOUT_MS): Promise<TransactionManager> {
    const transactionManager = new TransactionManager(cluster, barrierTransactionalId(growth));
    try {
      await transactionManager.init(timeoutMs);
      return transactionManager;
    } catch (error) {
      const minTimeoutMs = Math.max(MIN_TRANSACTION_TIMEOUT_MS, growth.minDurationMs ?? 0);
      if (!hasCode(error, ErrorCode.InvalidTransactionTimeout) || timeoutMs / 2 < minTimeoutMs) throw error;
      return begin(growth, Math.floor(timeoutMs / 2));
    }
  }

  /**
   * Tries the requests of a growth on an existing partition and aborts, so that a missing ACL or API shows before any
   * partition is added.
   */
  async function rehearse(growth: Growth): Promise<void> {
    await tryGrow(growth.topic, growth.to);
    const transactionManager = await begin(growth);
    const firstPartition = [{ topic: growth.topic, index: 0 }];
    await openTransactionOffsets(topics, -1, growth.topic, firstPartition);
    await transactionManager.addPartitions(firstPartition);
    for (const group of growth.groups) await transactionManager.addGroup(group);
    await transactionManager.end(false);
  }

  async function place(growth: Growth): Promise<void> {
    const transactionManager = await begin(growth);
    const topicPartitions = addedPartitions(growth);
    await transactionManager.addPartitions(topicPartitions);
    const batch = encodeBatch([barrierRecord()], { ...transactionManager.identity, sequence: 0, transactional: true });
    const produce = batchProducer(topics, barrierTransactionalId(growth));
    await Promise.all(topicPartitions.map((it) => retryWhileUnavailable(PRODUCE_RETRY_MS, () => produce(it, batch))));
  }

  async function read(growth: Growth): Promise<BarrierFacts> {
    const found = await new TransactionManager(cluster, barrierTransactionalId(growth)).describe();
    if (found?.state !== 'Ongoing') return { rehearsed: found?.state.endsWith('Abort') ?? false };
    const { startTime, timeoutMs, producerId } = found;
    const hasGrown = (await topics.existing(growth.topic)).partitions.length >= growth.to;
    const offsets = hasGrown
      ? await openTransactionOffsets(topics, producerId, growth.topic, addedPartitions(growth))
      : [undefined];
    const coversAll = offsets.every((offset) => offset !== undefined);
    return {
      rehearsed: false,
      open: { since: startTime, until: startTime + timeoutMs, offsets: coversAll ? offsets : undefined },
    };
  }

  const asAdminCall =
    <T>(call: (growth: Growth) => Promise<T>) =>
    (growth: Growth) =>
      calls.run(growth.topic, () => topics.withLeaders(growth.topic, () => call(growth)));
  return {
    rehearse: asAdminCall(rehearse),
    place: asAdminCall(place),
    read: asAdminCall(read),
    release: asAdminCall(async (growth) => {
      await begin(growth);
    }),
  };
}

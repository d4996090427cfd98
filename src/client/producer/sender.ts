/** Sends batches under a producer id and epoch, either as an idempotent producer or within a transaction. */
import { assertNoError, onCluster } from '../../kafka/errors.ts';
import { batchProducer, type ProduceBatch } from '../../kafka/produce.ts';
import { InitProducerId, type TopicPartition } from '../../kafka/protocol.ts';
import type { BatchProducerFields } from '../../kafka/records/write.ts';
import { batched, coalesced } from '../../kafka/request-batching.ts';
import type { TransactionManager } from '../../kafka/transaction-manager.ts';
import type { ClientConnection } from '../connection.ts';
import { SendError } from './pending-record.ts';

export interface BatchSender {
  /** Returns the producer id, epoch and sequence for a partition's first batch, or for the batch after a failed one. */
  restart(last: BatchProducerFields | undefined): Promise<BatchProducerFields>;
  store: ProduceBatch;
}

/** A producer epoch is a 16-bit signed integer. After this epoch, the producer takes a new id. */
const MAX_EPOCH = 0x7ffe;

export function idempotentSender({ cluster, topics }: ClientConnection): BatchSender {
  const newId = coalesced(async () => {
    const [answer] = await cluster.sendToAnyBroker(InitProducerId, {
      transactionalId: null,
      timeoutMs: 0,
      producerId: -1,
      epoch: -1,
    });
    assertNoError([answer], onCluster('get a producer id', 'IdempotentWrite'));
    return answer.producerId;
  });
  let firstId: number | undefined;
  return {
    store: batchProducer(topics, null),
    // A broker remembers the epoch for each partition and rejects older ones. So once the epoch is bumped, a batch in
    // doubt cannot be stored after the next batch.
    async restart(last) {
      if (last && last.epoch < MAX_EPOCH) return { ...last, epoch: last.epoch + 1, sequence: 0 };
      let producerId: number;
      if (last) {
        producerId = await newId();
      } else {
        firstId ??= await newId();
        producerId = firstId;
      }
      return { producerId, epoch: 0, sequence: 0, transactional: false };
    },
  };
}

/**
 * `addedPartitions` contains the partitions of the open transaction. The caller must clear it when the transaction
 * ends.
 */
export function transactionalSender(
  { topics }: ClientConnection,
  transactor: TransactionManager,
  addedPartitions: Set<string>,
): BatchSender {
  const store = batchProducer(topics, transactor.identity.transactionalId);
  const addToTransaction = batched<TopicPartition, boolean>(Infinity, async (topicPartitions) => {
    await transactor.addPartitions(topicPartitions);
    return topicPartitions.map(() => true);
  });
  return {
    async store(topicPartition, batch) {
      const id = `${topicPartition.index} ${topicPartition.topic}`;
      if (!addedPartitions.has(id) && (await addToTransaction(topicPartition))) addedPartitions.add(id);
      return store(topicPartition, batch);
    },
    restart: (last) =>
      last
        ? Promise.reject(new SendError('InDoubt', 'a write of the transaction has failed'))
        : Promise.resolve({ ...transactor.identity, sequence: 0, transactional: true }),
  };
}

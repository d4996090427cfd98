/** Runs Kafka transactions for one transactional id, through its transaction coordinator. */
import type { BrokerNode, Cluster } from './cluster.ts';
import { Coordinators } from './coordinators.ts';
import { ErrorCode } from './error-codes.ts';
import { assertNoError, errorForCode, onTransaction, type KafkaOperation } from './errors.ts';
import {
  AddOffsetsToTxn,
  AddPartitionsToTxn,
  byTopic,
  DescribeTransactions,
  EndTxn,
  InitProducerId,
  type TopicPartition,
} from './protocol.ts';

/** Every method may safely be called again after it has failed. */
export class TransactionManager {
  identity: { transactionalId: string; producerId: number; epoch: number };
  readonly #coordinators: Coordinators;
  readonly #operation: KafkaOperation;

  constructor(cluster: Cluster, transactionalId: string) {
    this.identity = { transactionalId, producerId: -1, epoch: -1 };
    this.#coordinators = new Coordinators(cluster, 'transaction');
    this.#operation = onTransaction(transactionalId);
  }

  /** Gets a producer id and epoch. This aborts any open transaction of the id, and fences its previous producer. */
  init(timeoutMs: number): Promise<void> {
    return this.#withCoordinator(async ({ writes }) => {
      const { transactionalId } = this.identity;
      const response = await writes.send(InitProducerId, { transactionalId, timeoutMs, producerId: -1, epoch: -1 });
      assertNoError([response], this.#operation);
      this.identity = { transactionalId, producerId: response.producerId, epoch: response.epoch };
    });
  }

  /** Adds partitions to the transaction, which must happen before records are produced to them. */
  addPartitions(topicPartitions: readonly TopicPartition[]): Promise<void> {
    return this.#withCoordinator(async ({ writes }) => {
      const response = await writes.send(AddPartitionsToTxn, {
        ...this.identity,
        topics: byTopic(topicPartitions, (it) => it.index),
      });
      for (const { name, partitions } of response.topics) {
        // When one partition fails, the others report that they were not attempted, which would hide the cause.
        const attempted = partitions.filter(({ errorCode }) => errorCode !== ErrorCode.NotAttempted);
        assertNoError(attempted, { ...this.#operation, topicAcl: `Write on topic "${name}"` });
      }
    });
  }

  /** Adds a group to the transaction, which must happen before its offsets are committed in the transaction. */
  addGroup(groupId: string): Promise<void> {
    const operation = { ...this.#operation, groupAcl: `Read on group "${groupId}"` };
    return this.#withCoordinator(async ({ writes }) =>
      assertNoError([await writes.send(AddOffsetsToTxn, { ...this.identity, groupId })], operation),
    );
  }

  end(commit: boolean): Promise<void> {
    return this.#withCoordinator(async ({ writes }) =>
      assertNoError([await writes.send(EndTxn, { ...this.identity, commit })], this.#operation),
    );
  }

  /** Describes the id's latest transaction. It resolves to `undefined` if the coordinator does not know the id. */
  describe() {
    return this.#withCoordinator(async ({ reads }) => {
      const [found] = (await reads.send(DescribeTransactions, { ids: [this.identity.transactionalId] })).transactions;
      if (!found || found.errorCode === ErrorCode.TransactionalIdNotFound) return undefined;
      if (found.errorCode !== ErrorCode.None) throw errorForCode(found.errorCode, this.#operation);
      return found;
    });
  }

  #withCoordinator<T>(use: (node: BrokerNode) => Promise<T>): Promise<T> {
    return this.#coordinators.with(this.identity.transactionalId, use);
  }
}

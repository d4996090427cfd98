import type { BrokerNode, Cluster } from './cluster.ts';
import { Code } from './codes.ts';
import { Coordinators } from './coordinators.ts';
import { assertNoError, onTransaction, rejection, type Attempt } from './errors.ts';
import {
  AddOffsetsToTxn,
  AddPartitionsToTxn,
  byTopic,
  DescribeTransactions,
  EndTxn,
  InitProducerId,
  type Place,
} from './protocol.ts';

/** Talks to the coordinator of one transactional id. Every call may be made again after a failure. */
export class Transactor {
  identity: { transactionalId: string; producerId: number; epoch: number };
  readonly #coordinators: Coordinators;
  readonly #attempt: Attempt;

  constructor(cluster: Cluster, transactionalId: string) {
    this.identity = { transactionalId, producerId: -1, epoch: -1 };
    this.#coordinators = new Coordinators(cluster, 'transaction');
    this.#attempt = onTransaction(transactionalId);
  }

  /** Aborts what the id has open, and fences whoever used it before. */
  init(timeoutMs: number): Promise<void> {
    return this.#with(async ({ writes }) => {
      const { transactionalId } = this.identity;
      const answer = await writes.send(InitProducerId, { transactionalId, timeoutMs, producerId: -1, epoch: -1 });
      assertNoError([answer], this.#attempt);
      this.identity = { transactionalId, producerId: answer.producerId, epoch: answer.epoch };
    });
  }

  add(places: readonly Place[]): Promise<void> {
    return this.#with(async ({ writes }) => {
      const answer = await writes.send(AddPartitionsToTxn, {
        ...this.identity,
        topics: byTopic(places, (it) => it.index),
      });
      for (const { name, partitions } of answer.topics) {
        const tried = partitions.filter(({ errorCode }) => errorCode !== Code.NotAttempted);
        assertNoError(tried, { ...this.#attempt, topicAcl: `Write on topic "${name}"` });
      }
    });
  }

  addGroup(groupId: string): Promise<void> {
    const attempt = { ...this.#attempt, groupAcl: `Read on group "${groupId}"` };
    return this.#with(async ({ writes }) =>
      assertNoError([await writes.send(AddOffsetsToTxn, { ...this.identity, groupId })], attempt),
    );
  }

  end(commit: boolean): Promise<void> {
    return this.#with(async ({ writes }) =>
      assertNoError([await writes.send(EndTxn, { ...this.identity, commit })], this.#attempt),
    );
  }

  /** `undefined` if the id has not been used. */
  describe() {
    return this.#with(async ({ reads }) => {
      const [found] = (await reads.send(DescribeTransactions, { ids: [this.identity.transactionalId] })).transactions;
      if (!found || found.errorCode === Code.TransactionalIdNotFound) return undefined;
      if (found.errorCode !== Code.None) throw rejection(found.errorCode, this.#attempt);
      return found;
    });
  }

  #with<T>(use: (node: BrokerNode) => Promise<T>): Promise<T> {
    return this.#coordinators.with(this.identity.transactionalId, use);
  }
}

/** Distributes the records of one topic to its partitions, in the order in which they were sent. */
import type { ClientConnection } from '../connection.ts';
import { isRetriable, retry } from '../retry.ts';
import { PartitionWriter, type WriterContext } from './partition-writer.ts';
import { asSendError, type PendingRecord } from './pending-record.ts';

/**
 * How often the partition count is read again. It is well below any `producerRefresh`, which is the time that the
 * operator gives producers to notice new partitions.
 */
const METADATA_MAX_AGE_MS = 5000;

export class TopicWriter {
  readonly #topic: string;
  readonly #context: WriterContext;
  readonly #connection: ClientConnection;
  readonly #partitions = new Map<number, PartitionWriter>();
  /** The records that wait for the partition count. It is `undefined` unless the count is being read. */
  #awaitingCount: PendingRecord[] | undefined;
  #partitionCount = 0;
  #countedAt = -Infinity;

  constructor(topic: string, connection: ClientConnection, context: WriterContext) {
    this.#topic = topic;
    this.#connection = connection;
    this.#context = context;
  }

  add(pending: PendingRecord): void {
    if (this.#awaitingCount) {
      this.#awaitingCount.push(pending);
    } else if (performance.now() - this.#countedAt < METADATA_MAX_AGE_MS) {
      this.#dispatch(pending);
    } else {
      this.#awaitingCount = [pending];
      void this.#refreshPartitionCount(this.#awaitingCount, pending.deadline);
    }
  }

  async #refreshPartitionCount(waiting: PendingRecord[], deadline: number): Promise<void> {
    try {
      const until = { signal: this.#context.signal, forMs: deadline - performance.now() };
      const count = (await retry(() => this.#connection.topics.existing(this.#topic), until)).partitions.length;
      // A key that moves must not be written to its new partition while its old one still has records in flight.
      if (count !== this.#partitionCount)
        await Promise.all([...this.#partitions.values()].flatMap(({ writing }) => writing ?? []));
      this.#partitionCount = count;
      this.#countedAt = performance.now();
      this.#awaitingCount = undefined;
      for (const pending of waiting) this.#dispatch(pending);
    } catch (error) {
      this.#awaitingCount = undefined;
      const canRetry = ({ deadline: ownDeadline }: PendingRecord) => isRetriable(error) && ownDeadline > deadline;
      for (const pending of waiting)
        if (canRetry(pending)) this.add(pending);
        else pending.settle(asSendError(error));
    }
  }

  #dispatch(pending: PendingRecord): void {
    try {
      const index = pending.record.choosePartition(this.#partitionCount);
      const writer = this.#partitions.get(index) ?? new PartitionWriter({ topic: this.#topic, index }, this.#context);
      this.#partitions.set(index, writer);
      writer.add(pending);
    } catch (error) {
      pending.settle(asSendError(error));
    }
  }
}

/** The committer of `transform`. It writes the handlers' outputs and the consumed offsets in one Kafka transaction. */
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { BrokerNode } from '../../kafka/cluster.ts';
import { ErrorCode } from '../../kafka/error-codes.ts';
import { hasCode } from '../../kafka/errors.ts';
import { TxnOffsetCommit } from '../../kafka/protocol.ts';
import { TransactionManager } from '../../kafka/transaction-manager.ts';
import { connect, type ClientConnection } from '../connection.ts';
import { Addressing, type OutgoingRecord } from '../producer/addressing.ts';
import { SendError, type AddressedRecord } from '../producer/pending-record.ts';
import { Producer } from '../producer/producer.ts';
import { transactionalSender } from '../producer/sender.ts';
import { isRetriable, retry } from '../retry.ts';
import {
  asDeadLetter,
  pendingCommitsOf,
  RejoinError,
  unboundedLimits,
  type Committer,
  type CommitterFactory,
} from './committer.ts';
import { needsRejoin, offsetsOf, type Membership } from './membership.ts';
import type { AssignedPartition } from './partition.ts';
import type { ConsumedRecord } from './record.ts';
import type { ConsumerSettings } from './settings.ts';
import { TransactionSize } from './transaction-size.ts';

/**
 * A transaction never waits for a handler, so its timeout can be short. The timeout is also how long a killed process
 * can block `read_committed` consumers.
 */
const TRANSACTION_TIMEOUT_MS = 15_000;
const FENCED_CODES = [
  ErrorCode.InvalidProducerEpoch,
  ErrorCode.ProducerFenced,
  ErrorCode.InvalidTransactionState,
  ErrorCode.InvalidProducerIdMapping,
];

function isCuredByRejoin(error: unknown): boolean {
  if (error instanceof SendError) return error.reason === 'InDoubt' || isCuredByRejoin(error.cause);
  return (
    isRetriable(error) ||
    needsRejoin(error) ||
    hasCode(error, ...FENCED_CODES, ErrorCode.UnknownProducerId, ErrorCode.OutOfOrderSequence)
  );
}

/** The state that lasts from one assignment to the next. */
interface TransactionalState {
  settings: ConsumerSettings;
  transactionalId: string;
  addressing: Addressing;
  size: TransactionSize;
}

/** The offsets go into the transaction with the member's generation, so the group fences a process that has lost its partitions. */
class TransactionalCommitter implements Committer {
  readonly #state: TransactionalState;
  readonly #membership: Membership;
  readonly #signal: AbortSignal;
  readonly #produceConnection: ClientConnection;
  /**
   * The coordinator gets its own connection, because a broker mutes a throttled connection, and that must not keep the
   * transaction from ending.
   */
  readonly #coordinatorConnection: ClientConnection;
  readonly #transactor: TransactionManager;
  readonly #producer: Producer;
  readonly #addedPartitions = new Set<string>();
  #commits = 0;

  constructor(state: TransactionalState, membership: Membership, signal: AbortSignal) {
    const { settings, transactionalId, addressing } = state;
    this.#state = state;
    this.#membership = membership;
    this.#signal = signal;
    this.#produceConnection = connect(settings, settings.pod);
    this.#coordinatorConnection = connect(settings, settings.pod);
    this.#transactor = new TransactionManager(this.#coordinatorConnection.cluster, transactionalId);
    const limits = { ...unboundedLimits(settings), deliveryTimeoutMs: TRANSACTION_TIMEOUT_MS };
    const sender = transactionalSender(this.#produceConnection, this.#transactor, this.#addedPartitions);
    this.#producer = new Producer(this.#produceConnection, addressing, limits, sender);
  }

  /** Initialising the producer aborts any transaction that the previous assignment left open. */
  open(): Promise<void> {
    return retry(() => this.#transactor.init(TRANSACTION_TIMEOUT_MS), { signal: this.#signal });
  }

  accept(result: unknown): AddressedRecord[] {
    return ([result ?? []].flat() as OutgoingRecord[]).map((record) => this.#state.addressing.address(record));
  }

  deadLetter(record: OutgoingRecord, original: ConsumedRecord): Promise<AddressedRecord[]> {
    return Promise.resolve(this.accept(record).map((it) => asDeadLetter(it, original)));
  }

  async commit(partitions: AssignedPartition[]): Promise<void> {
    const { size } = this.#state;
    const { cluster } = this.#produceConnection;
    // Any throttle is waited out first, so that it does not count against the transaction's timeout.
    if (cluster.throttledMs > 0) await sleep(cluster.throttledMs, undefined, { signal: this.#signal });

    // The partitions take turns at being first, because the transaction may not have space for all outputs.
    const first = this.#commits % partitions.length;
    this.#commits++;
    const remaining = { bytes: size.bytes };
    const outputs = [...partitions.slice(first), ...partitions.slice(0, first)].flatMap((it) =>
      it.takeOutputs(remaining),
    );
    const written = size.bytes - remaining.bytes;
    const startedAt = performance.now();
    try {
      await this.#transact(outputs, pendingCommitsOf(partitions, 'origin'));
    } catch (cause) {
      // Consumers wait for an open transaction, so it is aborted now and not left to time out. This also fences writes
      // that are still in flight.
      await this.#transactor.init(TRANSACTION_TIMEOUT_MS).catch(() => undefined);
      throw isCuredByRejoin(cause) ? new RejoinError('a transaction has failed', { cause }) : cause;
    } finally {
      size.adjust(written, performance.now() - startedAt + cluster.throttledMs);
    }
  }

  close(): void {
    this.#producer.abandon();
    this.#coordinatorConnection.cluster.close();
  }

  async #transact(outputs: AddressedRecord[], changed: ReturnType<typeof pendingCommitsOf>): Promise<void> {
    if (outputs.length + changed.length === 0) return;
    await Promise.all(outputs.map((output) => this.#producer.forward(output)));
    const until = { signal: this.#signal, forMs: TRANSACTION_TIMEOUT_MS };
    if (changed.length > 0) {
      const topics = offsetsOf(changed.map(({ position }) => position));
      const request = { ...this.#transactor.identity, ...this.#membership.identity, topics };
      const send = async ({ writes }: BrokerNode) =>
        (await writes.send(TxnOffsetCommit, request)).topics.flatMap((it) => it.partitions);
      await retry(() => this.#transactor.addGroup(this.#state.settings.groupId), until);
      await retry(() => this.#membership.ask('commit for', send), until);
    }
    await retry(() => this.#transactor.end(true), until);
    this.#addedPartitions.clear();
    for (const { partition, position } of changed) partition.markCommitted(position);
  }
}

export function transactionalCommitter(settings: ConsumerSettings): CommitterFactory {
  const state = {
    settings,
    transactionalId: `${settings.groupId}.${settings.instanceId ?? randomUUID()}`,
    addressing: new Addressing({}, settings, settings.pod),
    size: new TransactionSize(),
  };
  return (membership, signal) => new TransactionalCommitter(state, membership, signal);
}

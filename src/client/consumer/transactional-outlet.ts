/** Makes outputs and progress durable together. */
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { BrokerNode } from '../../kafka/cluster.ts';
import { Code } from '../../kafka/codes.ts';
import { hasCode } from '../../kafka/errors.ts';
import { TxnOffsetCommit } from '../../kafka/protocol.ts';
import { Transactor } from '../../kafka/transactor.ts';
import { connect, isPassing, persist, type Connection } from '../connection.ts';
import { Addressing, type OutgoingRecord } from '../producer/addressing.ts';
import { SendError, type Addressed } from '../producer/parcel.ts';
import { Producer } from '../producer/producer.ts';
import { transactionalSender } from '../producer/sender.ts';
import { isDisplaced, offsetsOf, type Membership } from './membership.ts';
import { asDeadLetter, progressOf, Restart, unbounded, type Outlet, type OutletMaker } from './outlet.ts';
import type { Partition } from './partition.ts';
import type { Settings } from './settings.ts';
import { TransactionSize } from './transaction-size.ts';

/** A transaction waits for no handler, so this is short. It is how long a killed process can hold up readers. */
const TRANSACTION_TIMEOUT_MS = 15_000;
const FENCED = [
  Code.InvalidProducerEpoch,
  Code.ProducerFenced,
  Code.InvalidTransactionState,
  Code.InvalidProducerIdMapping,
];

function isTransient(error: unknown): boolean {
  if (error instanceof SendError) return error.reason === 'InDoubt' || isTransient(error.cause);
  return (
    isPassing(error) || isDisplaced(error) || hasCode(error, ...FENCED, Code.UnknownProducerId, Code.OutOfOrderSequence)
  );
}

/** What lasts from one assignment to the next. */
interface Lasting {
  settings: Settings;
  transactionalId: string;
  addressing: Addressing;
  size: TransactionSize;
}

/** The offsets go into the transaction with the member's generation, so the group fences a process that has lost its partitions. */
class TransactionalOutlet implements Outlet {
  readonly #lasting: Lasting;
  readonly #membership: Membership;
  readonly #signal: AbortSignal;
  readonly #writing: Connection;
  /** A throttle mutes the connection that earned it, and must not keep the transaction from ending. */
  readonly #coordinating: Connection;
  readonly #transactor: Transactor;
  readonly #producer: Producer;
  readonly #enrolled = new Set<string>();
  #commits = 0;

  constructor(lasting: Lasting, membership: Membership, signal: AbortSignal) {
    const { settings, transactionalId, addressing } = lasting;
    this.#lasting = lasting;
    this.#membership = membership;
    this.#signal = signal;
    this.#writing = connect(settings, settings.pod);
    this.#coordinating = connect(settings, settings.pod);
    this.#transactor = new Transactor(this.#coordinating.cluster, transactionalId);
    const limits = { ...unbounded(settings), deliveryTimeoutMs: TRANSACTION_TIMEOUT_MS };
    const sender = transactionalSender(this.#writing, this.#transactor, this.#enrolled);
    this.#producer = new Producer(this.#writing, addressing, limits, sender);
  }

  /** This aborts what the last assignment left open. */
  open(): Promise<void> {
    return persist(() => this.#transactor.init(TRANSACTION_TIMEOUT_MS), { signal: this.#signal });
  }

  accept(result: unknown): Addressed[] {
    return ([result ?? []].flat() as OutgoingRecord[]).map((record) => this.#lasting.addressing.address(record));
  }

  deadLetter(record: OutgoingRecord): Promise<Addressed[]> {
    return Promise.resolve(this.accept(record).map(asDeadLetter));
  }

  async commit(partitions: Partition[]): Promise<void> {
    const { size } = this.#lasting;
    const { cluster } = this.#writing;
    // A throttle is waited out before the transaction's time begins to run.
    if (cluster.throttledMs > 0) await sleep(cluster.throttledMs, undefined, { signal: this.#signal });

    // The partitions take turns at being first, since the room may not last for all.
    const first = this.#commits++ % partitions.length;
    const room = { bytes: size.bytes };
    const outputs = [...partitions.slice(first), ...partitions.slice(0, first)].flatMap((it) => it.takeOutputs(room));
    const written = size.bytes - room.bytes;
    const began = performance.now();
    try {
      await this.#transact(outputs, progressOf(partitions, 'origin'));
    } catch (cause) {
      // Readers wait for an open transaction, so it is not left to time out. This also fences writes that are still under way.
      await this.#transactor.init(TRANSACTION_TIMEOUT_MS).catch(() => undefined);
      throw isTransient(cause) ? new Restart('a transaction has failed', { cause }) : cause;
    } finally {
      size.note(written, performance.now() - began + cluster.throttledMs);
    }
  }

  close(): void {
    this.#producer.abandon();
    this.#coordinating.cluster.close();
  }

  async #transact(outputs: Addressed[], changed: ReturnType<typeof progressOf>): Promise<void> {
    if (outputs.length + changed.length === 0) return;
    await Promise.all(outputs.map((output) => this.#producer.forward(output)));
    const until = { signal: this.#signal, forMs: TRANSACTION_TIMEOUT_MS };
    if (changed.length > 0) {
      const topics = offsetsOf(changed.map(({ position }) => position));
      const request = { ...this.#transactor.identity, ...this.#membership.identity, topics };
      const send = async ({ writes }: BrokerNode) =>
        (await writes.send(TxnOffsetCommit, request)).topics.flatMap((it) => it.partitions);
      await persist(() => this.#transactor.addGroup(this.#lasting.settings.groupId), until);
      await persist(() => this.#membership.ask('commit for', send), until);
    }
    await persist(() => this.#transactor.end(true), until);
    this.#enrolled.clear();
    for (const { partition, position } of changed) partition.noteCommit(position);
  }
}

export function transactionalOutlet(settings: Settings): OutletMaker {
  const lasting = {
    settings,
    transactionalId: `${settings.groupId}.${settings.instanceId ?? randomUUID()}`,
    addressing: new Addressing({}, settings, settings.pod),
    size: new TransactionSize(),
  };
  return (membership, signal) => new TransactionalOutlet(lasting, membership, signal);
}

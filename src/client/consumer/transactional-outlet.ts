/** Makes outputs and progress durable together. */
import { randomUUID } from 'node:crypto';
import { Code } from '../../brokers/kafka/codes.ts';
import { hasCode } from '../../brokers/kafka/errors.ts';
import { TxnOffsetCommit } from '../../brokers/kafka/protocol.ts';
import { Transactor } from '../../brokers/kafka/transactor.ts';
import { connect, isPassing, persist } from '../connection.ts';
import { Addressing, type OutgoingRecord } from '../producer/addressing.ts';
import { SendError } from '../producer/parcel.ts';
import { Producer } from '../producer/producer.ts';
import { transactionalSender } from '../producer/sender.ts';
import { isDisplaced, offsetsOf } from './membership.ts';
import { progressOf, Restart, unbounded, type OutletMaker } from './outlet.ts';
import type { Partition } from './partition.ts';
import type { Settings } from './settings.ts';

/** No handler runs inside a transaction, so this is short. It is how long a killed process can hold up readers. */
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

/** The offsets go into the transaction with the member's generation, so the group fences a process that has lost its partitions. */
export function transactionalOutlet(settings: Settings): OutletMaker {
  const transactionalId = `${settings.groupId}.${settings.instanceId ?? randomUUID()}`;
  const addressing = new Addressing({}, settings);
  return (membership, signal) => {
    const connection = connect(settings, settings.pod);
    const transactor = new Transactor(connection.cluster, transactionalId);
    const enrolled = new Set<string>();
    const limits = { ...unbounded(settings), deliveryTimeoutMs: TRANSACTION_TIMEOUT_MS };
    const producer = new Producer(
      connection,
      addressing,
      limits,
      transactionalSender(connection, transactor, enrolled),
    );
    const until = { signal, forMs: TRANSACTION_TIMEOUT_MS };

    async function commit(partitions: Partition[]): Promise<void> {
      const outputs = partitions.flatMap((partition) => partition.takeOutputs());
      const changed = progressOf(partitions, false);
      if (changed.length === 0) return;
      const request = {
        ...transactor.identity,
        ...membership.identity,
        topics: offsetsOf(changed.map(({ position }) => position)),
      };

      await Promise.all(outputs.map((output) => producer.forward(output)));
      await persist(() => transactor.addGroup(settings.groupId), until);
      await persist(
        () =>
          membership.ask('commit for', async ({ writes }) =>
            (await writes.send(TxnOffsetCommit, request)).topics.flatMap((it) => it.partitions),
          ),
        until,
      );
      await persist(() => transactor.end(true), until);
      enrolled.clear();
      for (const { partition, position } of changed) partition.noteCommit(position);
    }

    const accept = (result: unknown) =>
      ([result ?? []].flat() as OutgoingRecord[]).map((record) => addressing.address(record));
    return {
      accept,
      // This aborts what the last assignment left open.
      open: () => persist(() => transactor.init(TRANSACTION_TIMEOUT_MS), { signal }),
      deadLetter: (record) => Promise.resolve(accept(record)),
      commit: (partitions) =>
        commit(partitions).catch(async (cause: unknown) => {
          // Readers wait for an open transaction, so it is not left to time out. This also fences writes that are still under way.
          await transactor.init(TRANSACTION_TIMEOUT_MS).catch(() => undefined);
          throw isTransient(cause) ? new Restart('a transaction has failed', { cause }) : cause;
        }),
      close: () => producer.abandon(),
    };
  };
}

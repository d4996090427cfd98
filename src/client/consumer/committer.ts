/**
 * The interface through which a consumer stores its progress and its handlers' results. `consume` implements it with
 * offset commits, and `transform` with transactions.
 */
import type { OutgoingRecord } from '../producer/addressing.ts';
import type { AddressedRecord } from '../producer/pending-record.ts';
import type { Membership } from './membership.ts';
import type { AssignedPartition, MetadataDetail } from './partition.ts';
import type { ConsumedRecord } from './record.ts';
import type { ConsumerSettings } from './settings.ts';

/** A committer is used for one assignment. */
export interface Committer {
  open(): Promise<void>;
  /**
   * Takes a handler's result, and returns the records to write together with the offset, if there are any. If it
   * throws, the consumed record is not finished.
   */
  accept(result: unknown): AddressedRecord[] | undefined;
  deadLetter(record: OutgoingRecord, original: ConsumedRecord): Promise<AddressedRecord[] | undefined>;
  /** Rejects with `RejoinError` if the partitions must be read again from their committed offsets. */
  commit(partitions: AssignedPartition[]): Promise<void>;
  close(): void;
}

export type CommitterFactory = (membership: Membership, signal: AbortSignal) => Committer;

/** The consumer must drop its uncommitted work and join the group again. */
export class RejoinError extends Error {}

export const pendingCommitsOf = (partitions: AssignedPartition[], detail: MetadataDetail) =>
  partitions.flatMap((partition) => {
    const position = partition.progress(detail);
    return position ? { partition, position } : [];
  });

/**
 * The limits of a consumer's own producer. Its buffer needs no limit, because the consumer's buffer limits it already.
 */
export const unboundedLimits = ({ deliveryTimeoutMs, compression }: ConsumerSettings) => ({
  deliveryTimeoutMs,
  compression,
  maxBufferedBytes: Infinity,
});

/**
 * The original producer may have compressed the record to get below the broker's size limit, so its dead letter may
 * need compression too. The letter also gets the earlier values of repeated headers, which an outgoing record cannot have.
 */
export const asDeadLetter = (record: AddressedRecord, { shadowedHeaders = [] }: ConsumedRecord): AddressedRecord => ({
  ...record,
  headers: [
    ...shadowedHeaders.map(([name, value]): [Buffer, Buffer | null] => [Buffer.from(name), value]),
    ...record.headers,
  ],
  mustFit: true,
});

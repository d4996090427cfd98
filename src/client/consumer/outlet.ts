/** What becomes of a handler's result, and how progress is made durable. */
import type { OutgoingRecord } from '../producer/addressing.ts';
import type { Addressed } from '../producer/parcel.ts';
import type { Membership } from './membership.ts';
import type { Detail, Partition } from './partition.ts';
import type { Settings } from './settings.ts';

/** It serves one assignment. */
export interface Outlet {
  open(): Promise<void>;
  /** Resolves to what must be written with the record's offset, if anything is. Rejects if the record is not finished. */
  accept(result: unknown): Addressed[] | undefined;
  deadLetter(record: OutgoingRecord): Promise<Addressed[] | undefined>;
  /** Rejects with `Restart` if the partitions must be read again from what is committed. */
  commit(partitions: Partition[]): Promise<void>;
  close(): void;
}

export type OutletMaker = (membership: Membership, signal: AbortSignal) => Outlet;

export class Restart extends Error {}

export const progressOf = (partitions: Partition[], detail: Detail) =>
  partitions.flatMap((partition) => {
    const position = partition.progress(detail);
    return position ? { partition, position } : [];
  });

export const unbounded = ({ deliveryTimeoutMs, compression }: Settings) => ({
  deliveryTimeoutMs,
  compression,
  maxBufferedBytes: Infinity,
});

/** Its producer may have compressed it below the broker's limit, and then it fits nowhere as it is. */
export const asDeadLetter = (record: Addressed): Addressed => ({ ...record, mustFit: true });

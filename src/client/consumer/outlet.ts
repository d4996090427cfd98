/** What becomes of a handler's result, and how progress is made durable. */
import type { OutgoingRecord } from '../producer/addressing.ts';
import type { Addressed } from '../producer/parcel.ts';
import type { Membership } from './membership.ts';
import type { Partition } from './partition.ts';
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

export const progressOf = (partitions: Partition[], withFinished: boolean) =>
  partitions.flatMap((partition) => {
    const position = partition.progress(withFinished);
    return position ? { partition, position } : [];
  });

export const unbounded = ({ deliveryTimeoutMs }: Settings) => ({ deliveryTimeoutMs, maxBufferedBytes: Infinity });

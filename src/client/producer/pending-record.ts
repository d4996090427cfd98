/** The types that describe a record on its way through the producer, and the outcomes of sending it. */
import type { NewRecord } from '../../kafka/records/write.ts';

export interface Receipt {
  topic: string;
  partition: number;
  offset: number;
}

export class SendError extends Error {
  override readonly name = 'SendError';
  /**
   * Why the send failed. `InDoubt` means that no answer came in time, so the record may have been stored. With any
   * other reason, it was not stored.
   *
   * `Refused` means that the record is invalid or the broker rejected it. `BufferFull` means that too many bytes are
   * waiting. `EarlierFailed` means that the record would have overtaken a failed record of its key.
   */
  readonly reason: 'InDoubt' | 'Refused' | 'BufferFull' | 'EarlierFailed';

  constructor(reason: SendError['reason'], message: string, options?: ErrorOptions) {
    super(message, options);
    this.reason = reason;
  }
}

export const asSendError = (cause: unknown, reason: SendError['reason'] = 'Refused') =>
  cause instanceof SendError
    ? cause
    : new SendError(reason, cause instanceof Error ? cause.message : String(cause), { cause });

/** Tracks a record's position in the order of its key. */
export interface OrderTicket {
  /** Returns an error if the record must not be written, because an earlier record of its key has failed. */
  blockingError(): SendError | undefined;
  settle(error?: SendError): void;
}

/** A record that is ready to be written. */
export interface AddressedRecord extends NewRecord {
  topic: string;
  /** If the broker finds the record too large, stronger compression is tried. */
  mustFit?: boolean;
  /** Returns the record's partition for this partition count, or throws if there is no valid one. */
  choosePartition(partitions: number): number;
}

/** A record that waits in the producer's buffer. */
export interface PendingRecord {
  record: AddressedRecord;
  bytes: number;
  /** The end of the delivery timeout, by `performance.now()`. */
  deadline: number;
  ticket: OrderTicket;
  settle(outcome: Receipt | SendError): void;
}

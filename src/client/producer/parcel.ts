import type { NewRecord } from '../../kafka/records/write.ts';

export interface Receipt {
  topic: string;
  partition: number;
  offset: number;
}

export class SendError extends Error {
  override readonly name = 'SendError';
  /**
   * `InDoubt`: no answer came in time, so the record may be stored. With the others it is not. `Refused`: the record or the
   * broker is at fault. `BufferFull`: too much waits. `EarlierFailed`: it would have overtaken a record of its key.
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

/** A record's place in the order of its key. */
export interface Ticket {
  /** Why the record must not be written, if so. */
  obstacle(): SendError | undefined;
  settle(error?: SendError): void;
}

/** A record that is ready to be written. */
export interface Addressed extends NewRecord {
  topic: string;
  /** If it is large, it is compressed as far as it takes to be accepted. */
  mustFit?: boolean;
  /** Throws if it cannot be placed. */
  place(partitions: number): number;
}

/** One that waits in the producer. */
export interface Parcel {
  record: Addressed;
  bytes: number;
  /** By `performance.now()`. */
  deadline: number;
  ticket: Ticket;
  settle(outcome: Receipt | SendError): void;
}

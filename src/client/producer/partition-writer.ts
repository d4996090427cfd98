/** Writes the records of one partition in order, one batch at a time. */
import { setImmediate } from 'node:timers/promises';
import { ErrorCode } from '../../kafka/error-codes.ts';
import { hasCode } from '../../kafka/errors.ts';
import type { TopicPartition } from '../../kafka/protocol.ts';
import type { Compression } from '../../kafka/records/compression.ts';
import { encodeBatch, type BatchProducerFields } from '../../kafka/records/write.ts';
import { BrokerError } from '../../model/broker-error.ts';
import { isRetriable, retry } from '../retry.ts';
import { asSendError, type PendingRecord } from './pending-record.ts';
import type { BatchSender } from './sender.ts';

/** This is half of the largest batch that a broker accepts by default. */
const MAX_BATCH_BYTES = 512 * 1024;
/** Sequence numbers are 32-bit signed integers that wrap around to 0. */
const SEQUENCE_MODULUS = 2 ** 31;
const TOO_LARGE_CODES = [ErrorCode.MessageTooLarge, ErrorCode.RecordListTooLarge];
/**
 * With these errors, the broker rejects a whole batch because of one record. The batch is halved until that record is
 * alone.
 */
const BAD_RECORD_CODES = [...TOO_LARGE_CODES, ErrorCode.InvalidRecord, ErrorCode.InvalidTimestamp];
/** With these errors, the broker has lost this producer's state, and has stored nothing of the batch. */
const LOST_STATE_CODES = [ErrorCode.UnknownProducerId, ErrorCode.OutOfOrderSequence];

interface WriteAttempts {
  /** Whether some attempt may have stored the batch. */
  inDoubt: boolean;
}

export interface WriterContext {
  sender: BatchSender;
  signal: AbortSignal;
  compression: Compression;
}

/**
 * Returns the compressions to try, in order. gzip comes before zstd, because every client can read it. A record that
 * must fit and is larger than a batch is never sent uncompressed.
 */
function compressionsFor([first, ...others]: PendingRecord[], configured: Compression): Compression[] {
  if (!first?.record.mustFit || others.length > 0) return [configured];
  const plain = configured === 'none' && first.bytes > MAX_BATCH_BYTES ? [] : [configured];
  return [...new Set<Compression>([...plain, 'gzip', 'zstd'])];
}

export class PartitionWriter {
  /** The records that are not part of the batch in flight. */
  #waiting: PendingRecord[] = [];
  /** Resolves when all records are written. It is `undefined` while the writer is idle. */
  writing: Promise<void> | undefined;
  readonly #topicPartition: TopicPartition;
  readonly #context: WriterContext;
  #stamp: BatchProducerFields | undefined;
  #mustRestart = true;
  #maxRecords = Infinity;

  constructor(topicPartition: TopicPartition, context: WriterContext) {
    this.#topicPartition = topicPartition;
    this.#context = context;
  }

  add(pending: PendingRecord): void {
    this.#waiting.push(pending);
    this.writing ??= this.#writeAll();
  }

  async #writeAll(): Promise<void> {
    // The sends of this tick become one batch.
    await setImmediate();
    while (this.#waiting.length > 0) await this.#write(this.#takeBatch());
    this.writing = undefined;
  }

  #takeBatch(): PendingRecord[] {
    let bytes = 0;
    const firstExcess = this.#waiting.findIndex((pending, index) => {
      bytes += pending.bytes;
      return bytes > MAX_BATCH_BYTES || index >= this.#maxRecords;
    });
    const count = firstExcess < 0 ? Infinity : Math.max(1, firstExcess);
    return this.#waiting.splice(0, count).filter((pending) => {
      const error = pending.ticket.blockingError();
      if (error) pending.settle(error);
      return !error;
    });
  }

  async #write(records: PendingRecord[]): Promise<void> {
    if (records.length === 0) return;
    const attempts = { inDoubt: false };
    try {
      const first = await this.#storeFitting(records, attempts, compressionsFor(records, this.#context.compression));
      const { topic, index: partition } = this.#topicPartition;
      records.forEach((it, index) => it.settle({ topic, partition, offset: first < 0 ? -1 : first + index }));
      this.#maxRecords *= 2;
    } catch (cause) {
      if (hasCode(cause, ...BAD_RECORD_CODES) && records.length > 1) {
        this.#waiting = records.concat(this.#waiting);
        this.#maxRecords = Math.ceil(records.length / 2);
        return;
      }
      const hasLostState = hasCode(cause, ...LOST_STATE_CODES) && this.#stamp?.sequence !== 0 && !attempts.inDoubt;
      this.#mustRestart = true;
      if (hasLostState) this.#waiting = records.concat(this.#waiting);
      else for (const pending of records) pending.settle(asSendError(cause, attempts.inDoubt ? 'InDoubt' : 'Refused'));
    }
  }

  async #storeFitting(
    records: PendingRecord[],
    attempts: WriteAttempts,
    [compression, ...stronger]: Compression[],
  ): Promise<number> {
    try {
      return await this.#store(records, attempts, compression);
    } catch (error) {
      if (stronger.length === 0 || !hasCode(error, ...TOO_LARGE_CODES)) throw error;
      return this.#storeFitting(records, attempts, stronger);
    }
  }

  /** Every attempt sends the same bytes, so the broker stores them once. */
  async #store(
    records: PendingRecord[],
    attempts: WriteAttempts,
    compression: Compression | undefined,
  ): Promise<number> {
    const { sender, signal } = this.#context;
    const until = () => ({ signal, forMs: (records.at(-1)?.deadline ?? 0) - performance.now() });
    const stamp =
      !this.#mustRestart && this.#stamp ? this.#stamp : await retry(() => sender.restart(this.#stamp), until());
    this.#stamp = stamp;
    this.#mustRestart = false;

    const batch = encodeBatch(
      records.map(({ record }) => record),
      stamp,
      compression,
    );
    const attempt = () =>
      sender.store(this.#topicPartition, batch).catch((error: unknown) => {
        attempts.inDoubt ||= isRetriable(error) || !(error instanceof BrokerError);
        throw error;
      });
    const first = await retry(attempt, until());
    this.#stamp = { ...stamp, sequence: (stamp.sequence + records.length) % SEQUENCE_MODULUS };
    return first;
  }
}

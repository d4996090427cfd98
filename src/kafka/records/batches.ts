/** Splits the bytes of a fetched partition into record batches, and marks those that a consumer must not see. */
import { decode, type Decoded } from '../codec.ts';
import { BatchHeader, type Fetch } from '../protocol.ts';

export type FetchedPartition = Decoded<typeof Fetch.response>['topics'][number]['partitions'][number];

/** The size of a record batch's header. */
export const BATCH_HEADER_BYTES = 61;
/** A batch's `length` counts the bytes from the end of that field, which is at this position. */
export const LOG_OVERHEAD_BYTES = 12;
/** The magic byte of the record batch format that Kafka has used since 0.11. */
export const BATCH_MAGIC = 2;
/** The bit masks of a batch's `attributes`. */
export const BATCH_ATTRIBUTES = { compression: 7, logAppendTime: 8, transactional: 16, control: 32, deleteHorizon: 64 };

export interface RecordBatch {
  header: Decoded<typeof BatchHeader>;
  /** The offset that follows the batch's last offset. */
  end: number;
  /** True for a control batch (a transaction marker), and for the records of an aborted transaction. */
  hidden: boolean;
  /** The whole batch, header included. It is `undefined` if the fetch's size limit cut the batch short. */
  bytes: Buffer | undefined;
}

export function* batchesIn({
  records: bytes,
  aborted,
}: Pick<FetchedPartition, 'records' | 'aborted'>): Generator<RecordBatch> {
  // The list is in descending order of offset, so the next aborted transaction is a pop().
  const upcomingAborts = aborted.toSorted((a, b) => b.firstOffset - a.firstOffset);
  const abortedProducers = new Set<number>();
  for (let position = 0; position + BATCH_HEADER_BYTES <= bytes.length;) {
    const header = decode(BatchHeader, bytes.subarray(position), false);
    const { baseOffset, length, magic, lastOffsetDelta, attributes, producerId } = header;
    if (magic !== BATCH_MAGIC || length < BATCH_HEADER_BYTES - LOG_OVERHEAD_BYTES) return;
    const end = baseOffset + lastOffsetDelta + 1;
    const next = position + LOG_OVERHEAD_BYTES + length;

    while ((upcomingAborts.at(-1)?.firstOffset ?? Infinity) < end) {
      abortedProducers.add(upcomingAborts.pop()?.producerId ?? -1);
    }
    const isControl = (attributes & BATCH_ATTRIBUTES.control) !== 0;
    const hidden =
      isControl || ((attributes & BATCH_ATTRIBUTES.transactional) !== 0 && abortedProducers.has(producerId));
    // A control batch ends its producer's transaction.
    if (isControl) abortedProducers.delete(producerId);

    yield { header, end, hidden, bytes: next <= bytes.length ? bytes.subarray(position, next) : undefined };
    position = next;
  }
}

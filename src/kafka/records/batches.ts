/** Splits what a fetch returned into batches, and tells which of them a consumer may see. */
import { decode, type Decoded } from '../codec.ts';
import { BatchHeader, type Fetch } from '../protocol.ts';

export type FetchedPartition = Decoded<typeof Fetch.response>['topics'][number]['partitions'][number];

export const headerBytes = 61;
/** `length` counts from the end of that field. */
export const lengthEndsAt = 12;
export const flags = { compression: 7, brokerTime: 8, transactional: 16, control: 32, deleteHorizon: 64 };

export interface Batch {
  header: Decoded<typeof BatchHeader>;
  /** The offset after its last. */
  end: number;
  /** A transaction's marker, or the records of an aborted one. */
  hidden: boolean;
  /** The whole batch. Absent if the fetch cut it short. */
  bytes: Buffer | undefined;
}

export function* batchesIn({
  records: bytes,
  aborted,
}: Pick<FetchedPartition, 'records' | 'aborted'>): Generator<Batch> {
  const ahead = aborted.toSorted((a, b) => b.firstOffset - a.firstOffset);
  const aborting = new Set<number>();
  for (let at = 0; at + headerBytes <= bytes.length;) {
    const header = decode(BatchHeader, bytes.subarray(at), false);
    const { baseOffset, length, magic, lastOffsetDelta, attributes, producerId } = header;
    if (magic !== 2 || length < headerBytes - lengthEndsAt) return;
    const [end, next] = [baseOffset + lastOffsetDelta + 1, at + lengthEndsAt + length];

    while ((ahead.at(-1)?.firstOffset ?? Infinity) < end) aborting.add(ahead.pop()?.producerId ?? -1);
    const isMarker = (attributes & flags.control) !== 0;
    const hidden = isMarker || ((attributes & flags.transactional) !== 0 && aborting.has(producerId));
    // A producer's marker ends its transaction.
    if (isMarker) aborting.delete(producerId);

    yield { header, end, hidden, bytes: next <= bytes.length ? bytes.subarray(at, next) : undefined };
    at = next;
  }
}

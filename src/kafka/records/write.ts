/** Encodes records as one record batch, ready for a Produce request. */
import { crc32c } from '@platformatic/wasm-utils';
import { encode } from '../codec.ts';
import { BatchHeader } from '../protocol.ts';
import { BATCH_ATTRIBUTES, BATCH_HEADER_BYTES, BATCH_MAGIC, LOG_OVERHEAD_BYTES } from './batches.ts';
import { COMPRESSIONS, compressors, type Compression } from './compression.ts';
import { CHECKSUMMED_FROM } from './read.ts';

export interface NewRecord {
  timestamp: number;
  key: Buffer | null;
  value: Buffer | null;
  headers: [name: Buffer, value: Buffer | null][];
}

/** The producer's fields in a batch header. They let a broker recognise a retried batch and store it only once. */
export interface BatchProducerFields {
  producerId: number;
  epoch: number;
  sequence: number;
  transactional: boolean;
}

const zigzag = (value: number) => (value < 0 ? -2 * value - 1 : 2 * value);

function varintBytes(value: number): number {
  let count = 1;
  for (let rest = zigzag(value); rest >= 128; rest = Math.floor(rest / 128)) count++;
  return count;
}

/** A null field takes one byte, for its length of -1. */
const fieldBytes = (bytes: Buffer | null) => (bytes ? varintBytes(bytes.length) + bytes.length : 1);

/** Returns the encoded size of a record's key, value and headers. */
export const contentBytes = ({ key, value, headers }: NewRecord) =>
  headers.reduce(
    (sum, [name, headerValue]) => sum + fieldBytes(name) + fieldBytes(headerValue),
    fieldBytes(key) + fieldBytes(value) + varintBytes(headers.length),
  );

function encodeRecords(records: NewRecord[], firstTime: number): Buffer {
  // A record has an attributes byte, a timestamp delta and an offset delta before its content.
  const lengths = records.map(
    (record, index) => 1 + varintBytes(record.timestamp - firstTime) + varintBytes(index) + contentBytes(record),
  );
  const bytes = Buffer.alloc(lengths.reduce((sum, length) => sum + varintBytes(length) + length, 0));

  let position = 0;
  function writeVarint(value: number): void {
    let rest = zigzag(value);
    while (rest >= 128) {
      bytes[position++] = (rest % 128) + 128;
      rest = Math.floor(rest / 128);
    }
    bytes[position++] = rest;
  }
  function writeField(content: Buffer | null): void {
    writeVarint(content?.length ?? -1);
    position += content?.copy(bytes, position) ?? 0;
  }
  for (const [index, { timestamp, key, value, headers }] of records.entries()) {
    writeVarint(lengths[index] ?? 0);
    // Leave the record's attributes byte at 0, since Kafka does not use it.
    position++;
    writeVarint(timestamp - firstTime);
    writeVarint(index);
    writeField(key);
    writeField(value);
    writeVarint(headers.length);
    for (const header of headers) header.forEach(writeField);
  }
  return bytes;
}

export function encodeBatch(
  records: NewRecord[],
  producer: BatchProducerFields,
  compression: Compression = 'none',
): Buffer {
  const firstTime = records[0]?.timestamp ?? 0;
  const body = compressors[compression](encodeRecords(records, firstTime));
  const header = {
    baseOffset: 0,
    length: BATCH_HEADER_BYTES + body.length - LOG_OVERHEAD_BYTES,
    leaderEpoch: -1,
    magic: BATCH_MAGIC,
    crc: 0,
    attributes: COMPRESSIONS.indexOf(compression) | (producer.transactional ? BATCH_ATTRIBUTES.transactional : 0),
    lastOffsetDelta: records.length - 1,
    firstTime,
    lastTime: records.reduce((last, it) => Math.max(last, it.timestamp), 0),
    producerId: producer.producerId,
    producerEpoch: producer.epoch,
    baseSequence: producer.sequence,
    count: records.length,
  };
  const bytes = Buffer.concat([encode(BatchHeader, header, false), body]);
  bytes.writeUInt32BE(crc32c(bytes.subarray(CHECKSUMMED_FROM)), CHECKSUMMED_FROM - 4);
  return bytes;
}

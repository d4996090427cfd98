/** Writes records as one batch. */
import { crc32c } from '@platformatic/wasm-utils';
import { encode } from '../codec.ts';
import { BatchHeader } from '../protocol.ts';
import { flags, headerBytes, lengthEndsAt } from './batches.ts';
import { COMPRESSIONS, compressors, type Compression } from './compression.ts';
import { checksummedFrom } from './read.ts';

export interface NewRecord {
  timestamp: number;
  key: Buffer | null;
  value: Buffer | null;
  headers: [name: Buffer, value: Buffer | null][];
}

/** With these, a broker stores a batch that is sent again only once. */
export interface Stamp {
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

const fieldBytes = (field: Buffer | null) => (field ? varintBytes(field.length) + field.length : 1);

/** Of the key, the value and the headers, as they are written. */
export const contentBytes = ({ key, value, headers }: NewRecord) =>
  headers.reduce(
    (sum, [name, text]) => sum + fieldBytes(name) + fieldBytes(text),
    fieldBytes(key) + fieldBytes(value) + varintBytes(headers.length),
  );

function encodeRecords(records: NewRecord[], firstTime: number): Buffer {
  const lengths = records.map(
    (it, index) => 1 + varintBytes(it.timestamp - firstTime) + varintBytes(index) + contentBytes(it),
  );
  const bytes = Buffer.alloc(lengths.reduce((sum, length) => sum + varintBytes(length) + length, 0));

  let at = 0;
  function varint(value: number): void {
    let rest = zigzag(value);
    for (; rest >= 128; rest = Math.floor(rest / 128)) bytes[at++] = (rest % 128) + 128;
    bytes[at++] = rest;
  }
  function field(content: Buffer | null): void {
    varint(content?.length ?? -1);
    at += content?.copy(bytes, at) ?? 0;
  }
  for (const [index, { timestamp, key, value, headers }] of records.entries()) {
    varint(lengths[index] ?? 0);
    // A byte of attributes that Kafka does not use.
    at++;
    varint(timestamp - firstTime);
    varint(index);
    field(key);
    field(value);
    varint(headers.length);
    for (const header of headers) header.forEach(field);
  }
  return bytes;
}

export function batchOf(records: NewRecord[], stamp: Stamp, compression: Compression = 'none'): Buffer {
  const firstTime = records[0]?.timestamp ?? 0;
  const body = compressors[compression](encodeRecords(records, firstTime));
  const header = {
    baseOffset: 0,
    length: headerBytes + body.length - lengthEndsAt,
    leaderEpoch: -1,
    magic: 2,
    crc: 0,
    attributes: COMPRESSIONS.indexOf(compression) | (stamp.transactional ? flags.transactional : 0),
    lastOffsetDelta: records.length - 1,
    firstTime,
    lastTime: records.reduce((last, it) => Math.max(last, it.timestamp), 0),
    producerId: stamp.producerId,
    producerEpoch: stamp.epoch,
    baseSequence: stamp.sequence,
    count: records.length,
  };
  const bytes = Buffer.concat([encode(BatchHeader, header, false), body]);
  bytes.writeUInt32BE(crc32c(bytes.subarray(checksummedFrom)), checksummedFrom - 4);
  return bytes;
}

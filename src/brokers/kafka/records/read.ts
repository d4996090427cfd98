/** Reads the records of a batch. */
import crc32C from 'kafkajs/src/protocol/recordBatch/crc32C/crc32C.js';
import { BrokerError } from '../../broker.ts';
import { flags, headerBytes, type Batch } from './batches.ts';
import { decompressors } from './compression.ts';

/** Its buffers are views of the fetch, which stays in memory as long as any of them. */
export interface StoredRecord {
  offset: number;
  timestamp: number;
  key: Buffer | null;
  value: Buffer | null;
  /** Of a repeated name, the last. */
  headers: Record<string, Buffer | null>;
}

export const checksummedFrom = 21;

class Reader {
  readonly #bytes: Buffer;
  at = 0;

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
  }

  /** Zigzag, and exact up to 2^52. */
  varint(): number {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.#bytes.readUInt8(this.at++);
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value % 2 === 0 ? value / 2 : -(value + 1) / 2;
    }
  }

  bytes(): Buffer | null {
    const length = this.varint();
    if (length > this.#bytes.length - this.at) throw new RangeError('a record ends early');
    return length < 0 ? null : this.#bytes.subarray(this.at, (this.at += length));
  }
}

function parse({ attributes, baseOffset, firstTime, lastTime, count, crc }: Batch['header'], bytes: Buffer) {
  if (crc32C(bytes.subarray(checksummedFrom)) !== crc >>> 0) throw new Error('its checksum is wrong');
  const decompress = decompressors[attributes & flags.compression];
  if (!decompress) throw new Error('its compression is unknown');
  const reader = new Reader(decompress(bytes.subarray(headerBytes)));

  const records: StoredRecord[] = [];
  while (records.length < count) {
    // Its length, and a byte of attributes that Kafka does not use.
    reader.varint();
    reader.at++;
    const created = firstTime + reader.varint();
    const [offset, key, value] = [baseOffset + reader.varint(), reader.bytes(), reader.bytes()];
    const headers: [string, Buffer | null][] = [];
    for (let left = reader.varint(); left > 0; left--) headers.push([String(reader.bytes()), reader.bytes()]);
    const timestamp = attributes & flags.brokerTime ? lastTime : created;
    records.push({ offset, timestamp, key, value, headers: Object.fromEntries(headers) });
  }
  return records;
}

export function recordsIn(header: Batch['header'], bytes: Buffer): StoredRecord[] {
  try {
    return parse(header, bytes);
  } catch (cause) {
    const message = `the batch at offset ${header.baseOffset} cannot be read (${(cause as Error).message}): check its producer, and the broker's disk`;
    throw new BrokerError('Refused', message, { cause });
  }
}

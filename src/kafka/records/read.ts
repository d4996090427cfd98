/** Reads the records of a batch. */
import { crc32c } from '@platformatic/wasm-utils';
import { BrokerError } from '../../model/broker-error.ts';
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

function unreadable({ baseOffset }: Batch['header'], cause: unknown): BrokerError {
  const message = `the batch at offset ${baseOffset} cannot be read (${(cause as Error).message}): check its producer, and the broker's disk`;
  return new BrokerError('Refused', message, { cause });
}

export const isCompressed = ({ attributes }: Batch['header']) => (attributes & flags.compression) !== 0;

function unpack({ attributes, crc }: Batch['header'], bytes: Buffer): Buffer {
  if (crc32c(bytes.subarray(checksummedFrom)) !== crc >>> 0) throw new Error('its checksum is wrong');
  const decompress = decompressors[attributes & flags.compression];
  if (!decompress) throw new Error('its compression is unknown');
  return decompress(bytes.subarray(headerBytes));
}

/** Gives the records of a batch one by one, since a small record takes many times its size as an object. */
export class BatchReader {
  readonly unpackedBytes: number;
  readonly #header: Batch['header'];
  readonly #reader: Reader;
  #left: number;

  constructor(header: Batch['header'], bytes: Buffer) {
    this.#header = header;
    this.#left = header.count;
    try {
      const unpacked = unpack(header, bytes);
      this.unpackedBytes = unpacked.length;
      this.#reader = new Reader(unpacked);
    } catch (cause) {
      throw unreadable(header, cause);
    }
  }

  get isDone(): boolean {
    return this.#left <= 0;
  }

  /** The next record that has this offset or a later one. After an error, it is the same record's turn again. */
  next(fromOffset = 0): StoredRecord | undefined {
    for (; this.#left > 0; this.#left--) {
      const { at } = this.#reader;
      try {
        const record = this.#read(fromOffset);
        if (!record) continue;
        this.#left--;
        return record;
      } catch (cause) {
        this.#reader.at = at;
        throw unreadable(this.#header, cause);
      }
    }
    return undefined;
  }

  #read(fromOffset: number): StoredRecord | undefined {
    const { attributes, baseOffset, firstTime, lastTime } = this.#header;
    const reader = this.#reader;
    const length = reader.varint();
    if (length <= 0) throw new RangeError('a record has no length');
    const end = reader.at + length;
    // A byte of attributes that Kafka does not use.
    reader.at++;
    const created = firstTime + reader.varint();
    const offset = baseOffset + reader.varint();
    if (offset < fromOffset) {
      reader.at = end;
      return undefined;
    }

    const key = reader.bytes();
    const value = reader.bytes();
    const headers: [string, Buffer | null][] = [];
    for (let left = reader.varint(); left > 0; left--) headers.push([String(reader.bytes()), reader.bytes()]);
    const timestamp = attributes & flags.brokerTime ? lastTime : created;
    return { offset, timestamp, key, value, headers: Object.fromEntries(headers) };
  }
}

export function* recordsIn(header: Batch['header'], bytes: Buffer): Generator<StoredRecord> {
  const reader = new BatchReader(header, bytes);
  for (let record = reader.next(); record; record = reader.next()) yield record;
}

/**
 * The primitive types of Kafka's wire protocol. The layout of a message is declared once from these, and yields its
 * encoder, its decoder and its TypeScript type.
 *
 * A value that does not fit its type throws a `RangeError`, and so does a message that ends early. Decoding allocates
 * in proportion to the bytes that are present, whatever lengths they claim, and stops at `MAX_ITEMS`.
 */

export interface Codec<T> {
  write(to: WireCursor, value: T): void;
  read(from: WireCursor): T;
}

export type Decoded<C> = C extends Codec<infer T> ? T : never;

/**
 * The most array items that one message may hold, which allows for 70,000 partitions. A decoded item takes up to about
 * 150 bytes of memory, however few it had on the wire.
 */
const MAX_ITEMS = 500_000;

export class TooManyItemsError extends RangeError {}

/** A position in a buffer that is being read or written. */
class WireCursor {
  buffer: Buffer;
  offset = 0;
  /** Flexible versions (KIP-482) write lengths as varints, and end each struct with tagged fields. */
  readonly flexible: boolean;
  readonly version: number;
  itemsLeft = MAX_ITEMS;

  constructor(buffer: Buffer, flexible: boolean, version: number) {
    this.buffer = buffer;
    this.flexible = flexible;
    this.version = version;
  }

  /** Advances over `size` bytes that are about to be read, and returns their offset. */
  take(size: number): number {
    if (size > this.buffer.length - this.offset) throw new RangeError('the message ends early');
    this.offset += size;
    return this.offset - size;
  }

  /** Advances over `size` bytes that are about to be written, and returns their offset. It may replace `buffer`. */
  reserve(size: number): number {
    const needed = this.offset + size;
    if (needed > this.buffer.length) this.buffer = Buffer.concat([this.buffer], needed * 2);
    return this.take(size);
  }
}

export function encode<T>(codec: Codec<T>, value: T, flexible: boolean, version = 0): Buffer {
  const to = new WireCursor(Buffer.alloc(256), flexible, version);
  codec.write(to, value);
  return to.buffer.subarray(0, to.offset);
}

/** Bytes after the last declared field are ignored. */
export function decode<T>(codec: Codec<T>, buffer: Buffer, flexible: boolean, version = 0): T {
  return codec.read(new WireCursor(buffer, flexible, version));
}

/**
 * Declares a field that exists in the versions from `first` to `last`. In any other version it is not written, and it
 * reads as `absent`.
 */
export function inVersions<T>(first: number, last: number, codec: Codec<T>, absent: NoInfer<T>): Codec<T> {
  const isPresent = ({ version }: WireCursor) => first <= version && version <= last;
  return {
    write(to, value) {
      if (isPresent(to)) codec.write(to, value);
    },
    read: (from) => (isPresent(from) ? codec.read(from) : absent),
  };
}

/** Declares a field that was added in version `first`. */
export const since = <T>(first: number, codec: Codec<T>, absent: NoInfer<T>) =>
  inVersions(first, Infinity, codec, absent);

function fixedWidth<T>(
  size: number,
  get: (buffer: Buffer, position: number) => T,
  put: (buffer: Buffer, position: number, value: T) => void,
): Codec<T> {
  return {
    read: (from) => get(from.buffer, from.take(size)),
    write(to, value) {
      const position = to.reserve(size);
      put(to.buffer, position, value);
    },
  };
}

const integer = (size: number) =>
  fixedWidth(
    size,
    (buffer, position) => buffer.readIntBE(position, size),
    (buffer, position, value) => buffer.writeIntBE(value, position, size),
  );

export const int8 = integer(1);
export const int16 = integer(2);
export const int32 = integer(4);

/** An INT64 as a number. It is exact up to 2^53, and offsets and timestamps stay below that. */
export const int64 = fixedWidth(
  8,
  (buffer, position) => buffer.readInt32BE(position) * 2 ** 32 + buffer.readUInt32BE(position + 4),
  (buffer, position, value) => {
    buffer.writeInt32BE(Math.floor(value / 2 ** 32), position);
    buffer.writeUInt32BE(value >>> 0, position + 4);
  },
);

export const boolean = fixedWidth(
  1,
  (buffer, position) => buffer[position] !== 0,
  (buffer, position, value) => buffer.writeUInt8(Number(value), position),
);

/** A UUID in base64url, as Kafka's tools print it. */
export const uuid = fixedWidth(
  16,
  (buffer, position) => buffer.toString('base64url', position, position + 16),
  (buffer, position, value) => buffer.write(value, position, 16, 'base64url'),
);

/** An UNSIGNED_VARINT has seven bits in each of up to five bytes. The top bit is set in every byte but the last. */
const varint: Codec<number> = {
  write(to, value) {
    for (; value > 0x7f; value >>>= 7) int8.write(to, (value & 0x7f) - 0x80);
    int8.write(to, value);
  },
  read(from) {
    let value = 0;
    for (let shift = 0; shift < 35; shift += 7) {
      const byte = int8.read(from);
      value += (byte & 0x7f) * 2 ** shift;
      if (byte >= 0) return value;
    }
    throw new RangeError('a varint is too long');
  },
};

/** A type that starts with its length, where -1 stands for null. */
export interface LengthPrefixed<T> extends Codec<T> {
  orNull: Codec<T | null>;
}

function lengthPrefixed<T>(
  prefix: Codec<number>,
  body: {
    length(value: T): number;
    write(to: WireCursor, value: T, length: number): void;
    read(from: WireCursor, length: number): T;
  },
): LengthPrefixed<T> {
  const write = (to: WireCursor, value: T | null) => {
    const length = value === null ? -1 : body.length(value);
    if (to.flexible) varint.write(to, length + 1);
    else prefix.write(to, length);
    if (value !== null) body.write(to, value, length);
  };
  const readOrNull = (from: WireCursor) => {
    const length = from.flexible ? varint.read(from) - 1 : prefix.read(from);
    if (length > from.buffer.length - from.offset) throw new RangeError('the message ends early');
    return length < 0 ? null : body.read(from, length);
  };
  const read = (from: WireCursor) => readOrNull(from) ?? body.read(from, 0);
  return { write, read, orNull: { write, read: readOrNull } };
}

/** A broker drops the connection if it is sent a longer string, even in a flexible version. */
export const MAX_STRING_BYTES = 0x7fff;

/** Like `bytes` and `array`, this reads null as empty. Use `.orNull` where the difference matters. */
export const string = lengthPrefixed<string>(int16, {
  length(value) {
    const length = Buffer.byteLength(value);
    if (length > MAX_STRING_BYTES) throw new RangeError('a string is too long');
    return length;
  },
  write(to, value, length) {
    const position = to.reserve(length);
    to.buffer.write(value, position);
  },
  read: (from, length) => from.buffer.toString('utf8', from.take(length), from.offset),
});

export const bytes = lengthPrefixed<Buffer>(int32, {
  length: (value) => value.length,
  write(to, value, length) {
    const position = to.reserve(length);
    value.copy(to.buffer, position);
  },
  read: (from, length) => from.buffer.subarray(from.take(length), from.offset),
});

export function array<T>(item: Codec<T>): LengthPrefixed<T[]> {
  return lengthPrefixed<T[]>(int32, {
    length: (items) => items.length,
    write(to, items) {
      for (const value of items) item.write(to, value);
    },
    read(from, length) {
      from.itemsLeft -= length;
      if (from.itemsLeft < 0) throw new TooManyItemsError('the message has too many items');
      const items: T[] = [];
      while (items.length < length) items.push(item.read(from));
      return items;
    },
  });
}

/** Tagged fields are optional by definition, so this client writes none and skips all that it reads. */
function skipTags(from: WireCursor): void {
  for (let left = varint.read(from); left > 0; left--) {
    varint.read(from);
    from.take(varint.read(from));
  }
}

/** Fields go on the wire in the order of their declaration. */
export function struct<F extends Record<string, Codec<unknown>>>(fields: F): Codec<{ [K in keyof F]: Decoded<F[K]> }> {
  const layout = Object.entries(fields).map(([name, codec]) => ({ name, codec }));
  return {
    write(to, value) {
      for (const { name, codec } of layout) codec.write(to, value[name]);
      if (to.flexible) varint.write(to, 0);
    },
    read(from) {
      const value: Record<string, unknown> = {};
      for (const { name, codec } of layout) value[name] = codec.read(from);
      if (from.flexible) skipTags(from);
      return value as { [K in keyof F]: Decoded<F[K]> };
    },
  };
}

/**
 * In flexible versions a header ends with tagged fields, which kafkajs does not handle. This puts them before `body`.
 */
export function afterHeader<T>(body: Codec<T>): Codec<T> {
  return {
    write(to, value) {
      if (to.flexible) varint.write(to, 0);
      body.write(to, value);
    },
    read(from) {
      if (from.flexible) skipTags(from);
      return body.read(from);
    },
  };
}

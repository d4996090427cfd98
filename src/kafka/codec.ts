/**
 * Kafka's wire types. A layout is declared once, and gives the encoder, the decoder and the TypeScript type.
 *
 * A value that does not fit its type throws a `RangeError`, and so do bytes that end early. Decoding allocates in
 * proportion to the bytes present, whatever lengths they claim, and stops at `maxItems`.
 */
export interface Codec<T> {
  write(to: Cursor, value: T): void;
  read(from: Cursor): T;
}

export type Decoded<C> = C extends Codec<infer T> ? T : never;

/** A decoded item takes up to some 150 bytes, however few it had on the wire. This allows for 70,000 partitions. */
export const maxItems = 500_000;

export class TooManyItems extends RangeError {}

class Cursor {
  buffer: Buffer;
  offset = 0;
  /** Flexible versions (KIP-482) write lengths as varints, and end each struct with tagged fields. */
  readonly flexible: boolean;
  readonly version: number;
  itemsLeft = maxItems;

  constructor(buffer: Buffer, flexible: boolean, version: number) {
    this.buffer = buffer;
    this.flexible = flexible;
    this.version = version;
  }

  /** Steps over bytes to be read, and returns where they start. */
  take(size: number): number {
    if (size > this.buffer.length - this.offset) throw new RangeError('the message ends early');
    this.offset += size;
    return this.offset - size;
  }

  /** Steps over bytes to be written, and returns where they start. It may replace `buffer`. */
  reserve(size: number): number {
    const needed = this.offset + size;
    if (needed > this.buffer.length) this.buffer = Buffer.concat([this.buffer], needed * 2);
    return this.take(size);
  }
}

export function encode<T>(codec: Codec<T>, value: T, flexible: boolean, version = 0): Buffer {
  const to = new Cursor(Buffer.alloc(256), flexible, version);
  codec.write(to, value);
  return to.buffer.subarray(0, to.offset);
}

/** Bytes after the last declared field are ignored. */
export function decode<T>(codec: Codec<T>, buffer: Buffer, flexible: boolean, version = 0): T {
  return codec.read(new Cursor(buffer, flexible, version));
}

/** A field of the versions from `first` to `last`. In any other it is not written, and reads as `absent`. */
export function inVersions<T>(first: number, last: number, codec: Codec<T>, absent: NoInfer<T>): Codec<T> {
  const isPresent = ({ version }: Cursor) => first <= version && version <= last;
  return {
    write(to, value) {
      if (isPresent(to)) codec.write(to, value);
    },
    read: (from) => (isPresent(from) ? codec.read(from) : absent),
  };
}

export const since = <T>(first: number, codec: Codec<T>, absent: NoInfer<T>) =>
  inVersions(first, Infinity, codec, absent);

function fixed<T>(
  size: number,
  get: (buffer: Buffer, at: number) => T,
  put: (buffer: Buffer, at: number, value: T) => void,
): Codec<T> {
  return {
    read: (from) => get(from.buffer, from.take(size)),
    write(to, value) {
      const at = to.reserve(size);
      put(to.buffer, at, value);
    },
  };
}

const integer = (size: number) =>
  fixed(
    size,
    (buffer, at) => buffer.readIntBE(at, size),
    (buffer, at, value) => buffer.writeIntBE(value, at, size),
  );

export const int8 = integer(1);
export const int16 = integer(2);
export const int32 = integer(4);

/** Exact up to 2^53, which offsets and timestamps stay below. */
export const int64 = fixed(
  8,
  (buffer, at) => buffer.readInt32BE(at) * 2 ** 32 + buffer.readUInt32BE(at + 4),
  (buffer, at, value) => {
    buffer.writeInt32BE(Math.floor(value / 2 ** 32), at);
    buffer.writeUInt32BE(value >>> 0, at + 4);
  },
);

export const boolean = fixed(
  1,
  (buffer, at) => buffer[at] !== 0,
  (buffer, at, value) => buffer.writeUInt8(Number(value), at),
);

/** In base64url, as Kafka's tools print it. */
export const uuid = fixed(
  16,
  (buffer, at) => buffer.toString('base64url', at, at + 16),
  (buffer, at, value) => buffer.write(value, at, 16, 'base64url'),
);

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
export interface Sized<T> extends Codec<T> {
  orNull: Codec<T | null>;
}

function sized<T>(
  prefix: Codec<number>,
  body: {
    length(value: T): number;
    write(to: Cursor, value: T, length: number): void;
    read(from: Cursor, length: number): T;
  },
): Sized<T> {
  const write = (to: Cursor, value: T | null) => {
    const length = value === null ? -1 : body.length(value);
    if (to.flexible) varint.write(to, length + 1);
    else prefix.write(to, length);
    if (value !== null) body.write(to, value, length);
  };
  const readOrNull = (from: Cursor) => {
    const length = from.flexible ? varint.read(from) - 1 : prefix.read(from);
    if (length > from.buffer.length - from.offset) throw new RangeError('the message ends early');
    return length < 0 ? null : body.read(from, length);
  };
  const read = (from: Cursor) => readOrNull(from) ?? body.read(from, 0);
  return { write, read, orNull: { write, read: readOrNull } };
}

/** A broker drops the connection at a longer string, flexible or not. */
export const maxStringBytes = 0x7fff;

/** Like `bytes` and `array`, it reads null as empty. Use `.orNull` where the two differ. */
export const string = sized<string>(int16, {
  length(value) {
    const length = Buffer.byteLength(value);
    if (length > maxStringBytes) throw new RangeError('a string is too long');
    return length;
  },
  write(to, value, length) {
    const at = to.reserve(length);
    to.buffer.write(value, at);
  },
  read: (from, length) => from.buffer.toString('utf8', from.take(length), from.offset),
});

export const bytes = sized<Buffer>(int32, {
  length: (value) => value.length,
  write(to, value, length) {
    const at = to.reserve(length);
    value.copy(to.buffer, at);
  },
  read: (from, length) => from.buffer.subarray(from.take(length), from.offset),
});

export function array<T>(item: Codec<T>): Sized<T[]> {
  return sized<T[]>(int32, {
    length: (items) => items.length,
    write(to, items) {
      for (const value of items) item.write(to, value);
    },
    read(from, length) {
      from.itemsLeft -= length;
      if (from.itemsLeft < 0) throw new TooManyItems('the message has too many items');
      const items: T[] = [];
      while (items.length < length) items.push(item.read(from));
      return items;
    },
  });
}

/** Tagged fields are optional by definition: none is written, and all are skipped. */
function skipTags(from: Cursor): void {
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

/** In flexible versions a header ends with tagged fields. This puts those before a body. */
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

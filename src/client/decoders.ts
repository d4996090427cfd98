/** Turns a record's bytes into values before the handler sees them. */
import type { ConsumedRecord, Handler, HandlerContext } from './consumer/record.ts';
import { PermanentError } from './permanent.ts';

/** A decoder must do no I/O, because every error that it throws counts as permanent. */
export type Decoder<T> = (bytes: Buffer) => T;

export type DecodedRecord<Key, Value> = Omit<ConsumedRecord, 'key' | 'value'> & {
  key: Key | null;
  value: Value | null;
};

const utf8 = new TextDecoder('utf-8', { fatal: true });

export const text: Decoder<string> = (bytes) => utf8.decode(bytes);

export const json: Decoder<unknown> = (bytes) => {
  try {
    return JSON.parse(text(bytes));
  } catch {
    // The parser's own message quotes the record, which may contain secrets.
    throw new SyntaxError('it is not JSON');
  }
};

function decodePart<T>(part: string, bytes: Buffer | null, decoder: Decoder<T> | undefined): T | null {
  try {
    return bytes && decoder ? decoder(bytes) : (bytes as T | null);
  } catch (cause) {
    throw new PermanentError(`the ${part} cannot be decoded: ${String(cause)}`, { cause });
  }
}

/**
 * Wraps a handler so that it receives a decoded key and value. A null stays null, and a key or value without a decoder
 * stays a Buffer.
 */
export function decoded<Key = Buffer, Value = Buffer, Result = unknown>(
  decoders: { key?: Decoder<Key>; value?: Decoder<Value> },
  handler: (record: DecodedRecord<Key, Value>, context: HandlerContext) => Result | Promise<Result>,
): Handler<Result> {
  return (record, context) => {
    const key = decodePart('key', record.key, decoders.key);
    const value = decodePart('value', record.value, decoders.value);
    return handler({ ...record, key, value }, context);
  };
}

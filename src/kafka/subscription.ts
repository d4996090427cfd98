import { decode, type Codec } from './codec.ts';

/** Clients write these bytes and the broker does not check them, so any may be found. */
export function topicsIn<T>(codec: Codec<{ topics: T[] }>, bytes: Buffer): T[] {
  try {
    return decode(codec, bytes, false).topics;
  } catch {
    return [];
  }
}

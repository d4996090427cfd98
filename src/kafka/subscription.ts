/** Reads the topics out of a classic group member's subscription or assignment. */
import { decode, type Codec } from './codec.ts';

/** Clients write these bytes and the broker does not check them, so bytes that cannot be decoded count as no topics. */
export function topicsIn<T>(codec: Codec<{ topics: T[] }>, bytes: Buffer): T[] {
  try {
    return decode(codec, bytes, false).topics;
  } catch {
    return [];
  }
}

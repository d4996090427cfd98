/**
 * Records that are finished beyond the committed offset, as the commit's metadata: a prefix, the offset, and one bit for
 * each offset from there, lowest bit first, in base64. It only spares a successor some replays, so it may be cut short or lost.
 */
const PREFIX = 'ocg1';
/** Fits in the 4,096 characters that a broker allows by default, with the origin that follows. */
const MOST_OFFSETS = 24_000;

/** How the metadata begins, before any bits. */
export const noneFinished = (from: number) => `${PREFIX} ${from} `;

/** `unfinished` is in order, and starts with `from`. All else before `to` is finished. */
export function encodeFinished(from: number, to: number, unfinished: Iterable<number>): string {
  const span = Math.min(to - from, MOST_OFFSETS);
  const bits = Buffer.alloc(Math.ceil(span / 8), 0xff);
  const clear = (at: number) => bits.writeUInt8(bits.readUInt8(at >> 3) & ~(1 << (at & 7)), at >> 3);
  for (let at = span; at < bits.length * 8; at++) clear(at);
  for (const offset of unfinished) {
    if (offset - from >= span) break;
    clear(offset - from);
  }
  const used = bits.subarray(0, bits.findLastIndex(Boolean) + 1);
  return used.length === 0 ? '' : noneFinished(from) + used.toString('base64');
}

/** Metadata that another client wrote, or that goes with another offset, says nothing. */
export function decodeFinished(from: number, metadata: string): (offset: number) => boolean {
  const [prefix, base, text = ''] = metadata.split(' ');
  const bits = Buffer.from(prefix === PREFIX && Number(base) === from ? text : '', 'base64');
  return (offset) => (((bits[Math.floor((offset - from) / 8)] ?? 0) >> ((offset - from) & 7)) & 1) === 1;
}

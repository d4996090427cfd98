/**
 * Encodes in a commit's metadata which records beyond the committed offset are already finished.
 *
 * The format is a prefix, the committed offset, and a base64 bitmap with one bit for each offset from there, lowest bit
 * first. The bitmap only saves the partition's next owner from repeating records, so it may be cut short or lost.
 */

const PREFIX = 'ocg1';
/**
 * A bitmap of this many offsets, with the origin that follows it, fits in the 4,096 characters that a broker allows by
 * default.
 */
const MAX_OFFSETS = 24_000;

/** Returns the part of the metadata that comes before the bitmap. */
export const metadataPrefix = (from: number) => `${PREFIX} ${from} `;

/** `unfinished` must be ascending and start with `from`. Every other offset before `to` is finished. */
export function encodeFinished(from: number, to: number, unfinished: Iterable<number>): string {
  const span = Math.min(to - from, MAX_OFFSETS);
  const bits = Buffer.alloc(Math.ceil(span / 8), 0xff);
  const clear = (bit: number) => bits.writeUInt8(bits.readUInt8(bit >> 3) & ~(1 << (bit & 7)), bit >> 3);
  for (let bit = span; bit < bits.length * 8; bit++) clear(bit);
  for (const offset of unfinished) {
    if (offset - from >= span) break;
    clear(offset - from);
  }
  const used = bits.subarray(0, bits.findLastIndex(Boolean) + 1);
  return used.length === 0 ? '' : metadataPrefix(from) + used.toString('base64');
}

/**
 * Returns a test for whether an offset is finished. Metadata that another client wrote, or that belongs to another
 * offset, marks nothing as finished.
 */
export function decodeFinished(from: number, metadata: string): (offset: number) => boolean {
  const [prefix, base, text = ''] = metadata.split(' ');
  const bits = Buffer.from(prefix === PREFIX && Number(base) === from ? text : '', 'base64');
  return (offset) => {
    const bit = offset - from;
    const byte = bits[Math.floor(bit / 8)] ?? 0;
    return ((byte >> (bit & 7)) & 1) === 1;
  };
}

/** Whether the Node library wrote this metadata. No other client knows the format. */
export const isLibraryMetadata = (metadata: string) => metadata.startsWith(`${PREFIX} `);

/** Whether the metadata of a commit at `from` has room to say that `offset` is finished. */
export const canMarkFinished = (from: number, offset: number) => offset - from < MAX_OFFSETS;

/**
 * Rewrites the metadata of a commit at `from` for a commit at `to`, which is no earlier. What was finished stays
 * finished, and `skipped` becomes finished too. The origin is kept, and a failure that follows it is dropped.
 */
export function withSkipped(metadata: string, from: number, to: number, skipped: number): string {
  const wasFinished = decodeFinished(from, metadata);
  const offsets = Array.from({ length: MAX_OFFSETS }, (_, index) => to + index);
  const unfinished = offsets.filter((offset) => offset !== skipped && !wasFinished(offset));
  const finished = encodeFinished(to, to + MAX_OFFSETS, unfinished);
  const origin = metadata.startsWith(metadataPrefix(from)) ? metadata.split(' ')[3] : undefined;
  return origin === undefined ? finished : `${finished || metadataPrefix(to)} ${origin}`;
}

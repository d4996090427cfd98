import { constants, gunzipSync, gzipSync, zstdCompressSync, zstdDecompressSync } from 'node:zlib';
import { lz4Compress, lz4Decompress } from '@platformatic/wasm-utils';
import snappy from 'snappyjs';

/** In the order of their numbers in a batch's attributes. */
export const COMPRESSIONS = ['none', 'gzip', 'snappy', 'lz4', 'zstd'] as const;
export type Compression = (typeof COMPRESSIONS)[number];

/** The most that one batch may unpack to. */
const maxOutputLength = 256 * 2 ** 20;

const xerialMagic = Buffer.from('\x82SNAPPY\0', 'latin1');
const xerialHeaderBytes = 16;

/** Java's client writes snappy as a run of blocks, each with its length. librdkafka writes one bare block. */
function unsnappy(bytes: Buffer): Buffer {
  if (!bytes.subarray(0, xerialMagic.length).equals(xerialMagic)) return snappy.uncompress(bytes, maxOutputLength);
  const blocks: Buffer[] = [];
  for (let at = xerialHeaderBytes, room = maxOutputLength; at < bytes.length;) {
    const end = at + 4 + bytes.readUInt32BE(at);
    const block = snappy.uncompress(bytes.subarray(at + 4, end), room);
    blocks.push(block);
    [at, room] = [end, room - block.length];
  }
  return Buffer.concat(blocks);
}

const lz4Flags = { dictionary: 1, contentSize: 8, blockChecksums: 16 };
const lz4Uncompressed = 0x8000_0000;
/** One byte of an lz4 block stands for this many at most. */
const lz4BestRatio = 255;

/** The most that a frame can unpack to. The decoder takes no limit, so this goes by the frame's blocks. */
function lz4Bound(frame: Buffer): number {
  const flags = frame.readUInt8(4);
  const blockBytes = 2 ** (8 + 2 * ((frame.readUInt8(5) >> 4) & 7));
  const checksumBytes = flags & lz4Flags.blockChecksums ? 4 : 0;
  let at = 7 + (flags & lz4Flags.contentSize ? 8 : 0) + (flags & lz4Flags.dictionary ? 4 : 0);
  let bound = 0;
  for (let size = frame.readUInt32LE(at); size !== 0; size = frame.readUInt32LE(at)) {
    const length = size % lz4Uncompressed;
    bound += Math.min(blockBytes, length * lz4BestRatio);
    at += 4 + length + checksumBytes;
  }
  return bound;
}

function unlz4(bytes: Buffer): Buffer {
  if (lz4Bound(bytes) > maxOutputLength) throw new RangeError(`it unpacks to more than ${maxOutputLength} bytes`);
  return lz4Decompress(bytes);
}

/** The window spans a large record, so that zstd finds the repeats that gzip's cannot. */
const zstdOptions = { params: { [constants.ZSTD_c_compressionLevel]: 6, [constants.ZSTD_c_windowLog]: 24 } };

export const compressors: Record<Compression, (bytes: Buffer) => Buffer> = {
  none: (bytes) => bytes,
  gzip: (bytes) => gzipSync(bytes),
  snappy: (bytes) => snappy.compress(bytes),
  lz4: lz4Compress,
  zstd: (bytes) => zstdCompressSync(bytes, bytes.length > 2 ** 20 ? zstdOptions : {}),
};

/** By the number in a batch's attributes. */
export const decompressors: ((bytes: Buffer) => Buffer)[] = [
  (bytes) => bytes,
  (bytes) => gunzipSync(bytes, { maxOutputLength }),
  unsnappy,
  unlz4,
  (bytes) => zstdDecompressSync(bytes, { maxOutputLength }),
];

/** Compresses and decompresses the records of a batch with each of Kafka's codecs, within a limit on the output. */
import { constants, gunzipSync, gzipSync, zstdCompressSync, zstdDecompressSync } from 'node:zlib';
import { lz4Compress, lz4Decompress } from '@platformatic/wasm-utils';
import snappy from 'snappyjs';

/** The codecs, in the order of their numbers in a batch's attributes. */
export const COMPRESSIONS = ['none', 'gzip', 'snappy', 'lz4', 'zstd'] as const;
export type Compression = (typeof COMPRESSIONS)[number];

/** One batch may decompress to at most this size, unless its reader sets a lower limit. */
const MAX_DECOMPRESSED_BYTES = 256 * 2 ** 20;

const XERIAL_MAGIC = Buffer.from('\x82SNAPPY\0', 'latin1');
const XERIAL_HEADER_BYTES = 16;

/**
 * The Java client writes snappy in xerial's framing: a header, and then blocks that each begin with a four-byte length.
 * librdkafka writes one bare block.
 */
function decompressSnappy(bytes: Buffer, maxBytes = MAX_DECOMPRESSED_BYTES): Buffer {
  if (!bytes.subarray(0, XERIAL_MAGIC.length).equals(XERIAL_MAGIC)) return snappy.uncompress(bytes, maxBytes);
  const blocks: Buffer[] = [];
  let position = XERIAL_HEADER_BYTES;
  let bytesAllowed = maxBytes;
  while (position < bytes.length) {
    const end = position + 4 + bytes.readUInt32BE(position);
    const block = snappy.uncompress(bytes.subarray(position + 4, end), bytesAllowed);
    blocks.push(block);
    position = end;
    bytesAllowed -= block.length;
  }
  return Buffer.concat(blocks);
}

const LZ4_FLAGS = { dictionary: 1, contentSize: 8, blockChecksums: 16 };
/** The top bit of a block's size says that the block is stored uncompressed. */
const LZ4_UNCOMPRESSED_BIT = 0x8000_0000;
/** One byte of an lz4 block decompresses to at most this many bytes. */
const LZ4_MAX_RATIO = 255;

/**
 * Returns an upper bound on the decompressed size of an lz4 frame. The decoder accepts no limit, so the bound is worked
 * out beforehand from the frame's blocks.
 */
function maxLz4OutputBytes(frame: Buffer): number {
  // The frame's header has a four-byte magic number, a byte of flags, a byte that encodes the maximum block size, the
  // optional content size and dictionary id, and a one-byte checksum.
  const flags = frame.readUInt8(4);
  const blockBytes = 2 ** (8 + 2 * ((frame.readUInt8(5) >> 4) & 7));
  const checksumBytes = flags & LZ4_FLAGS.blockChecksums ? 4 : 0;
  let position = 7;
  if (flags & LZ4_FLAGS.contentSize) position += 8;
  if (flags & LZ4_FLAGS.dictionary) position += 4;
  let bound = 0;
  // Each block begins with its four-byte size, and a size of 0 ends the frame.
  for (let size = frame.readUInt32LE(position); size !== 0; size = frame.readUInt32LE(position)) {
    const length = size % LZ4_UNCOMPRESSED_BIT;
    bound += Math.min(blockBytes, length * LZ4_MAX_RATIO);
    position += 4 + length + checksumBytes;
  }
  return bound;
}

function decompressLz4(bytes: Buffer, maxBytes = MAX_DECOMPRESSED_BYTES): Buffer {
  if (maxLz4OutputBytes(bytes) > maxBytes) throw new RangeError(`it unpacks to more than ${maxBytes} bytes`);
  return lz4Decompress(bytes);
}

const ZSTD_LARGE_INPUT_BYTES = 2 ** 20;
/** A window of 16 MiB spans a large record, so that zstd finds repeats that are too far apart for gzip's window. */
const ZSTD_LARGE_INPUT_OPTIONS = {
  params: { [constants.ZSTD_c_compressionLevel]: 6, [constants.ZSTD_c_windowLog]: 24 },
};

export const compressors: Record<Compression, (bytes: Buffer) => Buffer> = {
  none: (bytes) => bytes,
  gzip: (bytes) => gzipSync(bytes),
  snappy: (bytes) => snappy.compress(bytes),
  lz4: lz4Compress,
  zstd: (bytes) => zstdCompressSync(bytes, bytes.length > ZSTD_LARGE_INPUT_BYTES ? ZSTD_LARGE_INPUT_OPTIONS : {}),
};

/** The decompressors, indexed by the codec's number in a batch's attributes. */
export const decompressors: ((bytes: Buffer, maxBytes?: number) => Buffer)[] = [
  (bytes) => bytes,
  (bytes, maxOutputLength = MAX_DECOMPRESSED_BYTES) => gunzipSync(bytes, { maxOutputLength }),
  decompressSnappy,
  decompressLz4,
  (bytes, maxOutputLength = MAX_DECOMPRESSED_BYTES) => zstdDecompressSync(bytes, { maxOutputLength }),
];

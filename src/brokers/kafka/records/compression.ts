import { gunzipSync, zstdDecompressSync } from 'node:zlib';
import lz4 from 'lz4js';
import snappy from 'snappyjs';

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

function unlz4(bytes: Buffer): Buffer {
  // Its published type leaves out the result.
  const bound = (lz4.decompressBound as (frame: Buffer) => unknown)(bytes) as number;
  if (bound > maxOutputLength) throw new RangeError(`it unpacks to more than ${maxOutputLength} bytes`);
  return Buffer.from(lz4.decompress(bytes, bound));
}

/** By the number in a batch's attributes. */
export const decompressors: ((bytes: Buffer) => Buffer)[] = [
  (bytes) => bytes,
  (bytes) => gunzipSync(bytes, { maxOutputLength }),
  unsnappy,
  unlz4,
  (bytes) => zstdDecompressSync(bytes, { maxOutputLength }),
];

/** kafkajs buffers whatever length a frame claims. This stands before it, and passes on only the frames that may be kept. */

/** The length, and the correlation id that it counts. */
const headerBytes = 8;
const idBytes = 4;

export interface FrameLimits {
  /** The body of a longer frame is dropped as it arrives, and an empty one takes its place. */
  kept: number;
  /** A longer frame is not Kafka's. */
  plausible: number;
}

export class FrameFilter {
  #header: Buffer = Buffer.alloc(0);
  /** Of the body that is arriving. */
  #bytesLeft = 0;
  #isDropping = false;

  /** Throws a `RangeError` at a length that cannot be right. */
  *pass(chunk: Buffer, limits: () => FrameLimits): Generator<Buffer> {
    for (let rest = chunk; rest.length > 0;) {
      const piece = rest.subarray(0, this.#bytesLeft || headerBytes - this.#header.length);
      rest = rest.subarray(piece.length);
      if (this.#bytesLeft === 0) {
        yield* this.#addToHeader(piece, limits());
        continue;
      }
      this.#bytesLeft -= piece.length;
      if (!this.#isDropping) yield piece;
    }
  }

  *#addToHeader(piece: Buffer, { kept, plausible }: FrameLimits): Generator<Buffer> {
    const header = Buffer.concat([this.#header, piece]);
    const length = header.length >= idBytes ? header.readInt32BE() : idBytes;
    if (length < idBytes || length > plausible) throw new RangeError('the frame has an impossible length');
    this.#header = header.length < headerBytes ? header : Buffer.alloc(0);
    if (header.length < headerBytes) return;

    this.#bytesLeft = length - idBytes;
    this.#isDropping = length > kept;
    if (this.#isDropping) header.writeInt32BE(idBytes);
    yield header;
  }
}

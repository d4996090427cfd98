/**
 * Limits the size of response frames. kafkajs buffers whatever length a frame claims, so this filter sits between the
 * socket and kafkajs, and passes on only the frames that are small enough.
 */

/** A frame begins with its length and a correlation id. The length counts the id, but not itself. */
const HEADER_BYTES = 8;
const CORRELATION_ID_BYTES = 4;

export interface FrameLimits {
  /** The body of a longer frame is dropped as it arrives, and an empty one takes its place. */
  maxKeptBytes: number;
  /** A longer frame cannot come from Kafka. */
  maxPlausibleBytes: number;
}

export class FrameFilter {
  #header: Buffer = Buffer.alloc(0);
  /** How many bytes of the current frame's body have yet to arrive. */
  #bytesLeft = 0;
  #isDropping = false;

  /** Yields the parts of `chunk` that kafkajs may see. It throws a `RangeError` if a frame has an impossible length. */
  *pass(chunk: Buffer, limits: () => FrameLimits): Generator<Buffer> {
    for (let rest = chunk; rest.length > 0;) {
      const wantedBytes = this.#bytesLeft > 0 ? this.#bytesLeft : HEADER_BYTES - this.#header.length;
      const piece = rest.subarray(0, wantedBytes);
      rest = rest.subarray(piece.length);
      if (this.#bytesLeft === 0) {
        yield* this.#addToHeader(piece, limits());
        continue;
      }
      this.#bytesLeft -= piece.length;
      if (!this.#isDropping) yield piece;
    }
  }

  *#addToHeader(piece: Buffer, { maxKeptBytes, maxPlausibleBytes }: FrameLimits): Generator<Buffer> {
    const header = Buffer.concat([this.#header, piece]);
    // The length field is as wide as the id. It is checked as soon as it is complete.
    const length = header.length >= CORRELATION_ID_BYTES ? header.readInt32BE() : CORRELATION_ID_BYTES;
    if (length < CORRELATION_ID_BYTES || length > maxPlausibleBytes)
      throw new RangeError('the frame has an impossible length');
    this.#header = header.length < HEADER_BYTES ? header : Buffer.alloc(0);
    if (header.length < HEADER_BYTES) return;

    this.#bytesLeft = length - CORRELATION_ID_BYTES;
    this.#isDropping = length > maxKeptBytes;
    if (this.#isDropping) header.writeInt32BE(CORRELATION_ID_BYTES);
    yield header;
  }
}

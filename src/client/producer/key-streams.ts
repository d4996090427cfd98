/**
 * Keeps a record from being stored after an earlier record of its key has failed. A stream is the sequence of records
 * with one topic and key.
 */
import { SendError, type OrderTicket } from './pending-record.ts';

/** Once this many streams have failed, all streams are stopped, so that memory stays bounded. */
const MAX_STOPPED_STREAMS = 100_000;

/**
 * Records are numbered as they are sent. A failure blocks the stream's records after the failed one, up to the next
 * `resume`.
 */
interface StreamFailure {
  after: number;
  until: number;
  cause: SendError;
}

/** A stream is kept only while it has records in flight or is stopped. */
interface KeyStream {
  unsettled: number;
  latest: number;
  failures: StreamFailure[];
}

const failureBlocking = ({ failures }: KeyStream, recordNumber: number) =>
  failures.find(({ after, until }) => after < recordNumber && recordNumber < until);
const isStopped = ({ failures }: KeyStream) => failures.some(({ until }) => until === Infinity);

const earlierFailedError = (cause: SendError) =>
  new SendError(
    'EarlierFailed',
    `an earlier record of this key has failed (${cause.message}): call resume, then send again from that one`,
    { cause },
  );

export class KeyStreams {
  readonly #streams = new Map<string, KeyStream>();
  #sent = 0;
  #stoppedCount = 0;
  #allStopped: SendError | undefined;

  /** Registers the next record of a stream, or throws if the stream is stopped. */
  admit(name: string | undefined): OrderTicket {
    if (name === undefined) return { blockingError: () => undefined, settle: () => undefined };
    const stream = this.#streams.get(name) ?? { unsettled: 0, latest: 0, failures: [] };
    const recordNumber = this.#sent;
    this.#sent++;
    const stop = failureBlocking(stream, recordNumber)?.cause ?? this.#allStopped;
    if (stop) throw earlierFailedError(stop);

    stream.unsettled++;
    stream.latest = recordNumber;
    this.#streams.set(name, stream);
    return {
      blockingError() {
        const failure = failureBlocking(stream, recordNumber);
        return failure && earlierFailedError(failure.cause);
      },
      settle: (cause) => {
        if (cause && !failureBlocking(stream, recordNumber)) {
          if (!isStopped(stream)) {
            this.#stoppedCount++;
            if (this.#stoppedCount >= MAX_STOPPED_STREAMS) this.#allStopped = cause;
          }
          stream.failures.push({ after: recordNumber, until: Infinity, cause });
        }
        stream.unsettled--;
        if (stream.unsettled === 0 && !isStopped(stream)) this.#streams.delete(name);
      },
    };
  }

  /** Resumes the named stream, or all streams. Records that were sent between the failure and this call still fail. */
  resume(only?: string): void {
    for (const name of only === undefined ? this.#streams.keys() : [only]) {
      const stream = this.#streams.get(name);
      if (!stream || !isStopped(stream)) continue;
      this.#stoppedCount--;
      const covering = stream.failures.filter(({ after }) => after < stream.latest);
      stream.failures = covering.map((it) => ({ ...it, until: Math.min(it.until, this.#sent) }));
      if (stream.unsettled === 0) this.#streams.delete(name);
    }
    if (only === undefined) this.#allStopped = undefined;
  }
}

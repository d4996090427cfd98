/** Keeps a record from being stored once an earlier one of its stream has failed. */
import { SendError, type Ticket } from './parcel.ts';

/** Beyond this many failed streams, all are stopped, so that memory stays bounded. */
const MOST_STOPPED = 100_000;

/** It stops the stream's records after the one that failed, up to the next `resume`. Records are numbered as they are sent. */
interface Failure {
  after: number;
  until: number;
  cause: SendError;
}

/** Kept while it has records under way, or is stopped. */
interface Stream {
  unsettled: number;
  latest: number;
  failures: Failure[];
}

const failureOver = ({ failures }: Stream, number: number) =>
  failures.find(({ after, until }) => after < number && number < until);
const isStopped = ({ failures }: Stream) => failures.some(({ until }) => until === Infinity);

const overtaking = (cause: SendError) =>
  new SendError(
    'EarlierFailed',
    `an earlier record of this key has failed (${cause.message}): call resume, then send again from that one`,
    { cause },
  );

export class Streams {
  readonly #streams = new Map<string, Stream>();
  #sent = 0;
  #stopped = 0;
  #allStopped: SendError | undefined;

  /** Throws if the stream is stopped. */
  admit(name: string | undefined): Ticket {
    if (name === undefined) return { obstacle: () => undefined, settle: () => undefined };
    const stream = this.#streams.get(name) ?? { unsettled: 0, latest: 0, failures: [] };
    const number = this.#sent++;
    const stop = failureOver(stream, number)?.cause ?? this.#allStopped;
    if (stop) throw overtaking(stop);

    [stream.unsettled, stream.latest] = [stream.unsettled + 1, number];
    this.#streams.set(name, stream);
    return {
      obstacle() {
        const failure = failureOver(stream, number);
        return failure && overtaking(failure.cause);
      },
      settle: (cause) => {
        if (cause && !failureOver(stream, number)) {
          if (!isStopped(stream) && ++this.#stopped >= MOST_STOPPED) this.#allStopped = cause;
          stream.failures.push({ after: number, until: Infinity, cause });
        }
        if (--stream.unsettled === 0 && !isStopped(stream)) this.#streams.delete(name);
      },
    };
  }

  /** Without a name, all. Records that were sent after the failure and before this call still fail. */
  resume(only?: string): void {
    for (const name of only === undefined ? this.#streams.keys() : [only]) {
      const stream = this.#streams.get(name);
      if (!stream || !isStopped(stream)) continue;
      this.#stopped--;
      const covering = stream.failures.filter(({ after }) => after < stream.latest);
      stream.failures = covering.map((it) => ({ ...it, until: Math.min(it.until, this.#sent) }));
      if (stream.unsettled === 0) this.#streams.delete(name);
    }
    if (only === undefined) this.#allStopped = undefined;
  }
}

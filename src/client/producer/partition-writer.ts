/** Writes the records of one partition in order, one batch at a time. */
import { setImmediate } from 'node:timers/promises';
import { Code } from '../../kafka/codes.ts';
import { hasCode } from '../../kafka/errors.ts';
import type { Place } from '../../kafka/protocol.ts';
import type { Compression } from '../../kafka/records/compression.ts';
import { batchOf, type Stamp } from '../../kafka/records/write.ts';
import { BrokerError } from '../../model/broker-error.ts';
import { isPassing, persist } from '../connection.ts';
import { asSendError, type Parcel } from './parcel.ts';
import type { Sender } from './sender.ts';

/** Half of what a broker takes by default. */
const BATCH_BYTES = 512 * 1024;
const TOO_LARGE = [Code.MessageTooLarge, Code.RecordListTooLarge];
/** The broker refuses a whole batch for one record's sake. */
const ABOUT_A_RECORD = [...TOO_LARGE, Code.InvalidRecord, Code.InvalidTimestamp];
/** The broker has forgotten this producer. It stored nothing of the batch. */
const FORGOTTEN = [Code.UnknownProducerId, Code.OutOfOrderSequence];

interface Attempts {
  inDoubt: boolean;
}

export interface Post {
  sender: Sender;
  signal: AbortSignal;
  compression: Compression;
}

/** gzip comes before zstd, since every client reads it. A record that is larger than a batch is never sent as it is. */
function compressionsFor([first, ...others]: Parcel[], usual: Compression): Compression[] {
  if (!first?.record.mustFit || others.length > 0) return [usual];
  const plain = usual === 'none' && first.bytes > BATCH_BYTES ? [] : [usual];
  return [...new Set<Compression>([...plain, 'gzip', 'zstd'])];
}

export class PartitionWriter {
  /** What is not in the batch under way. */
  #waiting: Parcel[] = [];
  /** Present while it has records. */
  writing: Promise<void> | undefined;
  readonly #place: Place;
  readonly #post: Post;
  #stamp: Stamp | undefined;
  #mustRestart = true;
  #mostRecords = Infinity;

  constructor(place: Place, post: Post) {
    [this.#place, this.#post] = [place, post];
  }

  add(parcel: Parcel): void {
    this.#waiting.push(parcel);
    this.writing ??= this.#writeAll();
  }

  async #writeAll(): Promise<void> {
    // The sends of this tick become one batch.
    await setImmediate();
    while (this.#waiting.length > 0) await this.#write(this.#take());
    this.writing = undefined;
  }

  #take(): Parcel[] {
    let bytes = 0;
    const tooMany = this.#waiting.findIndex((it, at) => (bytes += it.bytes) > BATCH_BYTES || at >= this.#mostRecords);
    return this.#waiting.splice(0, tooMany < 0 ? Infinity : Math.max(1, tooMany)).filter((it) => {
      const obstacle = it.ticket.obstacle();
      if (obstacle) it.settle(obstacle);
      return !obstacle;
    });
  }

  async #write(parcels: Parcel[]): Promise<void> {
    if (parcels.length === 0) return;
    const attempts = { inDoubt: false };
    try {
      const first = await this.#storeFitting(parcels, attempts, compressionsFor(parcels, this.#post.compression));
      const { topic, index: partition } = this.#place;
      parcels.forEach((it, at) => it.settle({ topic, partition, offset: first < 0 ? -1 : first + at }));
      this.#mostRecords *= 2;
    } catch (cause) {
      if (hasCode(cause, ...ABOUT_A_RECORD) && parcels.length > 1) {
        [this.#waiting, this.#mostRecords] = [parcels.concat(this.#waiting), Math.ceil(parcels.length / 2)];
        return;
      }
      const forgotten = hasCode(cause, ...FORGOTTEN) && this.#stamp?.sequence !== 0 && !attempts.inDoubt;
      this.#mustRestart = true;
      if (forgotten) this.#waiting = parcels.concat(this.#waiting);
      else for (const it of parcels) it.settle(asSendError(cause, attempts.inDoubt ? 'InDoubt' : 'Refused'));
    }
  }

  async #storeFitting(
    parcels: Parcel[],
    attempts: Attempts,
    [compression, ...stronger]: Compression[],
  ): Promise<number> {
    try {
      return await this.#store(parcels, attempts, compression);
    } catch (error) {
      if (stronger.length === 0 || !hasCode(error, ...TOO_LARGE)) throw error;
      return this.#storeFitting(parcels, attempts, stronger);
    }
  }

  /** Every attempt sends the same bytes, so the broker stores them once. */
  async #store(parcels: Parcel[], attempts: Attempts, compression: Compression | undefined): Promise<number> {
    const { sender, signal } = this.#post;
    const until = () => ({ signal, forMs: (parcels.at(-1)?.deadline ?? 0) - performance.now() });
    const stamp =
      !this.#mustRestart && this.#stamp ? this.#stamp : await persist(() => sender.restart(this.#stamp), until());
    [this.#stamp, this.#mustRestart] = [stamp, false];

    const batch = batchOf(
      parcels.map(({ record }) => record),
      stamp,
      compression,
    );
    const attempt = () =>
      sender.store(this.#place, batch).catch((error: unknown) => {
        attempts.inDoubt ||= isPassing(error) || !(error instanceof BrokerError);
        throw error;
      });
    const first = await persist(attempt, until());
    this.#stamp = { ...stamp, sequence: (stamp.sequence + parcels.length) % 2 ** 31 };
    return first;
  }
}

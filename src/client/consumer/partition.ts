/** One assigned partition: what was fetched, what is unfinished, and so what may be committed. */
import { EVENT_TYPE_HEADER } from '../../api/names.ts';
import type { Place } from '../../brokers/kafka/protocol.ts';
import { batchesIn, headerBytes, type Batch, type Fetched } from '../../brokers/kafka/records/batches.ts';
import { recordsIn, type StoredRecord } from '../../brokers/kafka/records/read.ts';
import type { Addressed } from '../producer/parcel.ts';
import { decodeFinished, encodeFinished } from './finished.ts';
import type { Position } from './membership.ts';
import { sizeOf, toConsumed, type ConsumedRecord } from './record.ts';

export interface Job {
  record: ConsumedRecord;
  partition: Partition;
  bytes: number;
  attempts: number;
  /** Present once it is finished, where results are committed in a transaction. */
  outputs?: Addressed[];
}

export interface Share {
  records: number;
  bytes: number;
}

export interface Intake {
  share: Share;
  /** Whether a record with this header is for the handler. */
  wants(eventType: string | undefined): boolean;
  take(job: Job): void;
}

export class Partition implements Place {
  readonly topic: string;
  readonly index: number;
  /** The next offset to fetch, or -1 for the earliest. */
  next: number;
  readonly #intake: Intake;
  /** In the order of their offsets. A job leaves when it is finished or, if it has outputs, when those are taken. */
  readonly #jobs = new Map<number, Job>();
  #bytes = 0;
  /** Every record before this has been looked at. */
  #seenTo: number;
  #wasFinished: (offset: number) => boolean;
  /** Both last first. A batch is unpacked only once there is room for its records. */
  #batches: Batch[] = [];
  #records: StoredRecord[] = [];
  #unpackedTo: number;
  #committed: string;

  constructor({ topic, index, offset, metadata }: Position, intake: Intake) {
    [this.topic, this.index, this.#intake] = [topic, index, intake];
    this.next = this.#seenTo = this.#unpackedTo = offset;
    this.#wasFinished = decodeFinished(offset, metadata);
    this.#committed = `${offset} `;
  }

  get isHungry(): boolean {
    return this.#batches.length === 0;
  }

  get isIdle(): boolean {
    return this.#batches.length + this.#records.length + this.#jobs.size === 0;
  }

  restartAt(offset: number): void {
    this.next = this.#seenTo = this.#unpackedTo = offset;
    this.#wasFinished = () => false;
  }

  receive({ records, aborted }: Fetched): void {
    // A copy, since the answer holds other partitions too, and this part may wait for long.
    const batches = [...batchesIn({ records: Buffer.from(records), aborted })];
    if (batches.length === 0 && records.length >= headerBytes)
      throw new Error(
        `offset ${this.next} of ${this.topic}[${this.index}] is damaged, or older than Kafka 0.11: move the group past it`,
      );
    const whole = batches.filter(({ bytes }) => bytes);
    this.next = Math.max(this.next, whole.at(-1)?.end ?? 0);
    this.#batches = whole.reverse();
    this.admit();
  }

  /** Hands on records while there is room. Returns whether it got any further. */
  admit(): boolean {
    const [{ share }, before] = [this.#intake, this.#seenTo];
    while (this.#jobs.size < share.records && this.#bytes < share.bytes) {
      const record = this.#records.pop();
      if (record) this.#admit(record);
      else if (!this.#unpack()) break;
      if (this.#records.length === 0) this.#seenTo = Math.max(this.#seenTo, this.#unpackedTo);
    }
    return this.#seenTo > before;
  }

  #unpack(): boolean {
    // A damaged batch throws, and must stay in the way of all that follows it.
    const batch = this.#batches.at(-1);
    if (batch?.bytes && !batch.hidden) this.#records = recordsIn(batch.header, batch.bytes).reverse();
    this.#unpackedTo = batch?.end ?? this.#unpackedTo;
    return this.#batches.pop() !== undefined;
  }

  #admit(record: StoredRecord): void {
    // A fetch begins with the whole batch that holds its offset.
    if (record.offset < this.#seenTo) return;
    this.#seenTo = record.offset + 1;
    if (this.#wasFinished(record.offset) || !this.#intake.wants(record.headers[EVENT_TYPE_HEADER]?.toString())) return;
    const job = { record: toConsumed(this, record), partition: this, bytes: sizeOf(record), attempts: 0 };
    this.#jobs.set(record.offset, job);
    this.#bytes += job.bytes;
    this.#intake.take(job);
  }

  finish(job: Job, outputs: Addressed[] | undefined): void {
    if (!outputs) {
      this.#drop(job);
      return;
    }
    const more = outputs.reduce((sum, { value }) => sum + (value?.length ?? 0), 0);
    [job.outputs, job.bytes, this.#bytes] = [outputs, job.bytes + more, this.#bytes + more];
  }

  #drop(job: Job): void {
    this.#jobs.delete(job.record.offset);
    this.#bytes -= job.bytes;
  }

  /** Takes the outputs of the records before the first unfinished one, in their order. */
  takeOutputs(): Addressed[] {
    const outputs: Addressed[][] = [];
    for (const job of this.#jobs.values()) {
      if (!job.outputs) break;
      outputs.push(job.outputs);
      this.#drop(job);
    }
    return outputs.flat();
  }

  /** What to commit, unless that was committed last, or the start of the log is still to be found. */
  progress(withFinished: boolean): Position | undefined {
    const [offset = this.#seenTo] = this.#jobs.keys();
    const metadata = withFinished ? encodeFinished(offset, this.#seenTo, this.#jobs.keys()) : '';
    return offset < 0 || `${offset} ${metadata}` === this.#committed
      ? undefined
      : { topic: this.topic, index: this.index, offset, metadata };
  }

  noteCommit({ offset, metadata }: Position): void {
    this.#committed = `${offset} ${metadata}`;
  }
}

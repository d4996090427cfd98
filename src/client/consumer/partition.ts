/** One assigned partition: what was fetched, what is unfinished, and so what may be committed. */
import { EVENT_TYPE_HEADER } from '../../api/names.ts';
import type { Place } from '../../kafka/protocol.ts';
import { batchesIn, headerBytes, type FetchedPartition } from '../../kafka/records/batches.ts';
import type { StoredRecord } from '../../kafka/records/read.ts';
import { contentBytes } from '../../kafka/records/write.ts';
import type { LogIdentity } from '../../kafka/topics.ts';
import type { Addressed } from '../producer/parcel.ts';
import { BatchQueue } from './batch-queue.ts';
import { decodeFinished, encodeFinished } from './finished.ts';
import type { Position } from './membership.ts';
import { originIn, withOrigin } from './origin.ts';
import { sizeOf, toConsumed, type ConsumedRecord } from './record.ts';
import type { Selection } from './selection.ts';
import type { UnpackBudget } from './unpack-budget.ts';

export interface Job {
  record: ConsumedRecord;
  partition: Partition;
  /** The leader epoch under which the record was written. */
  epoch: number;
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
  budget: UnpackBudget;
  select: Selection;
  take(job: Job): void;
  /** The partition may be able to admit more. */
  wake(partition: Partition): void;
}

/** An offset, with the leader epoch of the records that led up to it, or -1. */
export interface LogPoint {
  offset: number;
  epoch: number;
}

/** What a commit's metadata holds. A broker may allow too little for all of it. */
export type Detail = 'finished' | 'origin' | 'nothing';

/** `key` is the same for commits that say the same. */
export type Progress = Position & { key: string };

const outputBytes = (outputs: Addressed[]) => outputs.reduce((sum, output) => sum + contentBytes(output), 0);

export class Partition implements Place {
  readonly topic: string;
  readonly index: number;
  /** Where to fetch next. The offset is -1 for the earliest. */
  next: LogPoint;
  /** The log, and its leader's epoch, for which `next` is known to hold. */
  identity: LogIdentity | undefined;
  /** The record at which it has stopped, since nobody has been given its event type. */
  unclaimed: { offset: number; eventType: string } | undefined;
  /** As of the last fetch. */
  end: number | undefined;
  readonly #start: Position;
  readonly #intake: Intake;
  readonly #batches: BatchQueue;
  /** In the order of their offsets. A job leaves when it is finished or, if it has outputs, when those are taken. */
  readonly #jobs = new Map<number, Job>();
  #bytes = 0;
  /** Every record before this has been looked at. */
  readonly #seen: LogPoint;
  /** Where the broker's log parts from what was fetched. That is still handled, but never committed past this. */
  #divergence: LogPoint | undefined;
  #wasFinished: (offset: number) => boolean;
  #committedKey: string | undefined;

  constructor(start: Position, intake: Intake) {
    const { topic, index, offset, leaderEpoch: epoch, metadata } = start;
    this.topic = topic;
    this.index = index;
    this.next = { offset, epoch };
    this.#start = start;
    this.#intake = intake;
    this.#batches = new BatchQueue(intake.budget, () => intake.wake(this));
    this.#seen = { offset, epoch };
    this.#wasFinished = decodeFinished(offset, metadata);
  }

  get isHungry(): boolean {
    return this.#batches.isRunningLow(this.#intake.share.bytes) && !this.#divergence;
  }

  get isIdle(): boolean {
    return !this.#batches.current && this.#jobs.size === 0;
  }

  get hasOutputs(): boolean {
    return this.#jobs.values().next().value?.outputs !== undefined;
  }

  get lag(): number | undefined {
    const { offset } = this.#firstUnfinished();
    return this.end === undefined || offset < 0 ? undefined : Math.max(0, this.end - offset);
  }

  /** The log that its position is known to come from. */
  origin(clusterId: string): LogIdentity | undefined {
    return this.identity ?? originIn(this.#start.offset, this.#start.metadata, clusterId);
  }

  /** Notes that its position holds for this log: wholly, or up to `divergence`. */
  confirm(identity: LogIdentity, divergence?: LogPoint): void {
    // After an election, the offsets that a predecessor had finished may stand for other records.
    const { leaderEpoch } = this.origin(identity.clusterId) ?? identity;
    if (divergence || leaderEpoch !== identity.leaderEpoch) this.#wasFinished = () => false;
    const isFirst = this.identity === undefined;
    this.identity = identity;
    if (isFirst && !divergence) this.#committedKey = this.progress('origin')?.key;
    this.#divergence = divergence;
    this.#resumeIfDrained();
  }

  restartAt(point: LogPoint): void {
    this.next = point;
    Object.assign(this.#seen, point);
    this.#divergence = undefined;
    this.#wasFinished = () => false;
  }

  receive({ records, aborted }: Pick<FetchedPartition, 'records' | 'aborted'>): void {
    // A copy, since the answer holds other partitions too, and this part may wait for long.
    const batches = [...batchesIn({ records: Buffer.from(records), aborted })];
    if (batches.length === 0 && records.length >= headerBytes)
      throw new Error(
        `offset ${this.next.offset} of ${this.topic}[${this.index}] is damaged, or older than Kafka 0.11: move the group past it`,
      );
    const whole = batches.filter(({ bytes }) => bytes);
    const last = whole.at(-1);
    if (last && last.end > this.next.offset) this.next = { offset: last.end, epoch: last.header.leaderEpoch };
    this.#batches.add(whole);
    this.admit();
  }

  /** Hands on records while there is room. Returns whether it got any further. */
  admit(): boolean {
    const { share } = this.#intake;
    const before = this.#seen.offset;
    for (let batch = this.#batches.current; batch; batch = this.#batches.current) {
      const isFull = this.#jobs.size >= share.records || this.#bytes >= share.bytes;
      if (isFull && batch.end > this.#seen.offset) break;
      // A fetch begins with the whole batch that holds its offset.
      const record = this.#batches.peek(this.#seen.offset);
      const { leaderEpoch } = batch.header;
      if (record === 'wait' || (record !== 'end' && !this.#admit(record, leaderEpoch))) break;
      this.#seen.offset = record === 'end' ? Math.max(this.#seen.offset, batch.end) : record.offset + 1;
      this.#seen.epoch = leaderEpoch;
      if (record === 'end') this.#batches.dropCurrent();
    }
    this.#resumeIfDrained();
    return this.#seen.offset > before;
  }

  /** False if the partition must stop at this record. */
  #admit(record: StoredRecord, epoch: number): boolean {
    const { offset } = record;
    const eventType = record.headers[EVENT_TYPE_HEADER]?.toString();
    const verdict = this.#wasFinished(offset) ? 'skip' : this.#intake.select(this.topic, eventType);
    this.unclaimed = verdict === 'unclaimed' ? { offset, eventType: eventType ?? '' } : undefined;
    if (verdict !== 'handle') return verdict === 'skip';
    const job = { record: toConsumed(this, record), partition: this, epoch, bytes: sizeOf(record), attempts: 0 };
    this.#jobs.set(offset, job);
    this.#bytes += job.bytes;
    this.#intake.take(job);
    return true;
  }

  #resumeIfDrained(): void {
    if (this.#divergence && this.isIdle) this.restartAt(this.#divergence);
  }

  finish(job: Job, outputs: Addressed[] | undefined): void {
    if (!outputs) {
      this.#drop(job);
      return;
    }
    const more = outputBytes(outputs);
    job.outputs = outputs;
    job.bytes += more;
    this.#bytes += more;
  }

  #drop(job: Job): void {
    this.#jobs.delete(job.record.offset);
    this.#bytes -= job.bytes;
  }

  /** Takes the outputs of the records before the first unfinished one, in their order, until `room` is used up. */
  takeOutputs(room: { bytes: number }): Addressed[] {
    const outputs: Addressed[][] = [];
    for (const job of this.#jobs.values()) {
      if (!job.outputs || room.bytes <= 0) break;
      room.bytes -= outputBytes(job.outputs);
      outputs.push(job.outputs);
      this.#drop(job);
    }
    return outputs.flat();
  }

  #firstUnfinished(): LogPoint {
    const [job] = this.#jobs.values();
    const first = job ? { offset: job.record.offset, epoch: job.epoch } : this.#seen;
    return this.#divergence && this.#divergence.offset <= first.offset ? this.#divergence : first;
  }

  /** What to commit, unless that was committed last, or its position is still to be found or checked. */
  progress(detail: Detail): Progress | undefined {
    const { topic, index, identity } = this;
    const { offset, epoch: leaderEpoch } = this.#firstUnfinished();
    if (offset < 0 || !identity) return undefined;
    const to = Math.min(this.#seen.offset, this.#divergence?.offset ?? Infinity);
    const finished = detail === 'finished' ? encodeFinished(offset, to, this.#jobs.keys()) : '';
    const key = `${identity.topicId} ${offset} ${finished && `${identity.leaderEpoch} ${finished}`}`;
    if (key === this.#committedKey) return undefined;
    const metadata = detail === 'nothing' ? '' : withOrigin(offset, finished, identity);
    return { topic, index, offset, leaderEpoch, metadata, key };
  }

  noteCommit({ key }: Progress): void {
    this.#committedKey = key;
  }
}

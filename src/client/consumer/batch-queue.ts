/** The fetched batches of one partition. It unpacks them one at a time, when their records are wanted. */
import type { Batch } from '../../kafka/records/batches.ts';
import { BatchReader, isCompressed, type StoredRecord } from '../../kafka/records/read.ts';
import type { UnpackBudget, Unpacker } from './unpack-budget.ts';

export class BatchQueue implements Unpacker {
  readonly wake: () => void;
  readonly #budget: UnpackBudget;
  /** In descending offset order, so that the current one is the last. */
  #batches: Batch[] = [];
  #reader: BatchReader | undefined;
  #peeked: StoredRecord | undefined;

  constructor(budget: UnpackBudget, wake: () => void) {
    this.#budget = budget;
    this.wake = wake;
  }

  get current(): Batch | undefined {
    return this.#batches.at(-1);
  }

  /** The next fetch may be made while the last batch is read, unless that alone takes more than `bytes`. */
  isRunningLow(bytes: number): boolean {
    const [last, ...others] = this.#batches.slice(0, 2);
    return !last || (others.length === 0 && this.#reader !== undefined && last.header.length < bytes);
  }

  add(batches: Batch[]): void {
    this.#batches = [...batches.toReversed(), ...this.#batches];
  }

  /**
   * The current batch's first record at or after the offset. It gives `end` if there is none, and `wait` until the batch may
   * be unpacked. A damaged batch throws, and stays in the way of all that follows it.
   */
  peek(offset: number): StoredRecord | 'end' | 'wait' {
    const batch = this.current;
    if (!batch?.bytes || batch.hidden || batch.end <= offset) return 'end';
    if (!this.#reader) {
      const takesMemory = isCompressed(batch.header);
      if (takesMemory && !this.#budget.mayUnpack(this)) return 'wait';
      this.#reader = new BatchReader(batch.header, batch.bytes);
      if (takesMemory) this.#budget.hold(this, this.#reader.unpackedBytes);
    }
    if (!this.#peeked || this.#peeked.offset < offset) this.#peeked = this.#reader.next(offset);
    return this.#peeked ?? 'end';
  }

  dropCurrent(): void {
    this.#batches.pop();
    this.evict();
    this.#budget.release(this);
  }

  evict(): void {
    this.#reader = undefined;
    this.#peeked = undefined;
  }
}

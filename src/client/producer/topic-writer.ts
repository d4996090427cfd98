/** Deals the records of one topic out to its partitions, in the order of the calls. */
import { isPassing, persist, type Connection } from '../connection.ts';
import { asSendError, type Parcel } from './parcel.ts';
import { PartitionWriter, type Post } from './partition-writer.ts';

/** Well below any `producerRefresh`. */
const RECOUNT_EVERY_MS = 5000;

export class TopicWriter {
  readonly #topic: string;
  readonly #post: Post;
  readonly #connection: Connection;
  readonly #partitions = new Map<number, PartitionWriter>();
  /** Present while records wait for the partition count. */
  #unplaced: Parcel[] | undefined;
  #count = 0;
  #countedAt = -Infinity;

  constructor(topic: string, connection: Connection, post: Post) {
    [this.#topic, this.#connection, this.#post] = [topic, connection, post];
  }

  add(parcel: Parcel): void {
    if (this.#unplaced) this.#unplaced.push(parcel);
    else if (performance.now() - this.#countedAt < RECOUNT_EVERY_MS) this.#place(parcel);
    else void this.#recount((this.#unplaced = [parcel]), parcel.deadline);
  }

  async #recount(unplaced: Parcel[], deadline: number): Promise<void> {
    try {
      const until = { signal: this.#post.signal, forMs: deadline - performance.now() };
      const count = (await persist(() => this.#connection.topics.existing(this.#topic), until)).partitions.length;
      // A key that moves must not be written to its new partition while its old one still has records under way.
      if (count !== this.#count)
        await Promise.all([...this.#partitions.values()].flatMap(({ writing }) => writing ?? []));
      [this.#count, this.#countedAt, this.#unplaced] = [count, performance.now(), undefined];
      for (const parcel of unplaced) this.#place(parcel);
    } catch (error) {
      this.#unplaced = undefined;
      const hasTime = ({ deadline: own }: Parcel) => isPassing(error) && own > deadline;
      for (const parcel of unplaced)
        if (hasTime(parcel)) this.add(parcel);
        else parcel.settle(asSendError(error));
    }
  }

  #place(parcel: Parcel): void {
    try {
      const index = parcel.record.place(this.#count);
      const writer = this.#partitions.get(index) ?? new PartitionWriter({ topic: this.#topic, index }, this.#post);
      this.#partitions.set(index, writer);
      writer.add(parcel);
    } catch (error) {
      parcel.settle(asSendError(error));
    }
  }
}

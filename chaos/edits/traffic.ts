/** The application that writes one feed, and how it follows a change of topic, cluster or key. */
import type { Cluster } from './cluster.ts';
import type { Feed } from './model.ts';
import { Producer } from './producer.ts';
import type { Round } from './round.ts';

const KEYS = 8;

/** Shorter than the 15 s for which the operator wants an old topic to be quiet. */
const LATE_BY_MS = 4000;

/** A prompt producer follows the edit at once, a late one some seconds later, and a careful one pauses until it is in force. */
export type Manner = 'prompt' | 'late' | 'careful';

interface Route {
  cluster: Cluster;
  topics: string[];
}

export class Traffic {
  readonly #round: Round;
  readonly #feed: Feed;
  readonly #producer = new Producer();
  #route: Route;
  #transition: { manner: Manner; since: number } | undefined;

  constructor(round: Round, feed: Feed) {
    this.#round = round;
    this.#feed = feed;
    this.#route = this.#declaredRoute();
  }

  /** How it is following the last edit, while it has not finished doing so. */
  get manner(): Manner | undefined {
    return this.#transition?.manner;
  }

  /** A producer that has paused stays so, since the earlier edit is not in force either. */
  follow(manner: Manner): void {
    if (this.manner === 'careful') return;
    this.#transition = manner === 'prompt' ? undefined : { manner, since: Date.now() };
  }

  /** Sends `count` records to each topic, unless the producer has paused. */
  send(count: number): Promise<void> {
    return this.#round.exclusively(async () => {
      if (this.#transitionIsOver()) this.#transition = undefined;
      if (this.manner === 'careful') return;
      if (!this.#transition) this.#route = this.#declaredRoute();
      for (const [index, topic] of this.#route.topics.entries()) {
        // Only the keys of the first topic move with it. Nothing could keep order between two topics that are both read.
        const isMain = index === 0;
        const keyOf = (id: number) => (isMain ? (this.#feed.key ?? `user-${id % KEYS}`) : `${topic}-${id % KEYS}`);
        await this.#sendTo(topic, count, keyOf, isMain);
      }
    });
  }

  /** Plays a forgotten producer, which still writes to a topic that the feed has left. */
  sendStrays(topic: string): Promise<void> {
    return this.#round.exclusively(() => this.#sendTo(topic, 3, () => `${topic}-stray`, false));
  }

  disconnect(): Promise<void> {
    return this.#producer.disconnect();
  }

  #declaredRoute(): Route {
    return { cluster: this.#round.model.cluster, topics: this.#feed.topics.map(({ name }) => name) };
  }

  #transitionIsOver(): boolean {
    if (this.#transition?.manner === 'late') return Date.now() - this.#transition.since > LATE_BY_MS;
    return this.#round.isInForce(this.#feed);
  }

  async #sendTo(topic: string, count: number, keyOf: (id: number) => string, inSequence: boolean): Promise<void> {
    const { cluster } = this.#route;
    const records = Array.from({ length: count }, () => this.#round.nextNumber()).map((id) => ({ id, key: keyOf(id) }));
    const incarnation = this.#round.journal.incarnationOf({ cluster: cluster.name, topic });
    this.#round.journal.sent.push(...(await this.#producer.send({ cluster, topic, incarnation, inSequence, records })));
  }
}

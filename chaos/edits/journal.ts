/** What was done in a round, written down for the checker and for the report of a failure. */
import { sameTopic } from './checker/history.ts';
import type { Acceptance, Cause, Reader, Replay, Sent, TopicRef } from './checker/history.ts';
import { eventTypesOf, groupOf, type EventType, type Model } from './model.ts';

/** What `kubectl ocg replay` or `skip` prints for a move that is done. A partition that was not moved has -1. */
export interface ReportedMove {
  endTime: string;
  passesOver: number;
  from: { topic: string; offsets: number[] }[];
  to: { topic: string; offsets: number[] }[];
}

export class Journal {
  readonly sent: Sent[] = [];
  readonly readers: Reader[] = [];
  readonly replays: Replay[] = [];
  readonly causes: Cause[] = [];
  readonly acceptances: Acceptance[] = [];
  readonly notes: { at: number; text: string }[] = [];
  #topicsRead: TopicRef[] = [];

  note(text: string): void {
    this.notes.push({ at: Date.now(), text });
  }

  incarnationOf(topic: TopicRef): number {
    return this.causes.filter((cause) => cause.kind === 'topicDeleted' && sameTopic(cause, topic)).length;
  }

  /** Gives an event type a new group, which is a request to start afresh. */
  startAfresh(eventType: EventType, group: string): void {
    const at = Date.now();
    eventType.groupId = group;
    eventType.formerGroup = undefined;
    this.replays.push({ at, group, sentSince: eventType.startFrom === 'Latest' ? at : 0 });
  }

  /** Notes the records that a move has asked for again, and those that it has passed over. */
  recordMove(model: Model, eventType: EventType, move: ReportedMove): void {
    const at = Date.parse(move.endTime);
    for (const { topic, offsets: from } of move.from) {
      const place = { cluster: model.cluster.name, topic };
      const offsets = move.to.find((it) => it.topic === topic)?.offsets ?? [];
      const to = from.map((offset, partition) => (offset < 0 ? offset : (offsets[partition] ?? offset)));
      const incarnation = this.incarnationOf(place);
      this.replays.push({ at, group: groupOf(model, eventType), from: { ...place, offsets: to }, before: from });
      // A skip may move past several offsets and report one record, because the others are transaction markers.
      const first = from.map((offset, partition) => Math.max(offset, (to[partition] ?? 0) - move.passesOver));
      this.causes.push({ ...place, at, kind: 'passedOver', reader: eventType.id, incarnation, from: first, to });
    }
  }

  /** Notes what the spec selects from now on. */
  recordSpec(model: Model): void {
    const at = Date.now();
    const topicsRead: TopicRef[] = [];
    for (const feed of model.feeds) {
      const topics = feed.topics.map(({ name }) => ({ cluster: model.cluster.name, topic: name }));
      topicsRead.push(...topics);
      for (const eventType of feed.eventTypes) this.#recordReader(eventType, topics, at);
    }
    for (const reader of this.readers) {
      if (!eventTypesOf(model).some(({ id }) => id === reader.id)) reader.removedAt ??= at;
    }
    const left = this.#topicsRead.filter((old) => !topicsRead.some((topic) => sameTopic(topic, old)));
    this.causes.push(...left.map((topic): Cause => ({ ...topic, at, kind: 'topicLeft' })));
    this.#topicsRead = topicsRead;
  }

  #recordReader({ id, startFrom, ordering }: EventType, topics: TopicRef[], at: number): void {
    const known = this.readers.find((it) => it.id === id);
    const reader = known ?? { id, addedAt: at, startFrom, topics: [], orderings: [] };
    if (!known) this.readers.push(reader);
    reader.topics.push(...topics.filter((topic) => !reader.topics.some((old) => sameTopic(old, topic))));
    if (reader.orderings.at(-1)?.ordering !== ordering) reader.orderings.push({ at, ordering });
  }
}

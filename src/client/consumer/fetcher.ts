/** Fetches for the partitions that have room, with one request at a time to each broker. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { BrokerNode } from '../../kafka/cluster.ts';
import { Code } from '../../kafka/codes.ts';
import { assertNoError, onTopic, rejection } from '../../kafka/errors.ts';
import { byTopic, Fetch, FetchById, fetchRequest, ListOffsets } from '../../kafka/protocol.ts';
import type { FetchedPartition } from '../../kafka/records/batches.ts';
import { noTopicId } from '../../model/broker-facts.ts';
import { isPassing, type Connection } from '../connection.ts';
import type { Partition } from './partition.ts';
import { isSameLeadership, validate } from './validation.ts';

const MOST_BYTES = 2 ** 20;
const RETRY_MS = 200;
/** Deleting a topic, making it again and filling it past a consumer's position takes longer than this. */
const TRUST_NAME_MS = 250;

export interface Feeding {
  partitionBytes: number;
  readCommitted: boolean;
  signal: AbortSignal;
  onProgress(): void;
  onFatal(error: unknown): void;
}

export class Fetcher {
  readonly #connection: Connection;
  readonly #feeding: Feeding;
  /** Longest unserved first: only the first in a request is sure to get a large batch. */
  readonly #partitions: Set<Partition>;
  readonly #fetching = new Set<Partition>();
  readonly #busy = new Set<BrokerNode>();
  readonly #lookingUp = new Set<string>();
  readonly #idCheckedAt = new Map<string, number>();
  #scheduled = false;

  constructor(connection: Connection, partitions: Partition[], feeding: Feeding) {
    [this.#connection, this.#feeding, this.#partitions] = [connection, feeding, new Set(partitions)];
  }

  /** To be called whenever a partition may have become hungry. */
  wake(): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    setImmediate(() => {
      this.#scheduled = false;
      if (!this.#feeding.signal.aborted) this.#dispatch();
    });
  }

  #dispatch(): void {
    const { topics } = this.#connection;
    const hungry = [...this.#partitions].filter((it) => it.isHungry && !this.#fetching.has(it));
    // A long wait for idle partitions would delay one that is about to have room.
    const maxWaitMs = hungry.length + this.#fetching.size < this.#partitions.size ? 50 : 500;
    for (const [node, partitions] of Map.groupBy(hungry, (it) => topics.knownLeader(it))) {
      if (!node) for (const { topic } of partitions) void this.#lookUp(topic);
      else if (!this.#busy.has(node)) void this.#serve(node, partitions, maxWaitMs);
    }
  }

  async #lookUp(topic: string): Promise<void> {
    if (this.#lookingUp.has(topic)) return;
    this.#lookingUp.add(topic);
    await this.#connection.topics.find(topic).catch((error: unknown) => this.#note(error));
    this.wake();
    await sleep(RETRY_MS);
    this.#lookingUp.delete(topic);
    this.wake();
  }

  async #serve(node: BrokerNode, partitions: Partition[], maxWaitMs: number): Promise<void> {
    this.#busy.add(node);
    for (const partition of partitions) this.#fetching.add(partition);
    try {
      await validate(this.#connection, node, partitions);
      const ready = partitions.filter((it) => it.isHungry && this.#isValid(it));
      await this.#findStarts(
        node,
        ready.filter(({ next }) => next.offset < 0),
      );
      const fetched = await this.#fetch(node, ready, maxWaitMs);
      const isServed = (it: Partition) => (fetched.has(it) ? this.#deliver(it, fetched.get(it)) : !it.isHungry);
      const troubled = this.#feeding.signal.aborted ? [] : partitions.filter((it) => !isServed(it));
      this.#feeding.onProgress();
      if (troubled.length > 0) await this.#backOff(troubled);
    } catch (error) {
      this.#note(error);
      await this.#backOff(partitions);
    }
    this.#busy.delete(node);
    for (const partition of partitions) this.#fetching.delete(partition);
    this.wake();
  }

  #isValid(partition: Partition): boolean {
    return isSameLeadership(partition.identity, this.#connection.topics.knownIdentity(partition));
  }

  /** The broker refuses a partition whose leader epoch or topic id is not the one that it was checked for. */
  async #fetch(
    node: BrokerNode,
    partitions: Partition[],
    maxWaitMs: number,
  ): Promise<Map<Partition, FetchedPartition | undefined>> {
    if (partitions.length === 0) return new Map();
    const { partitionBytes, readCommitted: committed } = this.#feeding;
    const places = partitions.map(({ topic, index, next, identity }) => ({
      topic,
      index,
      offset: next.offset,
      ...identity,
    }));
    const hasIds = places.every(({ topicId }) => topicId !== noTopicId);
    const byId = hasIds && (await node.writes.offers(FetchById));
    const request = fetchRequest(places, { maxBytes: MOST_BYTES, partitionBytes, maxWaitMs, committed });
    const answer = await node.writes.send(byId ? FetchById : Fetch, request);

    const parts = new Map(
      answer.topics.flatMap(({ name, id, partitions }) =>
        partitions.map((it) => [`${it.index} ${byId ? id : name}`, it]),
      ),
    );
    const fetched = new Map(
      partitions.map((it) => [it, parts.get(`${it.index} ${byId ? (it.identity?.topicId ?? '') : it.topic}`)]),
    );
    if (hasIds && !byId) await this.#dropOtherTopics(fetched);
    return fetched;
  }

  /** A broker that has topic ids, but fetches by name, is asked afterwards whether the name still means the same topic. */
  async #dropOtherTopics(fetched: Map<Partition, FetchedPartition | undefined>): Promise<void> {
    const now = performance.now();
    const isDue = (topic: string) => now - (this.#idCheckedAt.get(topic) ?? -Infinity) > TRUST_NAME_MS;
    const names = new Set([...fetched].flatMap(([{ topic }, it]) => (it?.records.length && isDue(topic) ? topic : [])));
    await Promise.all(Array.from(names, (topic) => this.#connection.topics.find(topic)));
    for (const topic of names) this.#idCheckedAt.set(topic, now);
    for (const partition of fetched.keys()) if (!this.#isValid(partition)) fetched.set(partition, undefined);
  }

  /** False if the partition must be tried again later. */
  #deliver(partition: Partition, fetched: FetchedPartition | undefined): boolean {
    const { topic, index } = partition;
    const next = partition.next.offset;
    if (fetched?.errorCode === Code.None) {
      partition.end = this.#feeding.readCommitted ? fetched.stable : fetched.end;
      partition.receive(fetched);
      if (partition.next.offset > next && this.#partitions.delete(partition)) this.#partitions.add(partition);
      return true;
    }
    if (fetched?.errorCode !== Code.OffsetOutOfRange)
      this.#note(rejection(fetched?.errorCode ?? Code.NotLeader, onTopic('read', topic, 'Read')));
    else if (partition.isIdle) {
      this.#connection.log.warn(
        `offset ${next} of ${topic}[${index}] is not in the log: reading from the earliest one that is`,
      );
      partition.restartAt({ offset: -1, epoch: -1 });
    }
    return false;
  }

  async #findStarts(node: BrokerNode, partitions: Partition[]): Promise<void> {
    if (partitions.length === 0) return;
    const topics = byTopic(partitions, ({ index }) => ({ index, leaderEpoch: -1, timestamp: -2 }));
    for (const { name, partitions: found } of (
      await node.writes.send(ListOffsets, { replicaId: -1, isolationLevel: 0, topics })
    ).topics) {
      assertNoError(found, onTopic('read', name, 'Read'));
      for (const { index, offset } of found)
        partitions.find((it) => it.topic === name && it.index === index)?.restartAt({ offset, epoch: -1 });
    }
  }

  async #backOff(partitions: Partition[]): Promise<void> {
    for (const { topic } of partitions) this.#connection.topics.leaders.forget(topic);
    await sleep(RETRY_MS);
  }

  #note(error: unknown): undefined {
    if (!isPassing(error)) this.#feeding.onFatal(error);
    return undefined;
  }
}

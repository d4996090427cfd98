/** A member of a classic consumer group. */
import { randomBytes } from 'node:crypto';
import * as protocol from '../../kafka/protocol.ts';
import type { BrokerNode } from '../../kafka/cluster.ts';
import { decode, encode } from '../../kafka/codec.ts';
import { Code } from '../../kafka/codes.ts';
import { Coordinators } from '../../kafka/coordinators.ts';
import { assertNoError, hasCode, onGroup } from '../../kafka/errors.ts';
import { topicsIn } from '../../kafka/subscription.ts';
import { BrokerError } from '../../model/broker-error.ts';
import type { TopicFacts } from '../../model/broker-facts.ts';
import { persist, type Connection } from '../connection.ts';
import { assign, ASSIGNOR_NAMES } from './assignor.ts';
import type { Settings } from './settings.ts';

const { byTopic, ConsumerAssignment, ConsumerSubscription, OwnAssignment, OwnSubscription } = protocol;

/** The group has moved on, and the member must join again. */
export const isDisplaced = (error: unknown) =>
  hasCode(error, Code.RebalanceInProgress, Code.IllegalGeneration, Code.UnknownMember);

export interface Position extends protocol.Place {
  offset: number;
  /** -1 if it is not known. */
  leaderEpoch: number;
  metadata: string;
}

export interface Identity {
  groupId: string;
  generation: number;
  memberId: string;
  instanceId: string | null;
}

export interface Seat {
  places: protocol.Place[];
  /** The ids and partition counts of the topics that it was assigned by. */
  layout: string;
  /** By `performance.now()`: the broker heard from the member no earlier than this. */
  heardAt: number;
}

export const offsetsOf = (positions: Position[]) =>
  byTopic(positions, ({ index, offset, metadata, leaderEpoch }) => ({ index, offset, metadata, leaderEpoch }));

type Found = Map<string, TopicFacts | undefined>;

const countsOf = (found: Found) => new Map(Array.from(found, ([name, topic]) => [name, topic?.partitions.length ?? 0]));
const layoutOf = (found: Found) =>
  Array.from(found, ([name, topic]) => [name, topic?.id, topic?.partitions.length]).join();

export class Membership {
  identity: Identity;
  readonly #connection: Connection;
  readonly #settings: Settings;
  readonly #coordinators: Coordinators;

  constructor(connection: Connection, settings: Settings) {
    [this.#connection, this.#settings] = [connection, settings];
    this.#coordinators = new Coordinators(connection.cluster);
    this.identity = { groupId: settings.groupId, generation: -1, memberId: '', instanceId: settings.instanceId };
  }

  async join(signal: AbortSignal): Promise<Seat> {
    // A static member that restarts is handed its old partitions without a rebalance, so it asks once more, for any new ones.
    let mayBeStale = this.identity.instanceId !== null;
    for (;;) {
      try {
        const { seat, whole } = await persist(() => this.#join(), { signal });
        if (whole || !mayBeStale) return seat;
        mayBeStale = false;
      } catch (error) {
        if (hasCode(error, Code.UnknownMember)) this.identity.memberId = '';
        if (!isDisplaced(error) && !hasCode(error, Code.MemberIdRequired)) throw error;
      }
    }
  }

  async layout(): Promise<string> {
    return layoutOf(await this.#find(this.#settings.topics));
  }

  heartbeat(): Promise<void> {
    return this.ask('stay in', async ({ reads }) => [await reads.send(protocol.Heartbeat, this.identity)]);
  }

  commit(positions: Position[]): Promise<void> {
    const request = { ...this.identity, retentionMs: -1, topics: offsetsOf(positions) };
    return this.ask('commit for', async ({ writes }) =>
      (await writes.send(protocol.MemberCommit, request)).topics.flatMap((it) => it.partitions),
    );
  }

  /** It waits for a transaction that holds offsets of these partitions. One that has none starts at -1. */
  async committed(places: protocol.Place[]): Promise<Position[]> {
    const request = {
      groups: [{ id: this.identity.groupId, topics: byTopic(places, ({ index }) => index) }],
      requireStable: true,
    };
    let positions: Position[] = [];
    await this.ask('read the offsets of', async ({ reads }) => {
      const { groups } = await reads.send(protocol.OffsetFetch, request);
      const found = groups.flatMap(({ topics }) =>
        topics.flatMap(({ name, partitions }) => partitions.map((it) => ({ topic: name, ...it }))),
      );
      positions = found;
      return [...groups, ...found];
    });
    if (positions.length !== places.length)
      throw new BrokerError('Unavailable', 'Kafka left partitions out of its answer');
    return positions;
  }

  leave(): Promise<void> {
    const { groupId, memberId: id, instanceId } = this.identity;
    return this.ask('leave', async ({ reads }) => [
      await reads.send(protocol.LeaveGroup, { groupId, members: [{ id, instanceId }] }),
    ]);
  }

  /** Sends a request to the group's coordinator, and rejects at the first error among its results. */
  ask(verb: string, send: (node: BrokerNode) => Promise<{ errorCode: number }[]>): Promise<void> {
    const { groupId } = this.identity;
    return this.#coordinators.with(groupId, async (node) =>
      assertNoError(await send(node), onGroup(verb, groupId, 'Read')),
    );
  }

  async #find(names: string[]): Promise<Found> {
    const find = async (name: string) => [name, await this.#connection.topics.find(name)] as const;
    return new Map(await Promise.all([...new Set(names)].map(find)));
  }

  async #join(): Promise<{ seat: Seat; whole: boolean }> {
    const { topics, sessionTimeoutMs, rebalanceTimeoutMs } = this.#settings;
    const found = await this.#find(topics);
    const counts = countsOf(found);
    for (const [topic, count] of counts)
      if (count === 0) this.#connection.log.warn(`topic "${topic}" does not exist: waiting for it`);
    // The broker rebalances for a member that it knows only if the subscription differs.
    const subscription = encode(OwnSubscription, { version: 0, topics, userData: randomBytes(4) }, false);
    const terms = {
      sessionTimeoutMs,
      rebalanceTimeoutMs,
      protocolType: 'consumer',
      protocols: ASSIGNOR_NAMES.map((name) => ({ name, subscription })),
    };

    const seat: Seat = { places: [], layout: layoutOf(found), heardAt: 0 };
    await this.ask('join', async ({ writes }) => {
      const joined = await writes.send(protocol.JoinGroup, { ...this.identity, ...terms });
      this.identity = {
        ...this.identity,
        generation: joined.generation,
        memberId: joined.memberId || this.identity.memberId,
      };
      if (joined.errorCode !== Code.None) return [joined];

      const assignments = joined.leader === joined.memberId ? await this.#assign(joined.members) : [];
      seat.heardAt = performance.now();
      const synced = await writes.send(protocol.SyncGroup, { ...this.identity, assignments });
      const held = synced.assignment.length > 0 ? decode(ConsumerAssignment, synced.assignment, false).topics : [];
      seat.places = held.flatMap(({ topic, partitions }) =>
        topics.includes(topic) ? partitions.map((index) => ({ topic, index })) : [],
      );
      return [synced];
    });
    return { seat, whole: seat.places.length >= [...counts.values()].reduce((sum, count) => sum + count) };
  }

  async #assign(joined: { id: string; subscription: Buffer }[]) {
    const members = joined.map(({ id, subscription }) => ({
      id,
      topics: topicsIn(ConsumerSubscription, subscription),
    }));
    const shares = assign(members, countsOf(await this.#find(members.flatMap(({ topics }) => topics))));
    return Array.from(shares, ([id, places]) => {
      const topics = byTopic(places, ({ index }) => index).map(({ name, partitions }) => ({ topic: name, partitions }));
      return { id, assignment: encode(OwnAssignment, { version: 0, topics, userData: Buffer.alloc(0) }, false) };
    });
  }
}

/** A person who reads the conditions and, after a few seconds, applies the cure that they give. */
import { partitionCount } from './cluster.ts';
import { eventTypesOf, groupOf, topicsOf } from './model.ts';
import type { Random } from './random.ts';
import { complaintsOf, type Condition } from './resource.ts';
import type { Round } from './round.ts';

/** A report must last this long to be acted on, so one that goes away by itself excuses nothing. */
const REACTION_MS = 3000;

const ACCEPT_COMMAND = /accept-data-loss=["']?([\w.:/+=@-]*[\w=-])/;

/** The reasons whose message always carries an id. */
const ACCEPTED_BY_ID = [
  'Draining',
  'HandOverBlocked',
  'StrayRecords',
  'KeysOverlapped',
  'RecordsAtRisk',
  'RecordsLost',
  'DataLost',
  'OffsetsMoved',
  'OffsetOutOfRange',
  'OffsetsLost',
  'CrossesGrowth',
  'GrowthLapsed',
];

/** The reasons whose message may give another cure in place of an id. */
const SOMETIMES_BY_ID = ['GrowthRefused', 'PartitionsAdded', 'GlobalKeyCompacted'];

/**
 * A condition joins several messages, but gives only the reason of the first. So only that one is accepted, and the
 * others get their turn afterwards.
 */
export function firstOffer({ reason, message }: Condition): { id: string; message: string } | undefined {
  const parts = message.split('; ');
  const index = parts.findIndex((part) => ACCEPT_COMMAND.test(part));
  const id = ACCEPT_COMMAND.exec(message)?.[1];
  const isOwn = ACCEPTED_BY_ID.includes(reason) || (SOMETIMES_BY_ID.includes(reason) && index === 0);
  return id !== undefined && isOwn ? { id, message: parts.slice(0, index + 1).join('; ') } : undefined;
}

export class Person {
  readonly #round: Round;
  readonly #random: Random;
  /** When each reason that is still shown was first seen, or last acted on. */
  #since = new Map<string, number>();

  constructor(round: Round, random: Random) {
    this.#round = round;
    this.#random = random;
  }

  async look(): Promise<void> {
    const { status } = this.#round.resource;
    if (!status) return;
    this.#forgetFormerGroups();
    const now = Date.now();
    const complaints = complaintsOf(status);
    this.#since = new Map(complaints.map(({ reason }) => [reason, this.#since.get(reason) ?? now]));
    for (const complaint of complaints) {
      if (now - (this.#since.get(complaint.reason) ?? now) < REACTION_MS) continue;
      this.#since.set(complaint.reason, now);
      await this.#cure(complaint);
    }
  }

  /** An edit that left `groupId` open may need no answer, as when it undoes one that was not in force yet. */
  #forgetFormerGroups(): void {
    const settled = this.#round.model.feeds.filter((feed) => this.#round.isInForce(feed));
    for (const eventType of settled.flatMap(({ eventTypes }) => eventTypes)) eventType.formerGroup = undefined;
  }

  async #cure(complaint: Condition): Promise<void> {
    const accepted = await this.#accept(complaint);
    switch (complaint.reason) {
      case 'GroupIdRequired':
        return this.#chooseGroups(complaint);
      case 'GrowthRefused':
        return accepted ? undefined : this.#matchPartitions(complaint);
      case 'PartitionsAdded':
      case 'TooManyPartitions':
        return this.#matchPartitions(complaint);
    }
  }

  async #accept(complaint: Condition): Promise<boolean> {
    const { journal, model, toAbandon } = this.#round;
    const { reason } = complaint;
    const offer = firstOffer(complaint);
    if (!offer || journal.acceptances.some(({ id }) => id === offer.id)) return false;
    // A drain is normally waited for, and one that a pause blocks goes on when the pause ends.
    if (reason === 'Draining' && ![...toAbandon].some((topic) => offer.message.includes(topic))) return false;
    if (reason === 'HandOverBlocked' && eventTypesOf(model).some(({ paused }) => paused)) return false;
    await this.#round.edit(() => {
      journal.acceptances.push({ ...offer, reason, at: Date.now() });
      return `cure: accept ${reason} ${offer.id}`;
    });
    return true;
  }

  async #chooseGroups({ message }: Condition): Promise<void> {
    const { journal, model } = this.#round;
    for (const eventType of eventTypesOf(model)) {
      if (eventType.groupId !== undefined || !message.includes(eventType.name)) continue;
      await this.#round.edit(() => {
        if (eventType.formerGroup !== undefined && this.#random.chance(0.3)) {
          journal.startAfresh(eventType, `${model.namespace}.${eventType.id}.${this.#round.nextNumber()}`);
        }
        eventType.groupId ??= eventType.formerGroup ?? groupOf(model, eventType);
        eventType.formerGroup = undefined;
        return `cure: ${eventType.name} gets groupId ${eventType.groupId}`;
      });
    }
  }

  async #matchPartitions({ reason, message }: Condition): Promise<void> {
    const { journal, model } = this.#round;
    // The other messages of the condition may name topics that are growing as they should.
    const topic = message
      .split('; ')
      .flatMap((part) => topicsOf(model).filter(({ name }) => part.includes(name)))
      .at(0);
    if (!topic) return;
    const actual = await partitionCount(model.cluster, topic.name);
    if (actual === topic.partitions) return;
    await this.#round.edit(() => {
      topic.partitions = actual;
      if (reason === 'PartitionsAdded') journal.acceptances.push({ at: Date.now(), reason, message: topic.name });
      return `cure: ${topic.name} declares the ${actual} partitions that it has`;
    });
  }
}

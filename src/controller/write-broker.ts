/** Carries out the actions on the broker. */
import type { NewTopic } from '../api/facts.ts';
import { addressOf, type Resource } from '../api/resource.ts';
import { BrokerError, type Broker } from '../brokers/broker.ts';
import type { BrokerAction } from '../plan/action.ts';
import { changeId, TRUCE_MS } from '../plan/topics/contest.ts';
import type { Writable } from './memories.ts';

/** Hosted clusters forbid some of the profile's keys. Once the topic exists, any that still differs is reported. */
export async function createTopic(
  create: (topic: NewTopic) => Promise<unknown>,
  { topic, declared }: BrokerAction & { do: 'CreateTopic' },
): Promise<void> {
  await create(topic).catch((error: unknown) => {
    if (!(error instanceof BrokerError) || error.kind !== 'Refused') throw error;
    return create({ ...topic, config: declared });
  });
}

/** Writes that follow at once are of one change that was slow to show. */
function countWrite({ configured }: Writable, id: string): void {
  const now = Date.now();
  for (const [other, { at }] of configured) if (now - at > 2 * TRUCE_MS) configured.delete(other);
  const { count = 0, at = 0 } = configured.get(id) ?? {};
  configured.set(id, { count: count + Number(now - at > 3000), at: now });
}

export async function writeBroker(
  broker: Broker,
  memory: Writable,
  { metadata, spec }: Resource,
  action: BrokerAction,
): Promise<void> {
  switch (action.do) {
    case 'CreateTopic':
      return createTopic(async (topic) => {
        if (await broker.createTopic(topic)) memory.created.set(topic.name, addressOf(spec));
      }, action);
    case 'Configure':
      await broker.configure(action.topic, action.changes);
      countWrite(memory, changeId(metadata.generation, action));
      return;
    case 'Grow':
      return broker.grow(action.topic, action.partitions);
    case 'Hold':
      return broker.holds?.[action.step](action.growth);
    case 'SaveHistory':
      return broker.saveHistory?.(action.topic, action.history).catch((error: unknown) => {
        if (!action.optional || !(error instanceof BrokerError)) throw error;
      });
    case 'Reassign':
      return broker.reassign?.(action.topic, action.assignments);
    case 'Throttle':
      return broker.throttle?.(action.broker, action.bytesPerSecond);
    case 'Commit':
      return action.besideMembers
        ? broker.commitBesideMembers?.(action.groupId, action.offsets)
        : broker.commit(action.groupId, action.offsets);
    case 'Evict':
      return broker.evict?.(action.groupId, action.member);
    case 'KeepOffsets': {
      const renewAfterMs = (await broker.keepOffsets?.(action.groupId, action.topics)) ?? Infinity;
      memory.kept.set(action.groupId, { mark: action.mark, renewAt: Date.now() + renewAfterMs });
    }
  }
}

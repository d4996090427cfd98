/** Changes of what an event type reads. */
import { setTimeout as sleep } from 'node:timers/promises';
import { groupOf, topicsOf, type Feed, type Topic } from '../model.ts';
import type { Round } from '../round.ts';
import { editUnderBacklog, here, managedEventTypes, type Change } from './change.ts';
import { removeOwnWorkloads } from './event-types.ts';

/** Long enough for the old pods to have ended. */
const STRAYS_AFTER_MS = 3000;

/**
 * Producers make one move at a time: they do not fill a topic and leave it before any consumer was told to read it.
 * While they are paused, the spec may move on as often as it likes.
 */
async function untilMovable(round: Round, feed: Feed): Promise<void> {
  if (round.trafficOf(feed).manner !== 'careful') await round.untilInForce(feed);
}

function newTopic(round: Round, feed: Feed): Topic {
  return { ...feed.topics[0], name: `${round.model.namespace}.${feed.name}${round.nextNumber()}.log`, config: {} };
}

const topic: Change = async (round, feed, random) => {
  const story = random.pick(['prompt', 'prompt', 'late', 'careful', 'strays', 'abandon']);
  const keepListed = random.chance(0.5);
  await untilMovable(round, feed);
  const [old] = feed.topics;
  const wasRead = round.isInForce(feed);
  await editUnderBacklog(round, feed, async () => {
    await removeOwnWorkloads(round, feed);
    feed.topics[0] = newTopic(round, feed);
    if (keepListed) round.model.retired.push(old);
    if (story === 'abandon') round.toAbandon.add(old.name);
    round.trafficOf(feed).follow(story === 'late' || story === 'careful' ? story : 'prompt');
    return `${feed.name} moves from ${old.name} to ${feed.topics[0].name} (${story})`;
  });
  if (story !== 'strays' || !wasRead) return;
  await round.untilInForce(feed);
  await sleep(STRAYS_AFTER_MS);
  round.journal.note(`stray records go to ${old.name}`);
  await round.trafficOf(feed).sendStrays(old.name);
};

const ordering: Change = (round, feed, random) =>
  editUnderBacklog(round, feed, () => {
    const [eventType] = feed.eventTypes;
    const possible = feed.topics.length > 1 ? (['PerKey', 'None'] as const) : (['Global', 'PerKey', 'None'] as const);
    eventType.ordering = random.pick(possible.filter((it) => it !== eventType.ordering));
    feed.key = eventType.ordering === 'Global' ? `key-${random.between(1, 9999)}` : undefined;
    return `${eventType.name} becomes ${eventType.ordering}, with key ${feed.key ?? 'none'}`;
  });

const isGlobal = ({ eventTypes }: Feed) => eventTypes[0].ordering === 'Global';

const topics: Change = async (round, chosen, random) => {
  const feed = round.model.feeds.find((it) => !isGlobal(it)) ?? chosen;
  if (isGlobal(feed)) await ordering(round, feed, random);
  const setTopics = (mutate: () => unknown) =>
    editUnderBacklog(round, feed, async () => {
      await removeOwnWorkloads(round, feed);
      mutate();
      return `${feed.name} is read from ${feed.topics.map(({ name }) => name).join(' and ')}`;
    });
  if (feed.topics.length === 1) {
    await untilMovable(round, feed);
    await setTopics(() => feed.topics.push(newTopic(round, feed)));
    if (random.chance(0.4)) return;
  }
  await untilMovable(round, feed);
  await setTopics(() => feed.topics.pop());
};

const cluster: Change = async (round, _feed, random) => {
  const { model, environment } = round;
  const manner = random.pick(['prompt', 'late', 'careful']);
  for (const feed of model.feeds) await untilMovable(round, feed);
  await round.buildBacklog(...model.feeds);
  await round.edit(async () => {
    model.cluster = random.pick(environment.clusters.filter((other) => other !== model.cluster));
    model.bootstrapServers = model.cluster.bootstrap;
    for (const it of topicsOf(model)) it.replicationFactor = Math.min(it.replicationFactor, model.cluster.brokers);
    // On the way back the topics are new ones, or a later reader would find older records after newer ones.
    const isReturn = round.journal.causes.some((cause) => cause.cluster === model.cluster.name);
    if (isReturn) model.retired = [];
    for (const feed of model.feeds) {
      await removeOwnWorkloads(round, feed);
      if (isReturn) feed.topics = [newTopic(round, feed)];
      round.trafficOf(feed).follow(manner);
    }
    return `move to the ${model.cluster.name} cluster (${manner})`;
  });
};

const key: Change = async (round, chosen, random) => {
  const feed = round.model.feeds.find(isGlobal) ?? chosen;
  const manner = random.pick(['prompt', 'careful']);
  const to = `key-${random.between(1, 9999)}`;
  await untilMovable(round, feed);
  await editUnderBacklog(round, feed, async () => {
    if (feed.topics.length > 1) await removeOwnWorkloads(round, feed);
    feed.topics.splice(1);
    feed.eventTypes[0].ordering = 'Global';
    feed.key = to;
    round.trafficOf(feed).follow(manner);
    if (round.trafficOf(feed).manner !== 'careful') {
      round.journal.causes.push({ ...here(round, feed), kind: 'keyChanged', to });
    }
    return `${feed.eventTypes[0].name} is Global with key ${to} (${manner})`;
  });
};

const groupId: Change = (round, feed, random) =>
  editUnderBacklog(round, feed, () => {
    const eventType = random.pick(managedEventTypes(feed));
    const group = groupOf(round.model, eventType);
    if (random.chance(0.3) && eventType.groupId !== undefined) {
      eventType.groupId = undefined;
      eventType.formerGroup = group;
      return `${eventType.name} loses its groupId ${group}`;
    }
    round.journal.startAfresh(eventType, `${round.model.namespace}.${eventType.id}.${round.nextNumber()}`);
    return `${eventType.name} starts afresh from ${eventType.startFrom}, as ${groupOf(round.model, eventType)}`;
  });

const name: Change = (round, feed, random) =>
  editUnderBacklog(round, feed, () => {
    const eventType = random.pick(managedEventTypes(feed));
    if (eventType.groupId === undefined) eventType.formerGroup ??= groupOf(round.model, eventType);
    eventType.name = `${eventType.id}-v${round.nextNumber()}`;
    return `rename ${eventType.id} to ${eventType.name}, with groupId ${eventType.groupId ?? 'left open'}`;
  });

export const handOverChanges = { topic, topics, cluster, key, ordering, groupId, name };

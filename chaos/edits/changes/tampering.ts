/** What someone does to topics and offsets behind the operator's back. */
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '../../../sandbox/wait.ts';
import {
  committedOffsets,
  deleteBefore,
  hasMembers,
  logBounds,
  partitionCount,
  setOffsets,
  withAdmin,
} from '../cluster.ts';
import { groupOf, type EventType, type Feed } from '../model.ts';
import type { Round } from '../round.ts';
import { growableFeed, here, type Change } from './change.ts';

/** The operator tells a moved offset from a last commit only once the group has been stopped for about 3 s. */
const STOPPED_FOR_MS = 5000;

/** Pauses an event type, lets records pile up, runs `tamper` on its empty group, and resumes it. */
export async function whileStopped(
  round: Round,
  feed: Feed,
  eventType: EventType,
  tamper: (group: string) => Promise<void>,
) {
  const setPaused = (paused: boolean) =>
    round.edit(() => {
      eventType.paused = paused;
      return `${paused ? 'pause' : 'resume'} ${eventType.name}`;
    });
  await round.finishFollowUps();
  await round.untilInForce(feed);
  const group = groupOf(round.model, eventType);
  await setPaused(true);
  let activeAt = Date.now();
  const hasStopped = async () => {
    if (await hasMembers(round.model.cluster, group)) activeAt = Date.now();
    return Date.now() - activeAt >= STOPPED_FOR_MS;
  };
  await round.until(`the pods of ${eventType.name} to stop`, hasStopped, 1000);
  await round.buildBacklog(feed);
  await tamper(group);
  await sleep(1000);
  await setPaused(false);
}

const addPartitions: Change = async (round, chosen, random) => {
  const feed = growableFeed(round, chosen);
  await round.untilInForce(feed);
  await round.buildBacklog(feed);
  const { cluster } = round.model;
  const { topic } = here(round, feed);
  await eventually(async () => {
    const from = await partitionCount(cluster, topic);
    const to = from + random.between(1, 2);
    const place = here(round, feed);
    await withAdmin(cluster, (admin) => admin.createPartitions({ topicPartitions: [{ topic, count: to }] }));
    round.journal.causes.push({ ...place, kind: 'partitionsAdded', from, to });
    round.journal.note(`tamper: ${topic} gets ${to} partitions in place of ${from}`);
  });
};

const deleteTopic: Change = async (round, feed) => {
  await round.untilInForce(feed);
  await partitionCount(round.model.cluster, feed.topics[0].name);
  await round.buildBacklog(feed);
  await round.exclusively(async () => {
    const place = here(round, feed);
    round.journal.note(`tamper: delete ${place.topic}`);
    round.journal.causes.push({ ...place, kind: 'topicDeleted', incarnation: round.journal.incarnationOf(place) });
    await withAdmin(round.model.cluster, (admin) => admin.deleteTopics({ topics: [place.topic] }));
    await round.trafficOf(feed).disconnect();
    // Brokers learn of a deletion a little after the controller, and must not acknowledge a record for the old topic.
    await sleep(1000);
  });
};

const deleteRecords: Change = async (round, feed, random) => {
  const truncate = async () => {
    const { cluster } = round.model;
    const bounds = await logBounds(cluster, feed.topics[0].name);
    const logStartOffsets = bounds.map(({ start, end }) => Math.max(start, end - 5));
    const place = here(round, feed);
    const incarnation = round.journal.incarnationOf(place);
    round.journal.causes.push({ ...place, kind: 'truncated', incarnation, logStartOffsets });
    round.journal.note(`tamper: delete the records of ${place.topic} before ${logStartOffsets.join()}`);
    await deleteBefore(cluster, place.topic, logStartOffsets);
  };
  // A running consumer has mostly fetched the records already, so the group is more often stopped first.
  if (random.chance(0.7)) return whileStopped(round, feed, random.pick(feed.eventTypes), truncate);
  await round.untilInForce(feed);
  await round.buildBacklog(feed);
  await truncate();
};

const moveOffsets: Change = (round, feed, random) => {
  const eventType = random.pick(feed.eventTypes);
  const direction = random.pick(['forward', 'forward', 'back', 'past the end']);
  return whileStopped(round, feed, eventType, async (group) => {
    const { cluster } = round.model;
    const { topic } = here(round, feed);
    const from = await committedOffsets(cluster, group, topic);
    const to = (await logBounds(cluster, topic)).map(({ start, end }, partition) => {
      const back = Math.max(start, (from[partition] ?? 0) - 20);
      return { forward: end, back, 'past the end': end + 50 }[direction];
    });
    const place = here(round, feed);
    await setOffsets(round.environment.python, cluster, group, topic, to);
    round.journal.note(`tamper: move ${group} ${direction} on ${topic}, from ${from.join()} to ${to.join()}`);
    const incarnation = round.journal.incarnationOf(place);
    round.journal.causes.push({ ...place, kind: 'offsetsMoved', reader: eventType.id, incarnation, from, to });
    // A consumer whose offset is out of range starts again from the beginning.
    const offsets = direction === 'back' ? to : [];
    if (direction !== 'forward') round.journal.replays.push({ at: place.at, group, from: { ...place, offsets } });
  });
};

const deleteOffsets: Change = (round, feed, random) =>
  whileStopped(round, feed, random.pick(feed.eventTypes), async (group) => {
    round.journal.note(`tamper: delete the offsets of ${group}`);
    round.journal.replays.push({ at: Date.now(), group });
    await withAdmin(round.model.cluster, async (admin) => {
      // Kafka drops an empty group by itself once the only topic of its offsets has been deleted.
      const { groups } = await admin.listGroups();
      if (groups.some(({ groupId }) => groupId === group)) await admin.deleteGroups([group]);
    });
  });

export const tamperingChanges = { addPartitions, deleteTopic, deleteRecords, moveOffsets, deleteOffsets };

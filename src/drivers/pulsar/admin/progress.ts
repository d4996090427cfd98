/**
 * Measures how far a subscription has read in each partition. The result is in messages, although Pulsar counts a
 * backlog in entries, each of which may be a batch.
 */
import QuickLRU from 'quick-lru';
import { z } from 'zod';
import type { GroupProgress, PartitionPosition } from '../../../model/position.ts';
import { CounterHistory } from './counter-history.ts';
import type { AdminApi } from './http.ts';
import { perPartition, statsOf, subscriptionPath, type PartitionStats } from './topics.ts';

const internalStats = z.object({ entriesAddedCounter: z.number().nonnegative() });
const backlogAnalysis = z.object({ entries: z.number().nonnegative(), messages: z.number().nonnegative() });

const MAX_TRACKED_PARTITIONS = 50_000;

interface TrackedPartition {
  history: CounterHistory;
  /**
   * For each subscription, how many entries of its backlog arrived before the history began, and how many messages they
   * have on average.
   */
  unseen: Map<string, { entries: number; size: Promise<number> }>;
}

/**
 * Estimates the messages in each entry that arrived before the history began. The broker reads up to 10,000 entries of
 * the backlog to answer this. So it is asked again only if there are more such entries than before, as after a seek, or
 * after a reset of the counters that went unnoticed. If the request fails, the partition's overall average is used.
 */
function messagesPerUnseenEntry(
  api: AdminApi,
  partition: string,
  groupId: string,
  { history, unseen }: TrackedPartition,
  backlog: number,
) {
  const seen = history.total;
  const known = unseen.get(groupId);
  if (backlog <= seen.entries) return 1;
  if (known && backlog - seen.entries <= known.entries) return known.size;
  const path = `${subscriptionPath(partition, groupId)}/analyzeBacklog`;
  const size = api
    .json({ method: 'POST', reads: true, path, action: 'count a backlog' }, backlogAnalysis)
    .then((analysed) => {
      // An analysis that stopped early is taken to have covered only the older entries.
      if (analysed.entries < backlog) return analysed;
      return { messages: analysed.messages - seen.messages, entries: analysed.entries - seen.entries };
    })
    .catch(() => history.counters)
    .then(({ entries, messages }) => Math.max(1, messages / Math.max(1, entries)));
  unseen.set(groupId, { entries: backlog - seen.entries, size });
  return size;
}

export function progressReader(api: AdminApi) {
  const tracked = new QuickLRU<string, TrackedPartition>({ maxSize: MAX_TRACKED_PARTITIONS });
  const sampling = new Map<string, Promise<PartitionStats[]>>();

  /** Reads the topic's stats, and adds its counters to the history if any message has arrived. */
  async function sample(topic: string, mayRetry = true): Promise<PartitionStats[]> {
    const partitions = await statsOf(api, topic, true);
    const isUnchanged = ({ name, msgInCounter }: PartitionStats) =>
      tracked.get(name)?.history.counters.messages === msgInCounter;
    if (partitions.every(isUnchanged)) return partitions;
    const counts = await perPartition(api, topic, 'internalStats', internalStats, { entriesAddedCounter: 0 });
    // If the broker reloaded the topic between the two reads, the first has counters from before the reset.
    const restarted = partitions.some(
      ({ name }, index) =>
        (counts[index]?.entriesAddedCounter ?? 0) < (tracked.get(name)?.history.counters.entries ?? 0),
    );
    if (restarted && mayRetry) return sample(topic, false);
    partitions.forEach(({ name, msgInCounter: messages }, index) => {
      const counters = { messages, entries: counts[index]?.entriesAddedCounter ?? 0 };
      if (tracked.has(name)) tracked.get(name)?.history.add(counters);
      else tracked.set(name, { history: new CounterHistory(counters), unseen: new Map() });
    });
    return partitions;
  }

  /**
   * Concurrent calls for a topic share one sample, because counters that arrived out of order would look like a reset.
   */
  function sharedSample(topic: string): Promise<PartitionStats[]> {
    const running = sampling.get(topic) ?? sample(topic).finally(() => sampling.delete(topic));
    sampling.set(topic, running);
    return running;
  }

  async function positionOf(
    { name, subscriptions, storageSize }: PartitionStats,
    groupId: string,
  ): Promise<PartitionPosition | undefined> {
    const partition = tracked.get(name);
    const subscription = subscriptions.get(groupId);
    if (!partition) return undefined;
    const end = partition.history.total.messages;
    // A missing subscription is created again only when a pod is needed, so any stored data must count as a backlog.
    if (!subscription) return { read: end - Math.min(1, storageSize), end };

    // Without a consumer, the broker does not notice that a delayed message has fallen due.
    const delayed = subscription.consumers.length > 0 ? subscription.msgDelayed : 0;
    const backlog = Math.max(0, subscription.msgBacklog - delayed);
    const perUnseenEntry = await messagesPerUnseenEntry(api, name, groupId, partition, backlog);
    const unread = partition.history.messagesIn(backlog, perUnseenEntry);
    const { earliestMsgPublishTimeInBacklog: oldest, msgDelayed } = subscription;
    return {
      read: end - unread,
      end,
      awaitsMore: msgDelayed > 0,
      since: backlog > 0 && oldest > 0 && msgDelayed === 0 ? oldest : undefined,
    };
  }

  return async (groupId: string, names: string[]): Promise<GroupProgress> => {
    const ofTopic = async (name: string) => ({
      name,
      positions: await Promise.all((await sharedSample(name)).map((it) => positionOf(it, groupId))),
    });
    const topics = await Promise.all(names.map(ofTopic));
    return {
      topics,
      written: topics.flatMap(({ positions }) => positions).reduce((sum, it) => sum + (it?.end ?? 0), 0),
    };
  };
}

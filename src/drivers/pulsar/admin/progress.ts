/** A subscription's positions, in messages. */
import QuickLRU from 'quick-lru';
import { z } from 'zod';
import type { GroupProgress, PartitionPosition } from '../../../model/position.ts';
import type { AdminApi } from './http.ts';
import { Tally } from './tally.ts';
import { perPartition, statsOf, subscriptionPath, type Stats } from './topics.ts';

const internal = z.object({ entriesAddedCounter: z.number().nonnegative() });
const analysis = z.object({ entries: z.number().nonnegative(), messages: z.number().nonnegative() });

interface Followed {
  tally: Tally;
  /** By subscription: how many of the waiting entries the tally did not see arrive, and their average size. */
  unseen: Map<string, { entries: number; size: Promise<number> }>;
}

/**
 * The broker reads the backlog for this, up to 10,000 entries. So it is asked again only when there are more unseen entries than
 * ever, as after a seek, or a reset of the counters that looked like none. Failing that, the topic's average will do.
 */
function unseenSize(api: AdminApi, partition: string, groupId: string, { tally, unseen }: Followed, backlog: number) {
  const [seen, known] = [tally.total, unseen.get(groupId)];
  if (backlog <= seen.entries) return 1;
  if (known && backlog - seen.entries <= known.entries) return known.size;
  const path = `${subscriptionPath(partition, groupId)}/analyzeBacklog`;
  const size = api
    .json({ method: 'POST', reads: true, path, action: 'count a backlog' }, analysis)
    .then((all) =>
      all.entries < backlog ? all : { messages: all.messages - seen.messages, entries: all.entries - seen.entries },
    )
    .catch(() => tally.counters)
    .then(({ entries, messages }) => Math.max(1, messages / Math.max(1, entries)));
  unseen.set(groupId, { entries: backlog - seen.entries, size });
  return size;
}

export function progressReader(api: AdminApi) {
  const followed = new QuickLRU<string, Followed>({ maxSize: 50_000 });
  const sampling = new Map<string, Promise<Stats[]>>();

  async function sample(topic: string, again = true): Promise<Stats[]> {
    const partitions = await statsOf(api, topic, true);
    if (partitions.every(({ name, msgInCounter }) => followed.get(name)?.tally.counters.messages === msgInCounter))
      return partitions;
    const counts = await perPartition(api, topic, 'internalStats', internal, { entriesAddedCounter: 0 });
    // If the topic was loaded anew between the two reads, the first is from before that.
    const restarted = partitions.some(
      ({ name }, at) => (counts[at]?.entriesAddedCounter ?? 0) < (followed.get(name)?.tally.counters.entries ?? 0),
    );
    if (restarted && again) return sample(topic, false);
    partitions.forEach(({ name, msgInCounter: messages }, index) => {
      const counters = { messages, entries: counts[index]?.entriesAddedCounter ?? 0 };
      if (followed.has(name)) followed.get(name)?.tally.add(counters);
      else followed.set(name, { tally: new Tally(counters), unseen: new Map() });
    });
    return partitions;
  }

  /** One at a time for a topic, since counters that arrived out of turn would look like a restart. */
  function sampleInTurn(topic: string): Promise<Stats[]> {
    const running = sampling.get(topic) ?? sample(topic).finally(() => sampling.delete(topic));
    sampling.set(topic, running);
    return running;
  }

  async function positionOf(
    { name, subscriptions, storageSize }: Stats,
    groupId: string,
  ): Promise<PartitionPosition | undefined> {
    const [it, subscription] = [followed.get(name), subscriptions.get(groupId)];
    if (!it) return undefined;
    const end = it.tally.total.messages;
    // A subscription that is missing is made again when a pod is due, so anything that is stored must make one due.
    if (!subscription) return { read: end - Math.min(1, storageSize), end };

    // Without a consumer, the broker does not notice that a delayed message has fallen due.
    const backlog = Math.max(
      0,
      subscription.msgBacklog - (subscription.consumers.length > 0 ? subscription.msgDelayed : 0),
    );
    const waiting = it.tally.messagesIn(backlog, await unseenSize(api, name, groupId, it, backlog));
    const { earliestMsgPublishTimeInBacklog: oldest, msgDelayed } = subscription;
    return {
      read: end - waiting,
      end,
      awaitsMore: msgDelayed > 0,
      since: backlog > 0 && oldest > 0 && msgDelayed === 0 ? oldest : undefined,
    };
  }

  return async (groupId: string, names: string[]): Promise<GroupProgress> => {
    const ofTopic = async (name: string) => ({
      name,
      positions: await Promise.all((await sampleInTurn(name)).map((it) => positionOf(it, groupId))),
    });
    const topics = await Promise.all(names.map(ofTopic));
    return {
      topics,
      written: topics.flatMap(({ positions }) => positions).reduce((sum, it) => sum + (it?.end ?? 0), 0),
    };
  };
}

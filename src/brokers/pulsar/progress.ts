/** A subscription's positions, in messages. */
import QuickLRU from 'quick-lru';
import { z } from 'zod';
import type { Position, Progress } from '../../api/position.ts';
import type { AdminApi } from './http.ts';
import { Tally } from './tally.ts';
import { perPartition, statsOf, subscriptionPath, type Stats } from './topics.ts';

const internal = z.object({ entriesAddedCounter: z.number().nonnegative() });
const analysis = z.object({ entries: z.number().nonnegative(), messages: z.number().nonnegative() });

interface Followed {
  tally: Tally;
  /** By subscription: the size of the batches that were waiting at the first sample. */
  batchSizes: Map<string, Promise<number>>;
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
      else followed.set(name, { tally: new Tally(counters), batchSizes: new Map() });
    });
    return partitions;
  }

  /** One at a time for a topic, since counters that arrived out of turn would look like a restart. */
  function sampleInTurn(topic: string): Promise<Stats[]> {
    const running = sampling.get(topic) ?? sample(topic).finally(() => sampling.delete(topic));
    sampling.set(topic, running);
    return running;
  }

  /** The broker reads the backlog for this, up to 10,000 entries, so it is asked once. Failing that, the average will do. */
  function batchSize(partition: string, groupId: string, { tally, batchSizes }: Followed): Promise<number> {
    const call = {
      method: 'POST',
      reads: true,
      path: `${subscriptionPath(partition, groupId)}/analyzeBacklog`,
      action: 'count a backlog',
    } as const;
    const size =
      batchSizes.get(groupId) ??
      api
        .json(call, analysis)
        .catch(() => tally.counters)
        .then(({ entries, messages }) => Math.max(1, messages / Math.max(1, entries)));
    batchSizes.set(groupId, size);
    return size;
  }

  async function positionOf(
    { name, subscriptions, storageSize }: Stats,
    groupId: string,
  ): Promise<Position | undefined> {
    const [it, subscription] = [followed.get(name), subscriptions.get(groupId)];
    if (!it) return undefined;
    const { messages: end, entries } = it.tally.total;
    // A subscription that is missing is made again when a pod is due, so anything that is stored must make one due.
    if (!subscription) return { read: end - Math.min(1, storageSize), end };

    // Without a consumer, the broker does not notice that a delayed message has fallen due.
    const backlog = Math.max(
      0,
      subscription.msgBacklog - (subscription.consumers.length > 0 ? subscription.msgDelayed : 0),
    );
    const waiting = it.tally.messagesIn(backlog, backlog > entries ? await batchSize(name, groupId, it) : 1);
    const { earliestMsgPublishTimeInBacklog: oldest, msgDelayed } = subscription;
    return {
      read: end - waiting,
      end,
      awaitsMore: msgDelayed > 0,
      since: backlog > 0 && oldest > 0 && msgDelayed === 0 ? oldest : undefined,
    };
  }

  return async (groupId: string, names: string[]): Promise<Progress> => {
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

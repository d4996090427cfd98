/** Changes of a topic's size, replication and config. */
import { setTimeout as sleep } from 'node:timers/promises';
import { logBounds, partitionCount } from '../cluster.ts';
import type { Feed, Topic } from '../model.ts';
import type { Round } from '../round.ts';
import { editUnderBacklog, growableFeed, here, type Change } from './change.ts';

/** How long a harmful config stays declared. The broker needs a few seconds to act on it. */
const HARMFUL_FOR_MS = 8000;

/** The broker's defaults. They are declared on the way back, since a key that is no longer declared keeps its value. */
const HARMLESS = { 'retention.ms': 604_800_000, 'segment.ms': 604_800_000, 'cleanup.policy': 'delete' };

const grow =
  (growth: Topic['growth']): Change =>
  async (round, chosen, random) => {
    const feed = growableFeed(round, chosen);
    const prepareReaders = growth === 'Ordered' && random.chance(0.8);
    const [topic] = feed.topics;
    const actual = await partitionCount(round.model.cluster, topic.name);
    await editUnderBacklog(round, feed, () => {
      topic.growth = growth;
      topic.partitions = growth === 'Ordered' ? 2 * actual : actual + random.between(1, 2);
      if (prepareReaders) {
        round.model.profile = 'Durable';
        for (const eventType of feed.eventTypes) eventType.readCommitted = true;
      }
      if (growth === 'Unordered') {
        // This also ends an ordered growth that is under way.
        const underWay = round.resource.status?.topics?.find(({ name }) => name === topic.name)?.growth;
        const from = underWay?.from ?? actual;
        round.journal.causes.push({ ...here(round, feed), kind: 'grownUnordered', from, to: topic.partitions });
      }
      return `${topic.name} grows from ${actual} to ${topic.partitions} partitions, under ${growth}`;
    });
  };

const shrink: Change = (round, chosen) => {
  const feed = [chosen, ...round.model.feeds].find(({ topics }) => topics[0].partitions > 1) ?? chosen;
  return editUnderBacklog(round, feed, () => {
    const [topic] = feed.topics;
    topic.partitions = Math.max(1, topic.partitions - 1);
    return `${topic.name} declares only ${topic.partitions} partitions`;
  });
};

const producerRefresh: Change = (round, feed, random) =>
  editUnderBacklog(round, feed, () => {
    const [topic] = feed.topics;
    topic.producerRefresh = `${random.between(6, 10)}s`;
    return `${topic.name} has producerRefresh ${topic.producerRefresh}`;
  });

const replicationFactor: Change = async (round, feed, random) => {
  const [topic] = feed.topics;
  const declare = (factor: number) => () => {
    topic.replicationFactor = factor;
    return `${topic.name} has replicationFactor ${factor}`;
  };
  const factor = random.pick([1, 2, 3].filter((it) => it !== topic.replicationFactor));
  await editUnderBacklog(round, feed, declare(factor));
  if (factor <= round.model.cluster.brokers) return;
  await sleep(2000);
  await round.edit(declare(round.model.cluster.brokers));
};

async function configureForAWhile(round: Round, feed: Feed, config: Topic['config']): Promise<void> {
  const [topic] = feed.topics;
  const declare = (declared: Topic['config']) => () => {
    topic.config = declared;
    return `${topic.name} has config ${JSON.stringify(declared)}`;
  };
  await editUnderBacklog(round, feed, declare(config));
  await round.buildBacklog(feed);
  await sleep(HARMFUL_FOR_MS);
  await round.edit(declare(HARMLESS));
}

/** Notes each advance of the log start offsets, which tells exactly which records retention has deleted. */
function witnessRetention(round: Round, feed: Feed): void {
  const { cluster } = round.model;
  const place = here(round, feed);
  let known = '';
  let lastLook = Date.now();
  round.every(1000, async () => {
    const at = lastLook;
    lastLook = Date.now();
    const incarnation = round.journal.incarnationOf(place);
    const bounds = await logBounds(cluster, place.topic).catch(() => []);
    const logStartOffsets = bounds.map(({ start }) => start);
    if (!logStartOffsets.some(Boolean) || logStartOffsets.join() === known) return;
    known = logStartOffsets.join();
    const retention = { loweredAt: place.at, seenAt: Date.now() };
    round.journal.causes.push({ ...place, at, kind: 'truncated', incarnation, logStartOffsets, retention });
    round.journal.note(`${place.topic} now starts at ${known}`);
  });
}

const retention: Change = async (round, feed) => {
  await round.untilInForce(feed);
  witnessRetention(round, feed);
  await configureForAWhile(round, feed, { 'retention.ms': 1000, 'segment.ms': 1000 });
};

/** Only under a Global key is the cleaner made to run at once. Elsewhere, dropping superseded records is its purpose. */
const cleanupPolicy: Change = async (round, chosen) => {
  const feed = round.model.feeds.find(({ key }) => key !== undefined) ?? chosen;
  await round.untilInForce(feed);
  const eager = { 'segment.ms': 1000, 'min.cleanable.dirty.ratio': '0.01', 'min.compaction.lag.ms': 0 };
  const pace = feed.key === undefined ? { 'min.compaction.lag.ms': 86_400_000 } : eager;
  await configureForAWhile(round, feed, { 'cleanup.policy': 'compact', ...pace });
};

export const topicChanges = {
  growRefuse: grow('Refuse'),
  growOrdered: grow('Ordered'),
  growUnordered: grow('Unordered'),
  shrink,
  producerRefresh,
  replicationFactor,
  retention,
  cleanupPolicy,
};

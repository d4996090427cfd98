import { batched, perNode, type Load } from '../../../kafka/batch.ts';
import type { BrokerNode, Cluster } from '../../../kafka/cluster.ts';
import { Code } from '../../../kafka/codes.ts';
import { onTopic, rejection } from '../../../kafka/errors.ts';
import { ListOffsets } from '../../../kafka/protocol.ts';
import { rerouteWithinMs } from '../../../kafka/routes.ts';
import type { TopicMetadataCache } from '../../../kafka/topics.ts';
import { BrokerError } from '../../../model/broker-error.ts';
import type { PartitionOffsets, TopicOffsetRanges } from '../../../model/broker-facts.ts';
import { isKind, retryWhileUnavailable } from '../../../net/retry.ts';

/** The partitions of one topic that one broker leads. */
interface Share {
  topic: string;
  partitions: number[];
}

/** By partition: its bounds, or an error code. */
type Listing = Map<number, PartitionOffsets | number>;

/** In this order, so that `start <= stable <= end` holds while records arrive. */
const kinds = [
  { field: 'start', timestamp: -2, isolationLevel: 0 },
  { field: 'stable', timestamp: -1, isolationLevel: 1 },
  { field: 'end', timestamp: -1, isolationLevel: 0 },
] as const;

/** A broker refuses a partition that a request names twice, so the shares of a topic are merged. */
function emptyListings(shares: readonly Share[]): Map<string, Listing> {
  const listings = new Map<string, Listing>();
  for (const { topic, partitions } of shares) {
    const listing = listings.get(topic) ?? (new Map() as Listing);
    for (const index of partitions) listing.set(index, { start: -1, end: -1, stable: -1 });
    listings.set(topic, listing);
  }
  return listings;
}

async function fill(listings: Map<string, Listing>, node: BrokerNode, kind: (typeof kinds)[number]): Promise<void> {
  const { field, timestamp, isolationLevel } = kind;
  const topics = Array.from(listings, ([name, listing]) => ({
    name,
    partitions: [...listing.keys()].map((index) => ({ index, leaderEpoch: -1, timestamp })),
  }));
  const answer = await node.reads.send(ListOffsets, { replicaId: -1, isolationLevel, topics });
  for (const { name, partitions } of answer.topics) {
    const listing = listings.get(name);
    for (const { index, errorCode, offset } of partitions) {
      const bounds = listing?.get(index);
      if (typeof bounds !== 'object') continue;
      if (errorCode === Code.None) bounds[field] = offset;
      else listing?.set(index, errorCode);
    }
  }
}

const lister = (node: BrokerNode) =>
  batched<Share, Listing | undefined>(2000, async (shares) => {
    const listings = emptyListings(shares);
    await Promise.all(kinds.map((kind) => fill(listings, node, kind)));
    return shares.map(({ topic }) => listings.get(topic));
  });

interface Reading {
  bounds: TopicOffsetRanges;
  /** The brokers that gave no answer, in the order of their first partitions. */
  failures: unknown[];
  /** A broker answered that it does not lead a partition, or not yet. */
  misrouted: boolean;
}

function record(reading: Reading, { topic, partitions }: Share, listing: Listing | undefined): void {
  for (const index of partitions) {
    const found = listing?.get(index);
    if (found === Code.TopicAuthorizationFailed)
      throw rejection(found, onTopic('read the offsets of', topic, 'Describe'));
    if (typeof found === 'object' && Math.min(found.start, found.stable, found.end) >= 0) reading.bounds[index] = found;
    else reading.misrouted = true;
  }
}

/**
 * Reads bounds with three requests for each leader, however many topics are asked for. A partition with no leader, or
 * an unreachable one, is `undefined`. If no leader of the topic can be reached, the call rejects and says why.
 */
export function boundsReader(cluster: Cluster, topics: TopicMetadataCache): Load<string, TopicOffsetRanges> {
  const list = perNode(lister);

  async function read(topic: string, leaders: (number | undefined)[]): Promise<Reading> {
    const reading: Reading = { bounds: leaders.map(() => undefined), failures: [], misrouted: false };
    const shares = [...Map.groupBy(leaders.keys(), (index) => cluster.broker(leaders[index] ?? -1))];
    const answers = await Promise.allSettled(
      shares.map(async ([node, partitions]) => node && list(node, { topic, partitions })),
    );
    answers.forEach((answer, at) => {
      const [node, partitions = []] = shares[at] ?? [];
      if (answer.status === 'rejected') reading.failures.push(answer.reason);
      else if (node) record(reading, { topic, partitions }, answer.value);
    });
    return reading;
  }

  return async (topic) => {
    const began = performance.now();
    let partial: TopicOffsetRanges | undefined;
    const attempt = async () => {
      partial = undefined;
      const known = topics.leaders.get(topic);
      // A partition whose leader was missing, or has gone since, may have a new one by now.
      const remembered = known?.every((leader = -1) => cluster.broker(leader)) ? known : undefined;
      const leaders = remembered ?? (await topics.existing(topic)).partitions.map(({ leader }) => leader);
      const { bounds, failures, misrouted } = await read(topic, leaders);
      if (!misrouted && failures.length === 0) return bounds;
      topics.leaders.forget(topic);
      if (misrouted || (remembered && performance.now() - began < rerouteWithinMs)) {
        partial = bounds;
        throw new BrokerError('Unavailable', `the leaders of topic "${topic}" are moving`);
      }
      if (bounds.every((partition) => partition === undefined)) throw failures[0];
      return bounds;
    };
    return retryWhileUnavailable(2000, attempt).catch((error: unknown) => {
      if (partial && isKind(error, 'Unavailable')) return partial;
      throw error;
    });
  };
}

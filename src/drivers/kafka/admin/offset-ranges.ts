/** Reads the log start offset, the last stable offset and the high watermark of each partition of a topic. */
import type { BrokerNode, Cluster } from '../../../kafka/cluster.ts';
import { ErrorCode } from '../../../kafka/error-codes.ts';
import { errorForCode, onTopic } from '../../../kafka/errors.ts';
import { CONSUMER_REPLICA_ID, IsolationLevel, ListOffsets, OffsetSpec } from '../../../kafka/protocol.ts';
import { batched, perBroker, type BatchedLoad } from '../../../kafka/request-batching.ts';
import { REROUTE_WITHIN_MS } from '../../../kafka/routing-cache.ts';
import type { TopicMetadataCache } from '../../../kafka/topics.ts';
import { BrokerError } from '../../../model/broker-error.ts';
import type { PartitionOffsets, TopicOffsetRanges } from '../../../model/broker-facts.ts';
import { isKind, retryWhileUnavailable } from '../../../net/retry.ts';

const MAX_TOPICS_PER_REQUEST = 2000;
/** How long a read is retried while leaders are moving. */
const RETRY_FOR_MS = 2000;

/** The partitions of one topic that one broker leads. */
interface LedPartitions {
  topic: string;
  partitions: number[];
}

/** Maps each partition's index to its offsets, or to the error code that the broker gave for it. */
type OffsetListing = Map<number, PartitionOffsets | number>;

/** The queries are sent in this order, so that `start <= stable <= end` stays true while records arrive. */
const OFFSET_QUERIES = [
  { field: 'start', timestamp: OffsetSpec.Earliest, isolationLevel: IsolationLevel.ReadUncommitted },
  { field: 'stable', timestamp: OffsetSpec.Latest, isolationLevel: IsolationLevel.ReadCommitted },
  { field: 'end', timestamp: OffsetSpec.Latest, isolationLevel: IsolationLevel.ReadUncommitted },
] as const;

/** A broker refuses a partition that a request names twice, so calls about the same topic are merged. */
function emptyListings(ledPartitions: readonly LedPartitions[]): Map<string, OffsetListing> {
  const listings = new Map<string, OffsetListing>();
  for (const { topic, partitions } of ledPartitions) {
    const listing = listings.get(topic) ?? (new Map() as OffsetListing);
    for (const index of partitions) listing.set(index, { start: -1, end: -1, stable: -1 });
    listings.set(topic, listing);
  }
  return listings;
}

async function listOffsetsInto(
  listings: Map<string, OffsetListing>,
  node: BrokerNode,
  query: (typeof OFFSET_QUERIES)[number],
): Promise<void> {
  const { field, timestamp, isolationLevel } = query;
  const topics = Array.from(listings, ([name, listing]) => ({
    name,
    partitions: [...listing.keys()].map((index) => ({ index, leaderEpoch: -1, timestamp })),
  }));
  const response = await node.reads.send(ListOffsets, { replicaId: CONSUMER_REPLICA_ID, isolationLevel, topics });
  for (const { name, partitions } of response.topics) {
    const listing = listings.get(name);
    for (const { index, errorCode, offset } of partitions) {
      const bounds = listing?.get(index);
      if (typeof bounds !== 'object') continue;
      if (errorCode === ErrorCode.None) bounds[field] = offset;
      else listing?.set(index, errorCode);
    }
  }
}

const offsetLister = (node: BrokerNode) =>
  batched<LedPartitions, OffsetListing | undefined>(MAX_TOPICS_PER_REQUEST, async (ledPartitions) => {
    const listings = emptyListings(ledPartitions);
    await Promise.all(OFFSET_QUERIES.map((query) => listOffsetsInto(listings, node, query)));
    return ledPartitions.map(({ topic }) => listings.get(topic));
  });

interface OffsetRangesResult {
  bounds: TopicOffsetRanges;
  /** The errors of the brokers that did not respond, in the order of their first partitions. */
  failures: unknown[];
  /** True if a broker responded that it does not lead a partition, or does not lead it yet. */
  misrouted: boolean;
}

function addToResult(
  result: OffsetRangesResult,
  { topic, partitions }: LedPartitions,
  listing: OffsetListing | undefined,
): void {
  for (const index of partitions) {
    const found = listing?.get(index);
    if (found === ErrorCode.TopicAuthorizationFailed)
      throw errorForCode(found, onTopic('read the offsets of', topic, 'Describe'));
    if (typeof found === 'object' && Math.min(found.start, found.stable, found.end) >= 0) result.bounds[index] = found;
    else result.misrouted = true;
  }
}

/**
 * The reader sends three requests to each leader, however many topics are asked for together. A partition whose leader
 * is missing or unreachable is `undefined`. If no leader of the topic can be reached, the call rejects with the reason.
 */
export function offsetRangesReader(
  cluster: Cluster,
  topics: TopicMetadataCache,
): BatchedLoad<string, TopicOffsetRanges> {
  const list = perBroker(offsetLister);

  async function read(topic: string, leaders: (number | undefined)[]): Promise<OffsetRangesResult> {
    const result: OffsetRangesResult = { bounds: leaders.map(() => undefined), failures: [], misrouted: false };
    const ledPartitions = [...Map.groupBy(leaders.keys(), (index) => cluster.broker(leaders[index] ?? -1))];
    const responses = await Promise.allSettled(
      ledPartitions.map(async ([node, partitions]) => node && list(node, { topic, partitions })),
    );
    responses.forEach((response, position) => {
      const [node, partitions = []] = ledPartitions[position] ?? [];
      if (response.status === 'rejected') result.failures.push(response.reason);
      else if (node) addToResult(result, { topic, partitions }, response.value);
    });
    return result;
  }

  return async (topic) => {
    const startedAt = performance.now();
    // If the leaders are still moving when the retries end, the partitions that could be read are returned.
    let partial: TopicOffsetRanges | undefined;
    const attempt = async () => {
      partial = undefined;
      const known = topics.leaders.get(topic);
      // If a cached leader is missing or no longer listed, the partition may have a new leader by now.
      const cachedLeaders = known?.every((leader = -1) => cluster.broker(leader)) ? known : undefined;
      const leaders = cachedLeaders ?? (await topics.existing(topic)).partitions.map(({ leader }) => leader);
      const { bounds, failures, misrouted } = await read(topic, leaders);
      if (!misrouted && failures.length === 0) return bounds;
      topics.leaders.forget(topic);
      if (misrouted || (cachedLeaders && performance.now() - startedAt < REROUTE_WITHIN_MS)) {
        partial = bounds;
        throw new BrokerError('Unavailable', `the leaders of topic "${topic}" are moving`);
      }
      if (bounds.every((partition) => partition === undefined)) throw failures[0];
      return bounds;
    };
    return retryWhileUnavailable(RETRY_FOR_MS, attempt).catch((error: unknown) => {
      if (partial && isKind(error, 'Unavailable')) return partial;
      throw error;
    });
  };
}

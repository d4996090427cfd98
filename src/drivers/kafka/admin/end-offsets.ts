/**
 * Sums the high watermarks of each topic, which is the cheapest way to notice that a topic has been written to. It
 * takes one request for each leader and uses only cached metadata.
 */
import { SLOW_BROKER_MS } from '../../../kafka/broker-connection.ts';
import type { BrokerNode, Cluster } from '../../../kafka/cluster.ts';
import { ErrorCode } from '../../../kafka/error-codes.ts';
import { CONSUMER_REPLICA_ID, IsolationLevel, ListOffsets, OffsetSpec } from '../../../kafka/protocol.ts';
import type { TopicMetadataCache } from '../../../kafka/topics.ts';
import { withinTimeout } from '../../../net/retry.ts';

/** The partitions to ask one leader for, by topic. */
type LatestOffsetQueries = Map<string, { index: number; leaderEpoch: number; timestamp: number }[]>;

/** A leader that fails or is slow yields no topics. */
async function listLatestOffsets(node: BrokerNode, queries: LatestOffsetQueries) {
  const request = {
    replicaId: CONSUMER_REPLICA_ID,
    isolationLevel: IsolationLevel.ReadUncommitted,
    topics: Array.from(queries, ([name, partitions]) => ({ name, partitions })),
  };
  const response = await withinTimeout(SLOW_BROKER_MS, node.reads.send(ListOffsets, request)).catch(() => undefined);
  return response?.topics ?? [];
}

/** A topic is left out if its leaders are not cached, or if any of its partitions could not be read. */
export async function readEndOffsetTotals(
  cluster: Cluster,
  topics: TopicMetadataCache,
  names: string[],
): Promise<Map<string, number>> {
  const totals = new Map<string, { sum: number; missingPartitions: number }>();
  const queriesByLeader = new Map<BrokerNode, LatestOffsetQueries>();
  for (const name of new Set(names)) {
    const leaders = topics.leaders.get(name);
    if (!leaders) continue;
    totals.set(name, { sum: 0, missingPartitions: leaders.length });
    leaders.forEach((leader = -1, index) => {
      const node = cluster.broker(leader);
      if (!node) return;
      const queries = queriesByLeader.get(node) ?? (new Map() as LatestOffsetQueries);
      const partitions = queries.get(name) ?? [];
      partitions.push({ index, leaderEpoch: -1, timestamp: OffsetSpec.Latest });
      queries.set(name, partitions);
      queriesByLeader.set(node, queries);
    });
  }

  const responses = await Promise.all([...queriesByLeader].map(([node, queries]) => listLatestOffsets(node, queries)));
  for (const { name, partitions } of responses.flat()) {
    const total = totals.get(name);
    for (const { errorCode, offset } of partitions) {
      if (!total || errorCode !== ErrorCode.None) continue;
      total.sum += offset;
      total.missingPartitions--;
    }
  }

  const completeTotals = new Map<string, number>();
  for (const [name, { sum, missingPartitions }] of totals) {
    if (missingPartitions === 0) completeTotals.set(name, sum);
  }
  return completeTotals;
}

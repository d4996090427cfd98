/** The cheapest sign that topics have been written to: one request for each leader, and no work for each topic. */
import type { BrokerNode, Cluster } from '../../../kafka/cluster.ts';
import { Code } from '../../../kafka/codes.ts';
import { slowMs } from '../../../kafka/link.ts';
import { ListOffsets } from '../../../kafka/protocol.ts';
import type { TopicMetadataCache } from '../../../kafka/topics.ts';
import { withinTimeout } from '../../../net/retry.ts';

type Wanted = Map<string, { index: number; leaderEpoch: number; timestamp: number }[]>;

export async function readEnds(
  cluster: Cluster,
  topics: TopicMetadataCache,
  names: string[],
): Promise<Map<string, number>> {
  const totals = new Map<string, { sum: number; missing: number }>();
  const byNode = new Map<BrokerNode, Wanted>();
  for (const name of new Set(names)) {
    const leaders = topics.leaders.get(name);
    if (leaders) totals.set(name, { sum: 0, missing: leaders.length });
    leaders?.forEach((leader = -1, index) => {
      const node = cluster.broker(leader);
      if (!node) return;
      const wanted = byNode.get(node) ?? (new Map() as Wanted);
      const partitions = wanted.get(name) ?? [];
      partitions.push({ index, leaderEpoch: -1, timestamp: -1 });
      byNode.set(node, wanted.set(name, partitions));
    });
  }
  const ask = async ([node, wanted]: [BrokerNode, Wanted]) => {
    const request = {
      replicaId: -1,
      isolationLevel: 0,
      topics: Array.from(wanted, ([name, partitions]) => ({ name, partitions })),
    };
    return (await withinTimeout(slowMs, node.reads.send(ListOffsets, request)).catch(() => undefined))?.topics ?? [];
  };
  for (const { name, partitions } of (await Promise.all([...byNode].map(ask))).flat()) {
    const total = totals.get(name);
    for (const { errorCode, offset } of partitions) {
      if (total && errorCode === Code.None) [total.sum, total.missing] = [total.sum + offset, total.missing - 1];
    }
  }
  const ends = new Map<string, number>();
  for (const [name, { sum, missing }] of totals) if (missing === 0) ends.set(name, sum);
  return ends;
}

/** Replicas that are being moved between brokers, and the brokers' limits on that traffic. */
import { shared } from '../../../kafka/batch.ts';
import type { Cluster } from '../../../kafka/cluster.ts';
import { Code } from '../../../kafka/codes.ts';
import { onCluster, rejection } from '../../../kafka/errors.ts';
import { ListPartitionReassignments } from '../../../kafka/protocol.ts';
import type { ThrottledBroker } from '../../../model/broker-facts.ts';
import { waitUntilVisible } from '../../../net/retry.ts';
import { alterConfig, brokerNode, brokerResource, describeBroker } from './configs.ts';

const rates = ['leader.replication.throttled.rate', 'follower.replication.throttled.rate'];
const sources = { own: 2, clusterWide: 3 };

export function reassignments(cluster: Cluster) {
  async function throttleOf(id: number): Promise<ThrottledBroker[]> {
    const configs = await describeBroker(cluster, id, rates);
    const has = (wanted: number) => configs.some(({ source }) => source === wanted);
    return has(sources.own) || has(sources.clusterWide) ? [{ broker: id, inherited: !has(sources.own) }] : [];
  }

  const moving = shared(async () => {
    const request = { timeoutMs: 3000, topics: null };
    const { errorCode, topics } = await (await cluster.controller()).writes.send(ListPartitionReassignments, request);
    if (errorCode !== Code.None) throw rejection(errorCode, onCluster('list reassignments', 'Describe'));
    const names = topics.filter(({ partitions }) => partitions.length > 0).map(({ name }) => name);
    return names.toSorted();
  });

  const throttled = shared(async () => {
    const ids = (await cluster.metadata([]))[0].brokers.map(({ id }) => id).sort((a, b) => a - b);
    const answers = await Promise.all(ids.map(throttleOf));
    return answers.flat();
  });

  async function throttle(id: number, bytesPerSecond: number | null): Promise<void> {
    const changes = Object.fromEntries(rates.map((key) => [key, bytesPerSecond?.toString() ?? null]));
    const attempt = onCluster(`throttle broker ${id}`, 'AlterConfigs');
    await alterConfig(brokerNode(cluster, id), { type: brokerResource, name: String(id) }, changes, attempt);
    await waitUntilVisible(
      async () => (await throttleOf(id)).some(({ inherited }) => !inherited) === (bytesPerSecond !== null),
    );
  }

  return { moving, throttled, throttle };
}

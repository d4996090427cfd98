/** Lists the partition reassignments that are in progress, and reads and sets the brokers' replication throttles. */
import type { Cluster } from '../../../kafka/cluster.ts';
import { ErrorCode } from '../../../kafka/error-codes.ts';
import { errorForCode, onCluster } from '../../../kafka/errors.ts';
import { ListPartitionReassignments } from '../../../kafka/protocol.ts';
import { coalesced } from '../../../kafka/request-batching.ts';
import type { ThrottledBroker } from '../../../model/broker-facts.ts';
import { waitUntilVisible } from '../../../net/retry.ts';
import { alterConfig, BROKER_RESOURCE, brokerNode, describeBroker } from './configs.ts';

const THROTTLE_RATE_KEYS = ['leader.replication.throttled.rate', 'follower.replication.throttled.rate'];
/** Kafka calls these sources DYNAMIC_BROKER_CONFIG and DYNAMIC_DEFAULT_BROKER_CONFIG. */
const CONFIG_SOURCES = { own: 2, clusterWide: 3 };
/** How long the controller may take to list the reassignments. */
const TIMEOUT_MS = 3000;

export function reassignments(cluster: Cluster) {
  /** Resolves to one entry if the broker is throttled, and otherwise to none. */
  async function throttleOf(id: number): Promise<ThrottledBroker[]> {
    const configs = await describeBroker(cluster, id, THROTTLE_RATE_KEYS);
    const has = (wanted: number) => configs.some(({ source }) => source === wanted);
    return has(CONFIG_SOURCES.own) || has(CONFIG_SOURCES.clusterWide)
      ? [{ broker: id, inherited: !has(CONFIG_SOURCES.own) }]
      : [];
  }

  const moving = coalesced(async () => {
    const controller = await cluster.controller();
    const request = { timeoutMs: TIMEOUT_MS, topics: null };
    const { errorCode, topics } = await controller.writes.send(ListPartitionReassignments, request);
    if (errorCode !== ErrorCode.None) throw errorForCode(errorCode, onCluster('list reassignments', 'Describe'));
    const names = topics.filter(({ partitions }) => partitions.length > 0).map(({ name }) => name);
    return names.toSorted();
  });

  const throttled = coalesced(async () => {
    const [{ brokers }] = await cluster.metadata([]);
    const ids = brokers.map(({ id }) => id).sort((a, b) => a - b);
    const throttles = await Promise.all(ids.map(throttleOf));
    return throttles.flat();
  });

  async function throttle(id: number, bytesPerSecond: number | null): Promise<void> {
    const changes = Object.fromEntries(THROTTLE_RATE_KEYS.map((key) => [key, bytesPerSecond?.toString() ?? null]));
    const operation = onCluster(`throttle broker ${id}`, 'AlterConfigs');
    await alterConfig(brokerNode(cluster, id), { type: BROKER_RESOURCE, name: String(id) }, changes, operation);
    await waitUntilVisible(async () => {
      const hasOwnThrottle = (await throttleOf(id)).some(({ inherited }) => !inherited);
      return hasOwnThrottle === (bytesPerSecond !== null);
    });
  }

  return { moving, throttled, throttle };
}

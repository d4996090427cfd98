/** Reads and changes the config of topics and brokers. */
import { batched, leftOut, type Load } from '../../../kafka/batch.ts';
import type { BrokerNode, Cluster } from '../../../kafka/cluster.ts';
import { maxStringBytes, type Decoded } from '../../../kafka/codec.ts';
import { Code } from '../../../kafka/codes.ts';
import { onCluster, onTopic, rejection, type Attempt } from '../../../kafka/errors.ts';
import { DescribeConfigs, IncrementalAlterConfigs } from '../../../kafka/protocol.ts';
import type { TopicMetadataCache } from '../../../kafka/topics.ts';
import { BrokerError } from '../../../model/broker-error.ts';
import type { ConfigChanges, TopicConfig } from '../../../model/broker-facts.ts';
import { retryWhileUnavailable } from '../../../net/retry.ts';

type Resource = Decoded<typeof DescribeConfigs.response>['resources'][number];

interface Wanted {
  name: string;
  keys: string[];
}

export type ConfigReader = Load<Wanted, TopicConfig>;

export const topicResource = 2;
export const brokerResource = 4;
const setOnTopic = 1;
const operations = { set: 0, remove: 1 };

const describing = (resources: (Wanted & { type: number })[]) => ({
  resources,
  includeSynonyms: false,
  includeDocumentation: false,
});

/** Keys with no value, or a secret one, are left out. */
const toConfig = ({ configs }: Resource, keys: string[]): TopicConfig =>
  Object.fromEntries(
    configs.flatMap(({ name, value, source }) =>
      value === null || !keys.includes(name) ? [] : [[name, { value, overridden: source === setOnTopic }]],
    ),
  );

/** Text that cannot be sent is refused here, before it can spoil a batch. */
function assertSendable(texts: (string | null)[]): void {
  if (texts.every((text) => Buffer.byteLength(text ?? '') <= maxStringBytes)) return;
  throw new BrokerError('Refused', 'a config key or value is too long for Kafka: shorten it');
}

export function configReader(cluster: Cluster, topics: TopicMetadataCache): ConfigReader {
  const describe = batched<Wanted, Resource>(1000, async (wanted) => {
    const resources = [...Map.groupBy(wanted, ({ name }) => name)].map(([name, calls]) => ({
      type: topicResource,
      name,
      keys: [...new Set(calls.flatMap(({ keys }) => keys))],
    }));
    const [answer] = await cluster.askAny(DescribeConfigs, describing(resources));
    const found = new Map(answer.resources.map((resource) => [resource.name, resource]));
    return wanted.map(({ name }) => found.get(name) ?? leftOut(name));
  });

  return async ({ name, keys }) => {
    assertSendable(keys);
    return retryWhileUnavailable(2000, async () => {
      const resource = await describe({ name, keys });
      if (resource.errorCode === Code.None) return toConfig(resource, keys);
      if (resource.errorCode === Code.UnknownTopicOrPartition) await topics.existing(name);
      throw rejection(
        resource.errorCode,
        onTopic('read the config of', name, 'DescribeConfigs'),
        resource.errorMessage,
      );
    });
  };
}

/** A broker shows and checks only its own config. */
export function brokerNode(cluster: Cluster, id: number): BrokerNode {
  const node = cluster.broker(id);
  if (!node) throw new BrokerError('Unavailable', `broker ${id} is away: wait, and check it if that lasts`);
  return node;
}

export async function describeBroker(cluster: Cluster, id: number, keys: string[]): Promise<Resource['configs']> {
  const request = describing([{ type: brokerResource, name: String(id), keys }]);
  const [resource] = (await brokerNode(cluster, id).reads.send(DescribeConfigs, request)).resources;
  if (!resource) throw leftOut(String(id));
  if (resource.errorCode === Code.None) return resource.configs;
  throw rejection(resource.errorCode, onCluster(`read the config of broker ${id}`, 'DescribeConfigs'));
}

/** Makes all of the changes or none, and touches no other key. */
export async function alterConfig(
  node: BrokerNode,
  resource: { type: number; name: string },
  changes: ConfigChanges,
  attempt: Attempt,
  validateOnly = false,
): Promise<void> {
  assertSendable(Object.values(changes));
  const configs = Object.entries(changes).map(([name, value]) => ({
    name,
    operation: value === null ? operations.remove : operations.set,
    value,
  }));
  const request = { resources: [{ ...resource, configs }], validateOnly };
  const [result] = (await node.writes.send(IncrementalAlterConfigs, request)).results;
  if (!result) throw leftOut(resource.name);
  if (result.errorCode !== Code.None) throw rejection(result.errorCode, attempt, result.errorMessage);
}

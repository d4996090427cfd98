/** Reads and changes the config of topics and brokers. */
import type { ConfigChanges, TopicConfig } from '../../api/facts.ts';
import { BrokerError } from '../broker.ts';
import { batched, leftOut, type Load } from './batch.ts';
import type { Cluster, Node } from './cluster.ts';
import { type Decoded, maxStringBytes } from './codec.ts';
import { Code } from './codes.ts';
import { type Attempt, onCluster, onTopic, rejection } from './errors.ts';
import { whileUnavailable } from '../patience.ts';
import { DescribeConfigs, IncrementalAlterConfigs } from './protocol.ts';
import type { Topics } from './topics.ts';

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

export function configReader(cluster: Cluster, topics: Topics): ConfigReader {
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
    return whileUnavailable(2000, async () => {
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
export function brokerNode(cluster: Cluster, id: number): Node {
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
  node: Node,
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

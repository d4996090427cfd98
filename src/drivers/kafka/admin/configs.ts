/** Reads and changes the configs of topics and brokers. */
import type { BrokerNode, Cluster } from '../../../kafka/cluster.ts';
import { MAX_STRING_BYTES, type Decoded } from '../../../kafka/codec.ts';
import { ErrorCode } from '../../../kafka/error-codes.ts';
import { errorForCode, onCluster, onTopic, type KafkaOperation } from '../../../kafka/errors.ts';
import { DescribeConfigs, IncrementalAlterConfigs } from '../../../kafka/protocol.ts';
import { batched, missingFromResponse, type BatchedLoad } from '../../../kafka/request-batching.ts';
import type { TopicMetadataCache } from '../../../kafka/topics.ts';
import { BrokerError } from '../../../model/broker-error.ts';
import type { ConfigChanges, TopicConfig } from '../../../model/broker-facts.ts';
import { retryWhileUnavailable } from '../../../net/retry.ts';

type DescribedResource = Decoded<typeof DescribeConfigs.response>['resources'][number];

interface ConfigQuery {
  name: string;
  keys: string[];
}

export type ConfigReader = BatchedLoad<ConfigQuery, TopicConfig>;

/** These are Kafka's numbers for the types of config resources. */
export const TOPIC_RESOURCE = 2;
export const BROKER_RESOURCE = 4;
/** The `source` of a value that is set on the topic itself. */
const DYNAMIC_TOPIC_CONFIG = 1;
const ALTER_OPERATIONS = { set: 0, delete: 1 };
const MAX_TOPICS_PER_REQUEST = 1000;
/** How long a read is retried after a transient error. */
const RETRY_FOR_MS = 2000;

const describeRequest = (resources: (ConfigQuery & { type: number })[]) => ({
  resources,
  includeSynonyms: false,
  includeDocumentation: false,
});

/** Leaves out the keys that have no value. Kafka sends none for a sensitive key. */
const toConfig = ({ configs }: DescribedResource, keys: string[]): TopicConfig =>
  Object.fromEntries(
    configs.flatMap(({ name, value, source }) =>
      value === null || !keys.includes(name) ? [] : [[name, { value, overridden: source === DYNAMIC_TOPIC_CONFIG }]],
    ),
  );

/** Refuses text that is too long to encode, before it can fail the other calls in its batch. */
function assertSendable(texts: (string | null)[]): void {
  if (texts.every((text) => Buffer.byteLength(text ?? '') <= MAX_STRING_BYTES)) return;
  throw new BrokerError('Refused', 'a config key or value is too long for Kafka: shorten it');
}

export function configReader(cluster: Cluster, topics: TopicMetadataCache): ConfigReader {
  const describe = batched<ConfigQuery, DescribedResource>(MAX_TOPICS_PER_REQUEST, async (queries) => {
    const resources = [...Map.groupBy(queries, ({ name }) => name)].map(([name, sameTopic]) => ({
      type: TOPIC_RESOURCE,
      name,
      keys: [...new Set(sameTopic.flatMap(({ keys }) => keys))],
    }));
    const [response] = await cluster.sendToAnyBroker(DescribeConfigs, describeRequest(resources));
    const found = new Map(response.resources.map((resource) => [resource.name, resource]));
    return queries.map(({ name }) => found.get(name) ?? missingFromResponse(name));
  });

  return async ({ name, keys }) => {
    assertSendable(keys);
    return retryWhileUnavailable(RETRY_FOR_MS, async () => {
      const resource = await describe({ name, keys });
      if (resource.errorCode === ErrorCode.None) return toConfig(resource, keys);
      // This throws if the topic does not exist. Otherwise the broker has not heard of it yet, and the read is retried.
      if (resource.errorCode === ErrorCode.UnknownTopicOrPartition) await topics.existing(name);
      throw errorForCode(
        resource.errorCode,
        onTopic('read the config of', name, 'DescribeConfigs'),
        resource.errorMessage,
      );
    });
  };
}

/** A broker describes and validates only its own config, so such requests must go to that very broker. */
export function brokerNode(cluster: Cluster, id: number): BrokerNode {
  const node = cluster.broker(id);
  if (!node) throw new BrokerError('Unavailable', `broker ${id} is unavailable: wait, and check it if that lasts`);
  return node;
}

export async function describeBroker(
  cluster: Cluster,
  id: number,
  keys: string[],
): Promise<DescribedResource['configs']> {
  const request = describeRequest([{ type: BROKER_RESOURCE, name: String(id), keys }]);
  const [resource] = (await brokerNode(cluster, id).reads.send(DescribeConfigs, request)).resources;
  if (!resource) throw missingFromResponse(String(id));
  if (resource.errorCode === ErrorCode.None) return resource.configs;
  throw errorForCode(resource.errorCode, onCluster(`read the config of broker ${id}`, 'DescribeConfigs'));
}

/** Makes all of the changes or none, and touches no other key. */
export async function alterConfig(
  node: BrokerNode,
  resource: { type: number; name: string },
  changes: ConfigChanges,
  operation: KafkaOperation,
  validateOnly = false,
): Promise<void> {
  assertSendable(Object.values(changes));
  const configs = Object.entries(changes).map(([name, value]) => ({
    name,
    operation: value === null ? ALTER_OPERATIONS.delete : ALTER_OPERATIONS.set,
    value,
  }));
  const request = { resources: [{ ...resource, configs }], validateOnly };
  const [result] = (await node.writes.send(IncrementalAlterConfigs, request)).results;
  if (!result) throw missingFromResponse(resource.name);
  if (result.errorCode !== ErrorCode.None) throw errorForCode(result.errorCode, operation, result.errorMessage);
}

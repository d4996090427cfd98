/** Creates topics, many in one request, and validates a creation without making it. */
import type { BrokerNode, Cluster } from '../../../kafka/cluster.ts';
import { encode, type Decoded } from '../../../kafka/codec.ts';
import { ErrorCode } from '../../../kafka/error-codes.ts';
import { errorForCode, onTopic } from '../../../kafka/errors.ts';
import { CreateTopics } from '../../../kafka/protocol.ts';
import { batched, missingFromResponse, type BatchedLoad } from '../../../kafka/request-batching.ts';
import type { TopicMetadataCache } from '../../../kafka/topics.ts';
import { BrokerError } from '../../../model/broker-error.ts';
import type { NewTopic } from '../../../model/broker-facts.ts';
import { honoursDryRuns } from './dry-run.ts';

type CreateTopicResult = Decoded<typeof CreateTopics.response>['topics'][number];

const MAX_TOPICS_PER_BATCH = 100;
/** How long the controller may take to create the topics. */
const TIMEOUT_MS = 3000;
/**
 * A controller refuses a whole request that needs over 10,000 metadata records. Each topic, partition and config key
 * needs one.
 */
const MAX_METADATA_RECORDS = 5000;
const metadataRecordsFor = ({ partitions, config }: NewTopic) =>
  1 + Math.max(partitions, 1) + Object.keys(config).length;

const toRequest = (topics: NewTopic[], validateOnly = false) => ({
  topics: topics.map(({ name, partitions, replicationFactor, config }) => ({
    name,
    partitions,
    replicationFactor,
    assignments: [],
    configs: Object.entries(config).map(([key, value]) => ({ name: key, value })),
  })),
  timeoutMs: TIMEOUT_MS,
  validateOnly,
});

/** Splits a batch into requests in which no topic can make another fail, by its size or by having the same name. */
function splitIntoRequests(topics: readonly NewTopic[]): NewTopic[][] {
  const parts: NewTopic[][] = [];
  let records = 0;
  for (const topic of topics) {
    const part = parts.at(-1);
    records += metadataRecordsFor(topic);
    if (part && records <= MAX_METADATA_RECORDS && !part.some(({ name }) => name === topic.name)) {
      part.push(topic);
    } else {
      parts.push([topic]);
      records = metadataRecordsFor(topic);
    }
  }
  return parts;
}

function assertEncodable(topic: NewTopic): void {
  try {
    encode(CreateTopics.request, toRequest([topic]), true, CreateTopics.versions[1]);
  } catch {
    const problem = 'partitions, replicationFactor or a config entry is too large for Kafka: lower it';
    throw new BrokerError('Refused', `cannot create topic "${topic.name}": ${problem}`);
  }
}

async function send(
  node: BrokerNode,
  topics: NewTopic[],
  validateOnly = false,
): Promise<(CreateTopicResult | Error)[]> {
  const results = (await node.writes.send(CreateTopics, toRequest(topics, validateOnly))).topics;
  return topics.map(({ name }) => results.find((result) => result.name === name) ?? missingFromResponse(name));
}

function assertAccepted({ name, errorCode, errorMessage }: CreateTopicResult): void {
  if (errorCode === ErrorCode.None || errorCode === ErrorCode.TopicAlreadyExists) return;
  throw errorForCode(errorCode, onTopic('create', name, 'Create'), errorMessage);
}

/** Rejects as the creation would. It checks nothing on a broker that might ignore `validateOnly`. */
export async function tryCreateTopic(cluster: Cluster, topic: NewTopic): Promise<void> {
  assertEncodable(topic);
  const controller = await cluster.controller();
  if (!(await honoursDryRuns(controller))) return;
  for (const result of await send(controller, [topic], true)) {
    if (result instanceof Error) throw result;
    assertAccepted(result);
  }
}

/** The creator resolves to false if the topic already existed. In either case, `topics` can see the topic by then. */
export function topicCreator(cluster: Cluster, topics: TopicMetadataCache): BatchedLoad<NewTopic, boolean> {
  const create = batched<NewTopic, CreateTopicResult>(MAX_TOPICS_PER_BATCH, async (batch) => {
    const node = await cluster.controller();
    const parts = splitIntoRequests(batch).map((part) =>
      send(node, part).catch((error: unknown) => part.map(() => error as Error)),
    );
    return (await Promise.all(parts)).flat();
  });

  return async (topic) => {
    assertEncodable(topic);
    const result = await create(topic);
    assertAccepted(result);
    await topics.awaitVisible(topic.name);
    return result.errorCode === ErrorCode.None;
  };
}

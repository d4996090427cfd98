import { batched, leftOut, type Load } from '../../../kafka/batch.ts';
import type { BrokerNode, Cluster } from '../../../kafka/cluster.ts';
import { encode, type Decoded } from '../../../kafka/codec.ts';
import { Code } from '../../../kafka/codes.ts';
import { onTopic, rejection } from '../../../kafka/errors.ts';
import { CreateTopics } from '../../../kafka/protocol.ts';
import type { TopicMetadataCache } from '../../../kafka/topics.ts';
import { BrokerError } from '../../../model/broker-error.ts';
import type { NewTopic } from '../../../model/broker-facts.ts';
import { honoursDryRuns } from './dry-run.ts';

type Outcome = Decoded<typeof CreateTopics.response>['topics'][number];

/** A controller refuses the whole of a request that takes over 10,000 records: one for each topic, partition and key. */
const maxRecords = 5000;
const recordsFor = ({ partitions, config }: NewTopic) => 1 + Math.max(partitions, 1) + Object.keys(config).length;

const toRequest = (topics: NewTopic[], validateOnly = false) => ({
  topics: topics.map(({ name, partitions, replicationFactor, config }) => ({
    name,
    partitions,
    replicationFactor,
    assignments: [],
    configs: Object.entries(config).map(([key, value]) => ({ name: key, value })),
  })),
  timeoutMs: 3000,
  validateOnly,
});

/** Splits a batch so that no topic can fail another, by its size or by having the same name. */
function split(topics: readonly NewTopic[]): NewTopic[][] {
  const parts: NewTopic[][] = [];
  let records = 0;
  for (const topic of topics) {
    const part = parts.at(-1);
    records += recordsFor(topic);
    if (part && records <= maxRecords && !part.some(({ name }) => name === topic.name)) {
      part.push(topic);
    } else {
      parts.push([topic]);
      records = recordsFor(topic);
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

async function send(node: BrokerNode, topics: NewTopic[], validateOnly = false): Promise<(Outcome | Error)[]> {
  const outcomes = (await node.writes.send(CreateTopics, toRequest(topics, validateOnly))).topics;
  return topics.map(({ name }) => outcomes.find((outcome) => outcome.name === name) ?? leftOut(name));
}

function assertAccepted({ name, errorCode, errorMessage }: Outcome): void {
  if (errorCode === Code.None || errorCode === Code.TopicAlreadyExists) return;
  throw rejection(errorCode, onTopic('create', name, 'Create'), errorMessage);
}

export async function tryCreateTopic(cluster: Cluster, topic: NewTopic): Promise<void> {
  assertEncodable(topic);
  const controller = await cluster.controller();
  if (!(await honoursDryRuns(controller))) return;
  for (const outcome of await send(controller, [topic], true)) {
    if (outcome instanceof Error) throw outcome;
    assertAccepted(outcome);
  }
}

/** Whether it resolves to true or false, `topics` can see the topic by then. */
export function topicCreator(cluster: Cluster, topics: TopicMetadataCache): Load<NewTopic, boolean> {
  const create = batched<NewTopic, Outcome>(100, async (batch) => {
    const node = await cluster.controller();
    const parts = split(batch).map((part) =>
      send(node, part).catch((error: unknown) => part.map(() => error as Error)),
    );
    return (await Promise.all(parts)).flat();
  });

  return async (topic) => {
    assertEncodable(topic);
    const outcome = await create(topic);
    assertAccepted(outcome);
    await topics.awaitVisible(topic.name);
    return outcome.errorCode === Code.None;
  };
}

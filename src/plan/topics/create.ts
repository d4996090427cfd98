/** Plans the creation of a topic that the spec lists and the broker does not have. */
import { allVersions, topicsOf } from '../../api/resource.ts';
import type { TopicSpec } from '../../api/spec.ts';
import { normalEvent, type Step } from '../../model/action.ts';
import type { ClusterFacts } from '../../model/broker-facts.ts';
import { sharesPartitions } from '../../model/broker-model.ts';
import type { ConfigValues } from '../../model/config-values.ts';
import { findingOfBrokerProblem, stalled, waiting, type Finding } from '../../model/finding.ts';
import type { Observation } from '../../model/observation.ts';
import { counted } from '../../model/wording.ts';
import { compactedGlobalKey } from './retention.ts';

/** The replication factor if neither the spec nor the driver gives one. */
const DEFAULT_REPLICATION = 3;

/**
 * A finding if the cluster has fewer hosts than the topic needs replicas. `hostNoun` is "broker" or "bookie", for the
 * message.
 */
export function tooFewReplicaHosts(
  hostNoun: string,
  { brokers: { length }, hidden }: ClusterFacts,
  name: string,
  replicas: number,
): Finding | undefined {
  if (hidden) return findingOfBrokerProblem(hidden);
  const message = `topic "${name}" needs ${replicas} replicas, but the cluster has ${counted(length, hostNoun)}: add ${hostNoun}s, or set its replicationFactor to ${length}`;
  return replicas > length ? stalled('TooFewBrokers', message) : undefined;
}

export function planTopicCreation(
  observed: Observation,
  cluster: ClusterFacts,
  topic: TopicSpec,
  declared: ConfigValues,
): Step {
  const { driver } = observed;
  const { spec } = observed.resource;
  const { name } = topic;
  const replicationFactor =
    topic.replicationFactor ?? driver.defaultReplicas(cluster.brokers.length, declared) ?? DEFAULT_REPLICATION;
  const readers = allVersions(spec).filter((eventType) => topicsOf(eventType).includes(name));
  const onlyGlobal = readers.length > 0 && readers.every(({ ordering }) => ordering === 'Global');
  const unpartitioned = sharesPartitions(driver) && topic.partitions === undefined;
  const partitions = topic.partitions ?? (onlyGlobal || unpartitioned ? 1 : undefined);
  if (partitions === undefined) {
    const message = `topic "${name}" does not exist yet, so it needs a size: set its partitions`;
    return { finding: stalled('PartitionsRequired', message) };
  }

  const tooFewHosts = tooFewReplicaHosts(
    driver.replicaHost,
    cluster,
    name,
    driver.replicaHostsFor(declared, replicationFactor),
  );
  if (tooFewHosts) return { finding: tooFewHosts };
  const invalid =
    driver.validateConfig(topic, declared, replicationFactor) ?? compactedGlobalKey(observed, name, declared);
  if (invalid) return { finding: invalid };

  const config = { ...driver.topicDefaults(spec, replicationFactor), ...declared };
  const newTopic = { name, partitions, ...(unpartitioned && { unpartitioned }), replicationFactor, config };
  const size = `${counted(partitions, 'partition')} and ${counted(replicationFactor, 'replica')}`;
  const event = normalEvent('TopicCreated', `Created topic "${name}" with ${size}`);
  return {
    actions: [{ do: 'CreateTopic', topic: newTopic, declared, event }],
    finding: waiting('CreatingTopic', `creating topic "${name}"`),
  };
}

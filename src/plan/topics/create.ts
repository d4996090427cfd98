import type { ClusterFacts } from '../../api/facts.ts';
import { allVersions, topicsOf } from '../../api/resource.ts';
import type { TopicSpec } from '../../api/spec.ts';
import { normal, type Step } from '../action.ts';
import { fromBroker, stalled, waiting, type Finding } from '../finding.ts';
import type { Observation } from '../observation.ts';
import type { Platform } from '../platform.ts';
import type { Settings } from '../settings.ts';
import { counted } from '../wording.ts';
import { compactedGlobalKey } from './retention.ts';

const DEFAULT_REPLICATION = 3;

export function tooFewStores(
  { store }: Platform,
  { brokers: { length }, hidden }: ClusterFacts,
  name: string,
  replicas: number,
): Finding | undefined {
  if (hidden) return fromBroker(hidden);
  const message = `topic "${name}" needs ${replicas} replicas, but the cluster has ${counted(length, store)}: add ${store}s, or set its replicationFactor to ${length}`;
  return replicas > length ? stalled('TooFewBrokers', message) : undefined;
}

export function create(observed: Observation, cluster: ClusterFacts, topic: TopicSpec, declared: Settings): Step {
  const { platform } = observed;
  const { spec } = observed.resource;
  const { name } = topic;
  const replicationFactor =
    topic.replicationFactor ?? platform.defaultReplicas?.(cluster.brokers.length, declared) ?? DEFAULT_REPLICATION;
  const readers = allVersions(spec).filter((eventType) => topicsOf(eventType).includes(name));
  const onlyGlobal = readers.length > 0 && readers.every(({ ordering }) => ordering === 'Global');
  const unpartitioned = platform.sharesPartitions && topic.partitions === undefined;
  const partitions = topic.partitions ?? (onlyGlobal || unpartitioned ? 1 : undefined);
  if (partitions === undefined) {
    const message = `topic "${name}" does not exist yet, so it needs a size: set its partitions`;
    return { finding: stalled('PartitionsRequired', message) };
  }
  const finding =
    tooFewStores(platform, cluster, name, platform.storesFor(declared, replicationFactor)) ??
    platform.faultOf(topic, declared, replicationFactor) ??
    compactedGlobalKey(observed, name, declared);
  if (finding) return { finding };
  const config = { ...platform.topicDefaults(spec, replicationFactor), ...declared };
  const size = `${counted(partitions, 'partition')} and ${counted(replicationFactor, 'replica')}`;
  const note = normal('TopicCreated', `Created topic "${name}" with ${size}`);
  return {
    actions: [
      {
        do: 'CreateTopic',
        topic: { name, partitions, ...(unpartitioned && { unpartitioned }), replicationFactor, config },
        declared,
        note,
      },
    ],
    finding: waiting('CreatingTopic', `creating topic "${name}"`),
  };
}

import { topicsOf } from '../../api/resource.ts';
import type { Spec, TopicSpec } from '../../api/spec.ts';
import { normal, type Step } from '../action.ts';
import { stalled, waiting, type Finding } from '../finding.ts';
import { MIN_IN_SYNC, topicDefaults } from '../profiles.ts';
import type { Settings } from '../settings.ts';
import { counted } from '../wording.ts';

const DEFAULT_REPLICATION = 3;

export function tooFewBrokers(name: string, replicas: number, brokers: number): Finding | undefined {
  const message = `topic "${name}" needs ${replicas} replicas, but the cluster has ${counted(brokers, 'broker')}: add brokers, or set its replicationFactor to ${brokers}`;
  return replicas > brokers ? stalled('TooFewBrokers', message) : undefined;
}

/** Kafka would accept this. */
export function unwritable(name: string, declared: Settings, replicas: number): Finding | undefined {
  const message = `topic "${name}" has ${MIN_IN_SYNC} above its ${counted(replicas, 'replica')}: lower it, or raise replicationFactor`;
  return Number(declared[MIN_IN_SYNC]) > replicas ? stalled('InvalidSpec', message) : undefined;
}

export function create(spec: Spec, topic: TopicSpec, declared: Settings, brokers: number): Step {
  const { name, replicationFactor = DEFAULT_REPLICATION } = topic;
  const readers = spec.eventTypes.filter((eventType) => topicsOf(eventType).includes(name));
  const onlyGlobal = readers.length > 0 && readers.every(({ ordering }) => ordering === 'Global');
  const partitions = topic.partitions ?? (onlyGlobal ? 1 : undefined);
  if (partitions === undefined) {
    const message = `topic "${name}" does not exist yet, so it needs a size: set its partitions`;
    return { finding: stalled('PartitionsRequired', message) };
  }
  const finding = tooFewBrokers(name, replicationFactor, brokers) ?? unwritable(name, declared, replicationFactor);
  if (finding) return { finding };
  const config = { ...topicDefaults(spec.profile, replicationFactor), ...declared };
  const size = `${counted(partitions, 'partition')} and ${counted(replicationFactor, 'replica')}`;
  const note = normal('TopicCreated', `Created topic "${name}" with ${size}`);
  return {
    actions: [{ do: 'CreateTopic', topic: { name, partitions, replicationFactor, config }, declared, note }],
    finding: waiting('CreatingTopic', `creating topic "${name}"`),
  };
}

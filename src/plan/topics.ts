import { topicsOf } from '../api/resource.ts';
import type { Spec, TopicSpec } from '../api/spec.ts';
import type { TopicStatus } from '../api/status.ts';
import { normal, type Action } from './action.ts';
import { fromBroker, stalled, unseen, waiting, type Finding } from './finding.ts';
import type { BrokerView, TopicView } from './observation.ts';
import { MIN_IN_SYNC, topicDefaults } from './profiles.ts';
import { readSettings, type Settings } from './settings.ts';
import { configChanges } from './topic-config.ts';
import { counted } from './wording.ts';

const DEFAULT_REPLICATION = 3;

export interface TopicPlan {
  actions: Action[];
  findings: Finding[];
  status: TopicStatus;
}

const replicationOf = ({ partitions }: TopicView) => Math.min(...partitions.map(({ replicas }) => replicas.length));

function refusalToCreate(topic: TopicSpec, config: Settings, replicas: number, brokers: number): Finding | undefined {
  if (replicas > brokers) {
    return stalled(
      'TooFewBrokers',
      `topic "${topic.name}" needs ${replicas} replicas, but the cluster has ${counted(brokers, 'broker')}: add brokers, or set its replicationFactor to ${brokers}`,
    );
  }
  // Kafka would accept this.
  if (Number(config[MIN_IN_SYNC]) > replicas) {
    return stalled(
      'InvalidSpec',
      `topic "${topic.name}" has ${MIN_IN_SYNC} above its ${counted(replicas, 'replica')}: lower it, or raise replicationFactor`,
    );
  }
  return undefined;
}

function create(spec: Spec, topic: TopicSpec, declared: Settings, brokers: number): Action | Finding {
  const { name, replicationFactor = DEFAULT_REPLICATION } = topic;
  const readers = spec.eventTypes.filter((eventType) => topicsOf(eventType).includes(name));
  const onlyGlobal = readers.length > 0 && readers.every(({ ordering }) => ordering === 'Global');
  const partitions = topic.partitions ?? (onlyGlobal ? 1 : undefined);
  if (partitions === undefined) {
    return stalled('PartitionsRequired', `topic "${name}" does not exist yet, so it needs a size: set its partitions`);
  }
  const config = { ...topicDefaults(spec.profile, replicationFactor), ...declared };
  const size = `${counted(partitions, 'partition')} and ${counted(replicationFactor, 'replica')}`;
  return (
    refusalToCreate(topic, config, replicationFactor, brokers) ?? {
      do: 'CreateTopic',
      topic: { name, partitions, replicationFactor, config },
      note: normal('TopicCreated', `Created topic "${name}" with ${size}`),
    }
  );
}

function differences(spec: Spec, topic: TopicSpec, declared: Settings, actual: TopicView): Finding[] {
  const { name, partitions, replicationFactor } = topic;
  const findings: Finding[] = [];
  const count = actual.partitions.length;
  if (partitions !== undefined && partitions !== count) {
    const message = `topic "${name}" has ${counted(count, 'partition')}, not ${partitions}: set partitions to ${count}`;
    findings.push(stalled(partitions < count ? 'TooManyPartitions' : 'GrowthRefused', message));
  }
  const replicas = replicationOf(actual);
  if (replicationFactor !== undefined && replicationFactor !== replicas) {
    const message = `topic "${name}" has ${counted(replicas, 'replica')}, not ${replicationFactor}: set replicationFactor to ${replicas}`;
    findings.push(stalled('ReplicationDiffers', message));
  }
  if (actual.config?.known === false) findings.push(fromBroker(actual.config.problem));
  if (actual.config?.known) {
    const changes = Object.keys(configChanges(spec.profile, replicas, declared, actual.config.value));
    const message = `topic "${name}" differs from the spec in ${changes.join(', ')}: change the topic, or its config`;
    if (changes.length > 0) findings.push(stalled('ConfigDiffers', message));
  }
  return findings;
}

export function planTopic(spec: Spec, name: string, broker: BrokerView): TopicPlan {
  const answer = broker.topics.get(name);
  const actual = answer?.known ? answer.value : undefined;
  const status = {
    name,
    ...(actual && { partitions: actual.partitions.length, replicationFactor: replicationOf(actual) }),
  };
  const found = (...findings: Finding[]) => ({ actions: [], findings, status });
  if (answer?.known === false) return found(unseen(answer.problem));

  const topic = spec.topics.find((listed) => listed.name === name);
  if (!topic) {
    const missing = `topic "${name}" does not exist: create it, or list it under topics`;
    return actual ? found() : found(waiting('TopicMissing', missing));
  }
  const declared = readSettings(`topics["${name}"].config`, topic.config);
  if (declared.finding) return found(declared.finding);
  if (actual) return found(...differences(spec, topic, declared.value, actual));
  const outcome = create(spec, topic, declared.value, broker.cluster.brokers.length);
  if ('kind' in outcome) return found(outcome);
  return { ...found(waiting('CreatingTopic', `creating topic "${name}"`)), actions: [outcome] };
}

/** Brings a Kafka topic's config to the spec and the profile. */
import type { Step } from '../../../model/action.ts';
import type { TopicConfig } from '../../../model/broker-facts.ts';
import type { ConfigValues } from '../../../model/config-values.ts';
import { findingOfBrokerProblem, stalled, waiting, type Finding } from '../../../model/finding.ts';
import type { ManagedTopic } from '../../../model/managed-topic.ts';
import { counted } from '../../../model/wording.ts';
import { change, majorityOf } from '../../../plan/topics/config.ts';
import { replicationOf } from '../../../plan/topics/topic-context.ts';
import { MIN_IN_SYNC, UNCLEAN_ELECTION } from './profiles.ts';

export const minInSyncOf = (config: TopicConfig) => Number(config[MIN_IN_SYNC]?.value ?? 1);

/** Redpanda accepts the profile's two keys, and never reports them: it has no use for either. */
export const isIgnored = (config: TopicConfig, key: string) =>
  (key === MIN_IN_SYNC || key === UNCLEAN_ELECTION) && config[key] === undefined;

const withoutIgnored = (config: TopicConfig, settings: ConfigValues): ConfigValues =>
  Object.fromEntries(Object.entries(settings).filter(([key]) => !isIgnored(config, key)));

/** Kafka would accept this. */
export function unwritable(name: string, declared: ConfigValues, replicas: number): Finding | undefined {
  const message = `topic "${name}" has ${MIN_IN_SYNC} above its ${counted(replicas, 'replica')}: lower it, or raise replicationFactor`;
  return Number(declared[MIN_IN_SYNC]) > replicas ? stalled('InvalidSpec', message) : undefined;
}

/** On a topic that exists, a profile only strengthens. A minimum rises only when every replica is there to meet it. */
function minimum(subject: ManagedTopic, config: TopicConfig): Step {
  const { observed, topic, declared, actual } = subject;
  const replicas = topic.replicationFactor ?? replicationOf(actual);
  const finding = unwritable(topic.name, declared, replicas);
  if (finding) return { finding };
  if (isIgnored(config, MIN_IN_SYNC)) return {};
  const present = minInSyncOf(config);
  const floor = observed.resource.spec.profile === 'Durable' ? majorityOf(replicas) : 1;
  const wanted = declared[MIN_IN_SYNC] ?? String(Math.max(present, floor));
  const ready = actual.partitions.every(
    (it) => it.inSync.length === it.replicas.length && it.inSync.length >= replicas,
  );
  if (ready || !(Number(wanted) > present)) return change(subject, config, { [MIN_IN_SYNC]: wanted });
  // Someone's reassignment makes a topic look more replicated than it is, and that is nothing to report.
  if (topic.replicationFactor === undefined && declared[MIN_IN_SYNC] === undefined) return {};
  const message = `waiting for every replica of topic "${topic.name}" to be in sync, to raise ${MIN_IN_SYNC} to ${wanted}`;
  return { finding: waiting('ChangingTopic', message) };
}

export function configure(subject: ManagedTopic): Step[] {
  const { observed, declared, actual } = subject;
  const durable = observed.resource.spec.profile === 'Durable';
  if (!actual.config || (!durable && Object.keys(declared).length === 0)) return [];
  if (!actual.config.known) return [{ finding: findingOfBrokerProblem(actual.config.problem) }];
  const config = actual.config.value;
  const others = Object.fromEntries(Object.entries(declared).filter(([key]) => key !== MIN_IN_SYNC));
  return [
    change(subject, config, withoutIgnored(config, others)),
    minimum(subject, config),
    durable && !(UNCLEAN_ELECTION in declared)
      ? change(subject, config, withoutIgnored(config, { [UNCLEAN_ELECTION]: 'false' }))
      : {},
  ];
}

/** Some of it waits for replicas to move or catch up, so no single plan shows it all. */
export function finalConfig({ observed, topic, actual, declared }: ManagedTopic): ConfigValues {
  const config = actual.config?.known ? actual.config.value : {};
  const present = replicationOf(actual);
  const least = minInSyncOf(config);
  const replicas = topic.replicationFactor ?? present;
  const durable = observed.resource.spec.profile === 'Durable';
  const lowered = replicas < present ? Math.min(least, majorityOf(replicas)) : least;
  return withoutIgnored(config, {
    [MIN_IN_SYNC]: String(Math.max(lowered, durable ? majorityOf(replicas) : 1)),
    ...(durable && { [UNCLEAN_ELECTION]: 'false' }),
    ...declared,
  });
}

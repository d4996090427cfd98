/** Plans the changes that make an existing Kafka topic's config match the spec and the profile. */
import type { Step } from '../../../model/action.ts';
import type { TopicConfig } from '../../../model/broker-facts.ts';
import type { ConfigValues } from '../../../model/config-values.ts';
import { findingOfBrokerProblem, stalled, waiting, type Finding } from '../../../model/finding.ts';
import type { ManagedTopic } from '../../../model/managed-topic.ts';
import { counted } from '../../../model/wording.ts';
import { majorityOf, planConfigChange } from '../../../plan/topics/config.ts';
import { replicationOf } from '../../../plan/topics/topic-context.ts';
import { MIN_IN_SYNC, UNCLEAN_ELECTION } from './profiles.ts';

export const minInSyncOf = (config: TopicConfig) => Number(config[MIN_IN_SYNC]?.value ?? 1);

/**
 * Whether the broker ignores a key. Redpanda accepts the profile's two keys but has no use for them, and never reports
 * them.
 */
export const isUnsupported = (config: TopicConfig, key: string) =>
  (key === MIN_IN_SYNC || key === UNCLEAN_ELECTION) && config[key] === undefined;

const withoutUnsupported = (config: TopicConfig, settings: ConfigValues): ConfigValues =>
  Object.fromEntries(Object.entries(settings).filter(([key]) => !isUnsupported(config, key)));

/**
 * Refuses a `min.insync.replicas` above the replica count. Kafka would accept it, and every write with `acks=all` would
 * fail.
 */
export function validateMinInSync(name: string, declared: ConfigValues, replicas: number): Finding | undefined {
  const message = `topic "${name}" has ${MIN_IN_SYNC} above its ${counted(replicas, 'replica')}: lower it, or raise replicationFactor`;
  return Number(declared[MIN_IN_SYNC]) > replicas ? stalled('InvalidSpec', message) : undefined;
}

/**
 * On an existing topic, the profile may raise the minimum but never lowers it. The minimum is raised only when every
 * replica is in sync, so that the change cannot stop writes.
 */
function planMinInSync(managed: ManagedTopic, config: TopicConfig): Step {
  const { observed, topic, declared, actual } = managed;
  const replicas = topic.replicationFactor ?? replicationOf(actual);
  const finding = validateMinInSync(topic.name, declared, replicas);
  if (finding) return { finding };
  if (isUnsupported(config, MIN_IN_SYNC)) return {};
  const present = minInSyncOf(config);
  const profileMinimum = observed.resource.spec.profile === 'Durable' ? majorityOf(replicas) : 1;
  const wanted = declared[MIN_IN_SYNC] ?? String(Math.max(present, profileMinimum));
  const allInSync = actual.partitions.every(
    (partition) => partition.inSync.length === partition.replicas.length && partition.inSync.length >= replicas,
  );
  const raises = Number(wanted) > present;
  if (allInSync || !raises) return planConfigChange(managed, config, { [MIN_IN_SYNC]: wanted });
  // During someone else's reassignment, a topic seems to have more replicas than it will keep. If the spec asks for
  // neither value, that is not worth reporting.
  if (topic.replicationFactor === undefined && declared[MIN_IN_SYNC] === undefined) return {};
  const message = `waiting for every replica of topic "${topic.name}" to be in sync, to raise ${MIN_IN_SYNC} to ${wanted}`;
  return { finding: waiting('ChangingTopic', message) };
}

export function configure(managed: ManagedTopic): Step[] {
  const { observed, declared, actual } = managed;
  const durable = observed.resource.spec.profile === 'Durable';
  if (!actual.config || (!durable && Object.keys(declared).length === 0)) return [];
  if (!actual.config.known) return [{ finding: findingOfBrokerProblem(actual.config.problem) }];
  const config = actual.config.value;
  const others = Object.fromEntries(Object.entries(declared).filter(([key]) => key !== MIN_IN_SYNC));
  return [
    planConfigChange(managed, config, withoutUnsupported(config, others)),
    planMinInSync(managed, config),
    durable && !(UNCLEAN_ELECTION in declared)
      ? planConfigChange(managed, config, withoutUnsupported(config, { [UNCLEAN_ELECTION]: 'false' }))
      : {},
  ];
}

/**
 * Returns the config that the topic will end up with. No single plan shows all of it, because some changes wait for
 * replicas to move or catch up.
 */
export function finalConfig({ observed, topic, actual, declared }: ManagedTopic): ConfigValues {
  const config = actual.config?.known ? actual.config.value : {};
  const present = replicationOf(actual);
  const currentMinimum = minInSyncOf(config);
  const replicas = topic.replicationFactor ?? present;
  const durable = observed.resource.spec.profile === 'Durable';
  const lowered = replicas < present ? Math.min(currentMinimum, majorityOf(replicas)) : currentMinimum;
  return withoutUnsupported(config, {
    [MIN_IN_SYNC]: String(Math.max(lowered, durable ? majorityOf(replicas) : 1)),
    ...(durable && { [UNCLEAN_ELECTION]: 'false' }),
    ...declared,
  });
}

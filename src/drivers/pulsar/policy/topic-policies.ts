/**
 * Plans the changes that make a Pulsar topic's policies match the spec and the profile. On an existing topic, the
 * profile may strengthen a policy but never weakens one.
 */
import { MINIMUM_RETENTION_PREFIX, POLICY_TYPES } from '../../../api/brokers/pulsar.ts';
import type { Spec, TopicSpec } from '../../../api/spec.ts';
import type { Step } from '../../../model/action.ts';
import type { ConfigValues } from '../../../model/config-values.ts';
import type { ReplicationStep } from '../../../model/driver-policy.ts';
import { findingOfBrokerProblem, stalled, type Finding } from '../../../model/finding.ts';
import type { ManagedTopic } from '../../../model/managed-topic.ts';
import { readersOf } from '../../../plan/growth/readers.ts';
import { differingConfig, planConfigChange, valuesOf } from '../../../plan/topics/config.ts';
import { tooFewReplicaHosts } from '../../../plan/topics/create.ts';

const QUORUM_KEYS = ['bookkeeperEnsemble', 'bookkeeperWriteQuorum', 'bookkeeperAckQuorum'];
const MINUTES_PER_WEEK = 7 * 24 * 60;
/**
 * By default, Pulsar deletes a message as soon as no subscription needs it. A week matches Kafka's default retention.
 */
const DEFAULT_RETENTION = {
  retentionTimeInMinutes: `${MINIMUM_RETENTION_PREFIX}${MINUTES_PER_WEEK}`,
  retentionSizeInMB: '-1',
};
/** A person is unlikely to choose exactly this list, so the operator assumes that it set the value itself. */
const ALL_BUT_SHARED = 'Exclusive,Failover,Key_Shared';

export const configKeys = [
  ...QUORUM_KEYS,
  ...Object.keys(DEFAULT_RETENTION),
  'deleteWhileInactive',
  'subscriptionTypesEnabled',
  // This key, `marked` and `createdWithReplicas` are not policies of Pulsar. The driver's admin client derives them.
  'deduplicationByDefault',
  'compactionThreshold',
  'messageTTL',
  'marked',
  'createdWithReplicas',
];

/**
 * A majority of the replicas. Unlike on Kafka, that may be all of them, since a spare bookie replaces one that is lost.
 */
export const durableAckQuorum = (replicas: number) => Math.floor(replicas / 2) + 1;

const ackQuorumOf = ({ profile }: Spec, replicas: number) => (profile === 'Durable' ? durableAckQuorum(replicas) : 1);

/**
 * Writes stop when a bookie of the ensemble is lost and no other can replace it, whatever the ack quorum is. On three
 * bookies, a topic therefore gets two replicas, unless its config asks for more. A smaller cluster cannot both keep two
 * copies and have a spare bookie, so it gets no special default.
 */
export function defaultReplicas(bookies: number, { bookkeeperEnsemble, bookkeeperAckQuorum }: ConfigValues) {
  const asksForMore = Number(bookkeeperEnsemble) > 2 || Number(bookkeeperAckQuorum) > 2;
  return bookies === 3 && !asksForMore ? 2 : undefined;
}

export const topicDefaults = (spec: Spec, replicas: number): ConfigValues => ({
  bookkeeperEnsemble: String(replicas),
  bookkeeperWriteQuorum: String(replicas),
  bookkeeperAckQuorum: String(ackQuorumOf(spec, replicas)),
  deleteWhileInactive: 'false',
  ...DEFAULT_RETENTION,
});

const VALUE_FORMATS = {
  number: [/^-?\d{1,15}$/, 'a whole number'],
  boolean: [/^(true|false)$/i, 'true or false'],
  types: [
    /^((Exclusive|Failover|Key_Shared|Shared)\s*(,\s*|$))*$/,
    'a list of Exclusive, Failover, Key_Shared or Shared, separated by commas',
  ],
} as const;

/** Reports the first declared policy that is unknown, malformed or inconsistent with the replication factor. */
export function faultOf({ name }: TopicSpec, declared: ConfigValues, replicas: number): Finding | undefined {
  const invalid = (key: string, what: string) =>
    stalled('InvalidSpec', `topics["${name}"].config["${key}"] must be ${what}`);
  const unknownKey = Object.keys(declared).find((key) => !Object.hasOwn(POLICY_TYPES, key));
  if (unknownKey !== undefined)
    return invalid(unknownKey, `a topic policy: use one of ${Object.keys(POLICY_TYPES).join(', ')}`);
  for (const [key, type] of Object.entries(POLICY_TYPES)) {
    const [form, what] = VALUE_FORMATS[type];
    if (declared[key] !== undefined && !form.test(declared[key])) return invalid(key, what);
  }
  const { bookkeeperAckQuorum = 1, bookkeeperEnsemble = replicas } = declared;
  if (Number(bookkeeperAckQuorum) < 1 || Number(bookkeeperAckQuorum) > replicas)
    return invalid('bookkeeperAckQuorum', `from 1 to its ${replicas} replicas`);
  if (Number(bookkeeperEnsemble) < replicas) return invalid('bookkeeperEnsemble', `at least its ${replicas} replicas`);
  const zeros = Object.keys(DEFAULT_RETENTION).filter((key) => declared[key] === '0');
  return zeros.length === 1 ? invalid(zeros.join(), '-1 for no limit, unless both retention keys are 0') : undefined;
}

const currentPolicies = ({ actual: { config } }: ManagedTopic) => (config?.known ? valuesOf(config.value) : {});

function wantedQuorums(managed: ManagedTopic): ConfigValues {
  const { observed, topic, declared } = managed;
  const current = currentPolicies(managed);
  const ensemble = Number(current.bookkeeperEnsemble);
  const replicas = Number(current.bookkeeperWriteQuorum);
  const acks = Number(current.bookkeeperAckQuorum);
  const wanted = topic.replicationFactor ?? Number(current.createdWithReplicas ?? replicas);
  const profileAcks = ackQuorumOf(observed.resource.spec, wanted);
  return {
    bookkeeperEnsemble: declared.bookkeeperEnsemble ?? String(wanted === replicas ? ensemble : wanted),
    bookkeeperWriteQuorum: String(wanted),
    bookkeeperAckQuorum:
      declared.bookkeeperAckQuorum ?? String(wanted < replicas ? profileAcks : Math.max(acks, profileAcks)),
  };
}

/**
 * The bookies are counted first, because Pulsar accepts a policy that needs more of them than exist, and then cannot
 * load the topic.
 */
export function replicate(managed: ManagedTopic): ReplicationStep {
  const { broker, topic, declared, actual } = managed;
  if (!actual.config?.known) return {};
  const wanted = wantedQuorums(managed);
  const needsBookies = Object.keys(differingConfig(actual.config.value, wanted)).some(
    (key) => key !== 'bookkeeperAckQuorum',
  );
  const invalid = faultOf(topic, declared, Number(wanted.bookkeeperWriteQuorum));
  if (invalid) return { finding: invalid };
  const ensemble = Number(wanted.bookkeeperEnsemble);
  const shortage = needsBookies ? tooFewReplicaHosts('bookie', broker.cluster, topic.name, ensemble) : undefined;
  if (shortage) return { finding: shortage };
  return planConfigChange(managed, actual.config.value, wanted);
}

/**
 * Whether the Shared subscription type can be forbidden. The policy applies to every subscription of the topic, so it
 * is set only while no subscription is Shared or might be.
 */
function canForbidShared({ observed, broker, topic, actual }: ManagedTopic): boolean {
  const readers = readersOf(observed, broker.cluster.id, topic.name);
  const readerGroups = new Set(readers.map(({ groupId }) => groupId));
  const others = (actual.groups ?? []).filter(({ id }) => !readerGroups.has(id));
  const orderings = [
    ...readers.map(({ eventType }) => eventType.ordering),
    ...others.map(({ strongestOrdering }) => strongestOrdering ?? 'None'),
  ];
  return readers.length > 0 && !orderings.includes('None');
}

/** The policies that the operator sets on its own, to keep Pulsar's defaults from losing or reordering messages. */
function protectivePolicies(managed: ManagedTopic): ConfigValues {
  const current = currentPolicies(managed);
  const { subscriptionTypesEnabled: types = '' } = current;
  const { declared } = managed;
  // Only an explicit 0 counts as no retention. A value that could not be read does not.
  const keepsNothing = Object.keys(DEFAULT_RETENTION).some((key) => current[key] === '0');
  const retains = !keepsNothing || declared.retentionTimeInMinutes === '0';
  // Deduplication drops messages of some clients, so it stays on only where a person has chosen it.
  const dropsDeduplication = current.deduplicationByDefault === 'true' && declared.deduplicationEnabled === undefined;
  return {
    deleteWhileInactive: 'false',
    ...(!retains && DEFAULT_RETENTION),
    ...(dropsDeduplication && { deduplicationByDefault: 'false' }),
    ...(['', ALL_BUT_SHARED].includes(types) && {
      subscriptionTypesEnabled: canForbidShared(managed) ? ALL_BUT_SHARED : '',
    }),
  };
}

/** The declared policies, normalised for comparison. The quorums are left out, because `replicate` sets them. */
function declaredPolicies({ declared }: ManagedTopic): ConfigValues {
  const policies = { ...declared };
  if (declared.subscriptionTypesEnabled !== undefined) {
    const types = declared.subscriptionTypesEnabled.split(/[\s,]+/).filter(Boolean);
    policies.subscriptionTypesEnabled = types.sort().join();
  }
  return Object.fromEntries(Object.entries(policies).filter(([key]) => !QUORUM_KEYS.includes(key)));
}

export function configure(managed: ManagedTopic): Step[] {
  const { topic, declared, actual } = managed;
  if (!actual.config) return [];
  if (!actual.config.known) return [{ finding: findingOfBrokerProblem(actual.config.problem) }];
  const isValid = !faultOf(topic, declared, Number(wantedQuorums(managed).bookkeeperWriteQuorum));
  const config = actual.config.value;
  // Pulsar has no topic ids, so the operator stores one in the topic's properties. Without it, a topic that was deleted
  // and created again would look the same.
  const markActions =
    config.marked?.value === 'false'
      ? [{ do: 'Configure', topic: topic.name, changes: { marked: 'true' } } as const]
      : [];
  return [
    planConfigChange(managed, config, { ...protectivePolicies(managed), ...(isValid && declaredPolicies(managed)) }),
    { actions: markActions },
  ];
}

export const finalConfig = (managed: ManagedTopic) => ({
  ...protectivePolicies(managed),
  ...declaredPolicies(managed),
  ...wantedQuorums(managed),
});

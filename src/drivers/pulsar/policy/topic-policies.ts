/** Brings a topic's policies to the spec and the profile. On a topic that exists, a profile only strengthens. */
import { AT_LEAST, POLICY_TYPES } from '../../../api/brokers/pulsar.ts';
import type { Spec, TopicSpec } from '../../../api/spec.ts';
import type { Step } from '../../../model/action.ts';
import type { ConfigValues } from '../../../model/config-values.ts';
import type { ReplicationStep } from '../../../model/driver-policy.ts';
import { findingOfBrokerProblem, stalled, type Finding } from '../../../model/finding.ts';
import type { ManagedTopic } from '../../../model/managed-topic.ts';
import { readersOf } from '../../../plan/growth/readers.ts';
import { change, differing, valuesOf } from '../../../plan/topics/config.ts';
import { tooFewStores } from '../../../plan/topics/create.ts';

const QUORUMS = ['bookkeeperEnsemble', 'bookkeeperWriteQuorum', 'bookkeeperAckQuorum'];
/** A stock broker keeps nothing that no subscription waits for. This is as long as Kafka keeps records. */
const RETENTION = { retentionTimeInMinutes: `${AT_LEAST}${7 * 24 * 60}`, retentionSizeInMB: '-1' };
/** No person would choose exactly this, in effect, so it is taken to be the operator's own. */
const ALL_BUT_SHARED = 'Exclusive,Failover,Key_Shared';

export const configKeys = [
  ...QUORUMS,
  ...Object.keys(RETENTION),
  'deleteWhileInactive',
  'subscriptionTypesEnabled',
  'deduplicationByDefault',
  'compactionThreshold',
  'messageTTL',
  'marked',
  'createdWithReplicas',
];

/** Unlike on Kafka, this may be all of the replicas, since a spare bookie takes the place of one that is lost. */
export const durableAckQuorum = (replicas: number) => Math.floor(replicas / 2) + 1;

const ackQuorumOf = ({ profile }: Spec, replicas: number) => (profile === 'Durable' ? durableAckQuorum(replicas) : 1);

/**
 * Writes stop when a bookie of the ensemble is lost and no other can take its place, whatever the ack quorum. So three
 * bookies hold two replicas, unless the topic's config asks for more. Fewer cannot both keep two copies and spare a bookie.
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
  ...RETENTION,
});

const FORMS = {
  number: [/^-?\d{1,15}$/, 'a whole number'],
  boolean: [/^(true|false)$/i, 'true or false'],
  types: [
    /^((Exclusive|Failover|Key_Shared|Shared)\s*(,\s*|$))*$/,
    'a list of Exclusive, Failover, Key_Shared or Shared, separated by commas',
  ],
} as const;

export function faultOf({ name }: TopicSpec, declared: ConfigValues, replicas: number): Finding | undefined {
  const invalid = (key: string, what: string) =>
    stalled('InvalidSpec', `topics["${name}"].config["${key}"] must be ${what}`);
  const stray = Object.keys(declared).find((key) => !Object.hasOwn(POLICY_TYPES, key));
  if (stray !== undefined) return invalid(stray, `a topic policy: use one of ${Object.keys(POLICY_TYPES).join(', ')}`);
  for (const [key, type] of Object.entries(POLICY_TYPES)) {
    const [form, what] = FORMS[type];
    if (declared[key] !== undefined && !form.test(declared[key])) return invalid(key, what);
  }
  const { bookkeeperAckQuorum = 1, bookkeeperEnsemble = replicas } = declared;
  if (Number(bookkeeperAckQuorum) < 1 || Number(bookkeeperAckQuorum) > replicas)
    return invalid('bookkeeperAckQuorum', `from 1 to its ${replicas} replicas`);
  if (Number(bookkeeperEnsemble) < replicas) return invalid('bookkeeperEnsemble', `at least its ${replicas} replicas`);
  const zeros = Object.keys(RETENTION).filter((key) => declared[key] === '0');
  return zeros.length === 1 ? invalid(zeros.join(), '-1 for no limit, unless both retention keys are 0') : undefined;
}

const present = ({ actual: { config } }: ManagedTopic) => (config?.known ? valuesOf(config.value) : {});

function quorums(subject: ManagedTopic): ConfigValues {
  const { observed, topic, declared } = subject;
  const now = present(subject);
  const [ensemble, replicas, acks] = QUORUMS.map((key) => Number(now[key])) as [number, number, number];
  const wanted = topic.replicationFactor ?? Number(now.createdWithReplicas ?? replicas);
  const profiles = ackQuorumOf(observed.resource.spec, wanted);
  return {
    bookkeeperEnsemble: declared.bookkeeperEnsemble ?? String(wanted === replicas ? ensemble : wanted),
    bookkeeperWriteQuorum: String(wanted),
    bookkeeperAckQuorum:
      declared.bookkeeperAckQuorum ?? String(wanted < replicas ? profiles : Math.max(acks, profiles)),
  };
}

/** Pulsar accepts a policy that needs more bookies than there are, and then cannot load the topic. */
export function replicate(subject: ManagedTopic): ReplicationStep {
  const { broker, topic, declared, actual } = subject;
  if (!actual.config?.known) return {};
  const wanted = quorums(subject);
  const resizes = Object.keys(differing(actual.config.value, wanted)).some((key) => key !== 'bookkeeperAckQuorum');
  const finding =
    faultOf(topic, declared, Number(wanted.bookkeeperWriteQuorum)) ??
    (resizes ? tooFewStores('bookie', broker.cluster, topic.name, Number(wanted.bookkeeperEnsemble)) : undefined);
  return finding ? { finding } : change(subject, actual.config.value, wanted);
}

/** The policy holds for every subscription of the topic, so it is set only while none is Shared, or could be. */
function keepsSharedOut({ observed, broker, topic, actual }: ManagedTopic): boolean {
  const readers = readersOf(observed, broker.cluster.id, topic.name);
  const ours = new Set(readers.map(({ groupId }) => groupId));
  const others = (actual.groups ?? []).filter(({ id }) => !ours.has(id));
  const orderings = [
    ...readers.map(({ eventType }) => eventType.ordering),
    ...others.map(({ keeps }) => keeps ?? 'None'),
  ];
  return readers.length > 0 && !orderings.includes('None');
}

function protections(subject: ManagedTopic): ConfigValues {
  const now = present(subject);
  const { subscriptionTypesEnabled: types = '' } = now;
  const { declared } = subject;
  // A retention that could not be read is not taken for none.
  const keepsNothing = Object.keys(RETENTION).some((key) => now[key] === '0');
  const retains = !keepsNothing || declared.retentionTimeInMinutes === '0';
  // Deduplication drops messages of some clients, so it stays on only where a person has chosen it.
  const dropsDeduplication = now.deduplicationByDefault === 'true' && declared.deduplicationEnabled === undefined;
  return {
    deleteWhileInactive: 'false',
    ...(!retains && RETENTION),
    ...(dropsDeduplication && { deduplicationByDefault: 'false' }),
    ...(['', ALL_BUT_SHARED].includes(types) && {
      subscriptionTypesEnabled: keepsSharedOut(subject) ? ALL_BUT_SHARED : '',
    }),
  };
}

function declaredPolicies({ declared }: ManagedTopic): ConfigValues {
  const sorted = declared.subscriptionTypesEnabled
    ?.split(/[\s,]+/)
    .filter(Boolean)
    .sort()
    .join();
  return Object.fromEntries(
    Object.entries({ ...declared, ...(sorted !== undefined && { subscriptionTypesEnabled: sorted }) }).filter(
      ([key]) => !QUORUMS.includes(key),
    ),
  );
}

export function configure(subject: ManagedTopic): Step[] {
  const { topic, declared, actual } = subject;
  if (!actual.config) return [];
  if (!actual.config.known) return [{ finding: findingOfBrokerProblem(actual.config.problem) }];
  const usable = !faultOf(topic, declared, Number(quorums(subject).bookkeeperWriteQuorum));
  const config = actual.config.value;
  // Only a topic with a mark can be told from one that was deleted and made again.
  const marks =
    config.marked?.value === 'false'
      ? [{ do: 'Configure', topic: topic.name, changes: { marked: 'true' } } as const]
      : [];
  return [
    change(subject, config, { ...protections(subject), ...(usable && declaredPolicies(subject)) }),
    { actions: marks },
  ];
}

export const finalConfig = (subject: ManagedTopic) => ({
  ...protections(subject),
  ...declaredPolicies(subject),
  ...quorums(subject),
});

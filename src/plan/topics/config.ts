/** Brings a topic's config to the spec and the profile. A key that neither names is never touched. */
import type { TopicConfig } from '../../api/facts.ts';
import type { TopicSpec } from '../../api/spec.ts';
import { normal, type Step } from '../action.ts';
import { fromBroker, waiting } from '../finding.ts';
import { majorityOf, MIN_IN_SYNC, UNCLEAN_ELECTION } from '../profiles.ts';
import { readSettings, type Settings } from '../settings.ts';
import { unwritable } from './create.ts';
import { replicationOf, type Subject } from './subject.ts';

export const CLEANUP_POLICY = 'cleanup.policy';
export const THROTTLED_LEADERS = 'leader.replication.throttled.replicas';
export const THROTTLED_FOLLOWERS = 'follower.replication.throttled.replicas';

export const declaredConfig = ({ name, config }: TopicSpec) => readSettings(`topics["${name}"].config`, config);

/** The keys that a plan for this topic looks at. */
export function configKeys(topic: TopicSpec): string[] {
  const declared = Object.keys(declaredConfig(topic).value ?? {});
  return [
    ...new Set([CLEANUP_POLICY, MIN_IN_SYNC, UNCLEAN_ELECTION, THROTTLED_LEADERS, THROTTLED_FOLLOWERS, ...declared]),
  ];
}

export const minInSyncOf = (config: TopicConfig) => Number(config[MIN_IN_SYNC]?.value ?? 1);

/** Kafka normalises what it stores: `0.50` comes back as `0.5`, `TRUE` as `true`, and `a, b` as `a,b`. */
function normalised(value: string): string {
  if (/^[+-]?\d+$/.test(value)) return BigInt(value).toString();
  if (value !== '' && Number.isFinite(Number(value))) return String(Number(value));
  return /^(true|false)$/i.test(value) ? value.toLowerCase() : value.replace(/\s*,\s*/g, ',');
}

export function differing(config: TopicConfig, wanted: Settings): Settings {
  const differs = ([key, value]: [string, string]) =>
    !config[key] || normalised(config[key].value) !== normalised(value);
  return Object.fromEntries(Object.entries(wanted).filter(differs));
}

/** All of the keys change together: half of a change to retention and clean-up could delete data. */
function change({ topic: { name } }: Subject, config: TopicConfig, wanted: Settings): Step {
  const changes = differing(config, wanted);
  const what = Object.entries(changes)
    .map(([key, value]) => `${key} from ${config[key]?.value ?? 'unset'} to ${value}`)
    .join(', ');
  if (what === '') return {};
  const note = normal('TopicConfigured', `Changed topic "${name}": ${what}`);
  return {
    actions: [{ do: 'Configure', topic: name, changes, note }],
    finding: waiting('ChangingTopic', `changing the config of topic "${name}"`),
  };
}

/** On a topic that exists, a profile only strengthens. A minimum rises only when every replica is there to meet it. */
function minimum(subject: Subject, config: TopicConfig): Step {
  const { observed, topic, declared, actual } = subject;
  const replicas = topic.replicationFactor ?? replicationOf(actual);
  const finding = unwritable(topic.name, declared, replicas);
  if (finding) return { finding };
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

export function configure(subject: Subject): Step[] {
  const { observed, declared, actual } = subject;
  const durable = observed.resource.spec.profile === 'Durable';
  if (!actual.config || (!durable && Object.keys(declared).length === 0)) return [];
  if (!actual.config.known) return [{ finding: fromBroker(actual.config.problem) }];
  const config = actual.config.value;
  const others = Object.fromEntries(Object.entries(declared).filter(([key]) => key !== MIN_IN_SYNC));
  return [
    change(subject, config, others),
    minimum(subject, config),
    durable && !(UNCLEAN_ELECTION in declared) ? change(subject, config, { [UNCLEAN_ELECTION]: 'false' }) : {},
  ];
}

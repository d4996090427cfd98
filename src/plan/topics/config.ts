/** Compares and changes a topic's config. A key that neither the spec nor the profile names is never touched. */
import type { TopicSpec } from '../../api/spec.ts';
import { normalEvent, type Step } from '../../model/action.ts';
import type { TopicConfig } from '../../model/broker-facts.ts';
import type { ConfigValues } from '../../model/config-values.ts';
import type { DriverPolicy } from '../../model/driver-policy.ts';
import { waiting } from '../../model/finding.ts';
import type { ManagedTopic } from '../../model/managed-topic.ts';
import { readSettings } from '../settings.ts';

export const declaredConfig = ({ name, config }: TopicSpec) => readSettings(`topics["${name}"].config`, config);

/** The config keys that must be read from the broker to plan this topic. */
export const configKeys = (driver: DriverPolicy, topic: TopicSpec) => [
  ...new Set([...driver.configKeys, ...Object.keys(declaredConfig(topic).value ?? {})]),
];

export const valuesOf = (config: TopicConfig): ConfigValues =>
  Object.fromEntries(Object.entries(config).map(([key, { value }]) => [key, value]));

/**
 * A majority of the replicas, but not all of several, because that would stop producers whenever one broker restarts.
 */
export function majorityOf(replicationFactor: number): number {
  return Math.max(1, Math.min(Math.floor(replicationFactor / 2) + 1, replicationFactor - 1));
}

/** A broker normalises what it stores: `0.50` comes back as `0.5`, `TRUE` as `true`, and `a, b` as `a,b`. */
function normalised(value: string): string {
  if (/^[+-]?\d+$/.test(value)) return BigInt(value).toString();
  if (value !== '' && Number.isFinite(Number(value))) return String(Number(value));
  return /^(true|false)$/i.test(value) ? value.toLowerCase() : value.replace(/\s*,\s*/g, ',');
}

/** The entries of `desired` that the topic's config does not have yet. */
export function differingConfig(config: TopicConfig, desired: ConfigValues): ConfigValues {
  const differs = ([key, value]: [string, string]) =>
    !config[key] || normalised(config[key].value) !== normalised(value);
  return Object.fromEntries(Object.entries(desired).filter(differs));
}

/** All keys change in one request, because applying half of a change to retention and clean-up could delete data. */
export function planConfigChange({ topic: { name } }: ManagedTopic, config: TopicConfig, desired: ConfigValues): Step {
  const changes = differingConfig(config, desired);
  const what = Object.entries(changes)
    .map(([key, value]) => `${key} from ${config[key]?.value || 'unset'} to ${value || 'unset'}`)
    .join(', ');
  if (what === '') return {};
  const event = normalEvent('TopicConfigured', `Changed topic "${name}": ${what}`);
  return {
    actions: [{ do: 'Configure', topic: name, changes, event }],
    finding: waiting('ChangingTopic', `changing the config of topic "${name}"`),
  };
}

/** A negative limit means none. Java reads digits of any script, so a value that is no plain number gives `NaN`. */
function limitOf(value: string): number {
  const number = /^[+-]?\d+$/.test(value) ? Number(value) : NaN;
  return number < 0 ? Infinity : number;
}

/** Whether a limit of time, size or copies falls. A value that cannot be read is never taken for a higher limit. */
export function isLowerLimit(before: string | undefined, after: string): boolean {
  const limit = limitOf(after);
  return limit !== Infinity && !(limit >= limitOf(before ?? '-1'));
}

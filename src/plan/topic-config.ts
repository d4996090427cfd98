import type { TopicConfig } from '../api/facts.ts';
import type { Profile } from '../api/spec.ts';
import { majorityOf, MIN_IN_SYNC, UNCLEAN_ELECTION } from './profiles.ts';
import type { Settings } from './settings.ts';

/** Kafka normalises what it stores: `0.50` comes back as `0.5`, `TRUE` as `true`, and `a, b` as `a,b`. */
function normalised(value: string): string {
  if (/^[+-]?\d+$/.test(value)) return BigInt(value).toString();
  if (value !== '' && Number.isFinite(Number(value))) return String(Number(value));
  return /^(true|false)$/i.test(value) ? value.toLowerCase() : value.replace(/\s*,\s*/g, ',');
}

/** On a topic that exists, a profile only strengthens. */
function strengthening(profile: Profile, replicationFactor: number, actual: TopicConfig): Settings {
  if (profile === 'Available') return {};
  const minimum = majorityOf(replicationFactor);
  const weaker = Number(actual[MIN_IN_SYNC]?.value ?? 1) < minimum;
  return { [UNCLEAN_ELECTION]: 'false', ...(weaker && { [MIN_IN_SYNC]: String(minimum) }) };
}

/** The keys whose values must change. A key that neither the spec nor the profile names is never among them. */
export function configChanges(
  profile: Profile,
  replicationFactor: number,
  declared: Settings,
  actual: TopicConfig,
): Settings {
  const wanted = Object.entries({ ...strengthening(profile, replicationFactor, actual), ...declared });
  const differs = ([key, value]: [string, string]) =>
    !actual[key] || normalised(actual[key].value) !== normalised(value);
  return Object.fromEntries(wanted.filter(differs));
}

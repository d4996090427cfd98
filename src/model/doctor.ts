import type { Profile } from '../api/spec.ts';
import type { AdminClient } from './admin-client.ts';
import type { ClusterFacts, TopicFacts } from './broker-facts.ts';

export interface Check {
  subject: string;
  check: string;
  /** A problem contradicts the profile. A warning is a risk that may have been chosen. */
  level: 'ok' | 'warning' | 'problem' | 'unknown';
  /** What was found and, unless that is ok, the cure. */
  message: string;
}

export type CheckResult = Pick<Check, 'level' | 'message'>;

const verdict =
  (level: Check['level']) =>
  (message: string): CheckResult => ({ level, message });
export const [ok, warning, problem, unknown] = [
  verdict('ok'),
  verdict('warning'),
  verdict('problem'),
  verdict('unknown'),
];

export const checksOf = (subject: string, verdicts: Record<string, CheckResult>): Check[] =>
  Object.entries(verdicts).map(([check, it]) => ({ subject, check, ...it }));

/** The checks for one kind of broker, by their names. */
export interface Doctor {
  topic(
    broker: AdminClient,
    profile: Profile,
    cluster: ClusterFacts,
    name: string,
    facts: TopicFacts,
  ): Promise<Record<string, CheckResult>>;
  brokers(broker: AdminClient, profile: Profile, cluster: ClusterFacts): Promise<Record<string, CheckResult>>;
}

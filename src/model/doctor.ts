/** The results of the checks that `kubectl ocg doctor` runs, and the interface through which a driver supplies them. */
import type { Profile } from '../api/spec.ts';
import type { AdminClient } from './admin-client.ts';
import type { ClusterFacts, TopicFacts } from './broker-facts.ts';

export interface DoctorCheck {
  /** What was checked, such as a topic. */
  subject: string;
  /** The name of the check. */
  check: string;
  /** A problem contradicts the profile. A warning is a risk that may have been chosen. */
  level: 'ok' | 'warning' | 'problem' | 'unknown';
  /** What the check found and, unless the level is `ok`, the cure. */
  message: string;
}

export type CheckResult = Pick<DoctorCheck, 'level' | 'message'>;

export const ok = (message: string): CheckResult => ({ level: 'ok', message });
export const warning = (message: string): CheckResult => ({ level: 'warning', message });
export const problem = (message: string): CheckResult => ({ level: 'problem', message });
export const unknown = (message: string): CheckResult => ({ level: 'unknown', message });

export const checksOf = (subject: string, results: Record<string, CheckResult>): DoctorCheck[] =>
  Object.entries(results).map(([check, result]) => ({ subject, check, ...result }));

/** The checks for one kind of broker. Each method returns its results keyed by the name of the check. */
export interface Doctor {
  topic(
    admin: AdminClient,
    profile: Profile,
    cluster: ClusterFacts,
    name: string,
    facts: TopicFacts,
  ): Promise<Record<string, CheckResult>>;
  brokers(admin: AdminClient, profile: Profile, cluster: ClusterFacts): Promise<Record<string, CheckResult>>;
}

import type { ClusterFacts, TopicFacts } from '../../api/facts.ts';
import type { Profile } from '../../api/spec.ts';
import type { Inspected } from '../brokers.ts';

export interface Check {
  subject: string;
  check: string;
  /** A problem contradicts the profile. A warning is a risk that may have been chosen. */
  level: 'ok' | 'warning' | 'problem' | 'unknown';
  /** What was found and, unless that is ok, the cure. */
  message: string;
}

export type Verdict = Pick<Check, 'level' | 'message'>;

const verdict =
  (level: Check['level']) =>
  (message: string): Verdict => ({ level, message });
export const [ok, warning, problem, unknown] = [
  verdict('ok'),
  verdict('warning'),
  verdict('problem'),
  verdict('unknown'),
];

export const checksOf = (subject: string, verdicts: Record<string, Verdict>): Check[] =>
  Object.entries(verdicts).map(([check, it]) => ({ subject, check, ...it }));

/** The checks for one kind of broker, by their names. */
export interface Examiner {
  topic(
    broker: Inspected,
    profile: Profile,
    cluster: ClusterFacts,
    name: string,
    facts: TopicFacts,
  ): Promise<Record<string, Verdict>>;
  brokers(broker: Inspected, profile: Profile, cluster: ClusterFacts): Promise<Record<string, Verdict>>;
}

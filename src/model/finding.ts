/** A finding says why a resource is not ready. The planner returns findings, and status reports them as conditions. */
import type { FindingReason, ReasonOf } from '../api/reasons/index.ts';
import type { BrokerProblem } from './broker-facts.ts';

/** One way in which reality differs from the spec. Only `plan/conditions.ts` turns findings into conditions. */
export interface Finding {
  /** `Stalled` means that a person must act. `Waiting` means that the cause may pass by itself. */
  kind: 'Stalled' | 'Waiting';
  reason: FindingReason;
  /** The fact and the cure. It must contain no figure that changes by itself, since each change would write status. */
  message: string;
  /** How the finding affects the `Ordered` condition, if it does. */
  order?: 'Broken' | 'Unknown';
}

export const stalled = (reason: ReasonOf<'Stalled'>, message: string): Finding => ({
  kind: 'Stalled',
  reason,
  message,
});
export const waiting = (reason: ReasonOf<'Waiting'>, message: string): Finding => ({
  kind: 'Waiting',
  reason,
  message,
});
export const breaksOrder = (finding: Finding): Finding => ({ ...finding, order: 'Broken' });

/** Either a value, or a finding that explains why there is none. */
export type Checked<T> = { value: T; finding?: undefined } | { value?: undefined; finding: Finding };

export function findingOfBrokerProblem({ kind, message }: BrokerProblem): Finding {
  switch (kind) {
    case 'Unreachable':
      return waiting('BrokerUnreachable', message);
    case 'Unavailable':
      return waiting('BrokerUnavailable', message);
    case 'Denied':
      return stalled('AccessDenied', message);
    case 'Refused':
      return stalled('BrokerRefused', message);
  }
}

/** Reports a failed read without which the operator cannot tell whether order is kept. */
export const findingOfFailedRead = (problem: BrokerProblem): Finding => ({
  ...findingOfBrokerProblem(problem),
  order: 'Unknown',
});

export const noLeaderFinding = (topic: string) =>
  waiting('NoLeader', `a partition of topic "${topic}" has no leader: check the brokers`);

import type { FindingReason, ReasonOf } from '../api/reasons/index.ts';
import type { BrokerProblem } from './broker-facts.ts';

/** One way in which the world differs from the spec. `conditions.ts` alone turns findings into conditions. */
export interface Finding {
  /** `Stalled`: a person must act. `Waiting`: it may pass by itself. */
  kind: 'Stalled' | 'Waiting';
  reason: FindingReason;
  /** The fact and the cure. It holds no figure that changes by itself, since each change is a write. */
  message: string;
  /** What it means for the declared order, if anything. */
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

/** A result, or why there is none. */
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

/** For a failed read that leaves the operator unable to vouch for order. */
export const findingOfFailedRead = (problem: BrokerProblem): Finding => ({
  ...findingOfBrokerProblem(problem),
  order: 'Unknown',
});

export const leaderless = (topic: string) =>
  waiting('NoLeader', `a partition of topic "${topic}" has no leader: check the brokers`);

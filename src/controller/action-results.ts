/** Decides what the success or the failure of a write means for the reconcile that made it. */
import { KubeError } from '../kube/client.ts';
import type { Action } from '../model/action.ts';
import { BrokerError } from '../model/broker-error.ts';
import { findingOfBrokerProblem, stalled, waiting, type Finding } from '../model/finding.ts';
import { redactInvalidValues } from '../model/wording.ts';

/** Bad Request, Forbidden, Content Too Large and Unprocessable Content. Sending the same object again would not help. */
const REFUSAL_STATUSES = [400, 403, 413, 422];

/** Whether the planner must run again after this action. No plan waits for renewed offsets, a trial or an optional write. */
export function outdatesPlan(action: Action): boolean {
  return action.do !== 'KeepOffsets' && !('trial' in action) && !('optional' in action);
}

/** Whether a write failed because someone else changed or deleted the object after it was read. */
export function isLostRace(error: unknown): boolean {
  return error instanceof KubeError && (error.status === 409 || error.status === 404);
}

/** What status should say about a failed write. Returns `undefined` for an error that comes from neither a broker nor the API server. */
export function findingOfFailedWrite(error: unknown): Finding | undefined {
  if (error instanceof BrokerError) return findingOfBrokerProblem(error);
  if (!(error instanceof KubeError)) return undefined;
  // When an object does not fit its schema, server-side apply says so in its message and not by one of these statuses.
  const isRefused = REFUSAL_STATUSES.includes(error.status) || error.message.includes('typed patch object');
  const message = redactInvalidValues(error.message);
  if (isRefused) return stalled('WorkloadRefused', `the API server refuses: ${message}`);
  return waiting('ApiUnavailable', message);
}

/** Decides whether a new lag sample calls for a reconcile. Most samples do not, because they change only the figures. */
import type { Recommendation } from '../../model/recommendation.ts';

/** What is compared from one sample of an event type to the next. */
export interface LagSummary {
  recommendation: Recommendation | undefined;
  /** The group's committed offsets, as text. It is `undefined` unless the group has no pods. */
  offsetsAtZero: string | undefined;
  isBehind: boolean;
}

function asksForNewSize(before: Recommendation | undefined, after: Recommendation | undefined): boolean {
  if (!after || after.replicas === after.from) return false;
  return after.replicas !== before?.replicas || after.from !== before.from;
}

/** Records wait for as long as a scale-up does, so it may not queue behind the reconciles of a whole fleet. */
export const isUrgent = ({ recommendation }: LagSummary) =>
  recommendation !== undefined && recommendation.replicas > recommendation.from;

export function needsReconcile(before: LagSummary, after: LagSummary, hasDeletedRecords: boolean): boolean {
  const offsetsWereMoved = before.offsetsAtZero !== undefined && after.offsetsAtZero !== before.offsetsAtZero;
  const stateChanged = after.recommendation?.state.message !== before.recommendation?.state.message;
  // Once a group falls behind, the planner must check how close retention is to its backlog.
  const fellBehind = after.isBehind && !before.isBehind;
  const resizes = asksForNewSize(before.recommendation, after.recommendation);
  return offsetsWereMoved || resizes || stateChanged || hasDeletedRecords || fellBehind;
}

/**
 * Plans an event type's PodDisruptionBudget, which lets a node drain evict one pod at a time.
 *
 * Any budget blocks a drain while a pod is missing, and a pod may stay missing for good. So the budget is removed once
 * that has lasted, and comes back when all pods are ready. Budgets are not watched: an annotation of the workload says
 * whether it has one.
 */
import type { DisruptionBudget, Workload } from '../../api/kubernetes.ts';
import { DISRUPTION_BUDGET_ANNOTATION } from '../../api/names.ts';
import { warningEvent, type Action } from '../../model/action.ts';
import { selectorOf } from '../children/naming.ts';
import { replicasOf } from '../children/workload.ts';
import type { EventTypeContext } from '../event-type-context.ts';
import { isReady, isTerminating } from '../pods.ts';

/** This is long enough for a new node to arrive. */
const LIFT_AFTER_MS = 5 * 60_000;

function budgetFor({ observed, eventType }: EventTypeContext, { metadata }: Workload): DisruptionBudget {
  const { namespace, name, uid = '' } = metadata;
  const labels = selectorOf(observed.resource, eventType.name);
  return {
    apiVersion: 'policy/v1',
    kind: 'PodDisruptionBudget',
    metadata: { namespace, name, labels, ownerReferences: [{ apiVersion: 'apps/v1', kind: 'Deployment', name, uid }] },
    spec: { selector: { matchLabels: labels }, maxUnavailable: 1, unhealthyPodEvictionPolicy: 'AlwaysAllow' },
  };
}

/** This is independent of the rest of the workload, so a budget is lifted even while the spec or the broker is at fault. */
export function planDisruptionBudget(context: EventTypeContext): Action[] {
  const { eventType, workload, pods, timers } = context;
  if (workload?.kind !== 'Deployment' || isTerminating(workload)) return [];
  const stored = workload.metadata.annotations?.[DISRUPTION_BUDGET_ANNOTATION];
  const budget = budgetFor(context, workload);
  const change = (state: 'Enforced' | 'Lifted' | undefined): Action[] =>
    state === stored ? [] : [{ do: 'SetDisruptionBudget', observed: workload, budget, state }];
  if (!eventType.disruptionBudget) return change(undefined);

  const lacksPods = pods.filter(isReady).length < replicasOf(workload);
  if (!lacksPods || (stored !== 'Lifted' && !timers.hasLasted('LacksPods', LIFT_AFTER_MS))) return change('Enforced');
  const message = `Removed the disruption budget of "${eventType.name}" until all its pods are ready, so that it blocks no drain`;
  return change('Lifted').map((action) => ({ ...action, event: warningEvent('DisruptionBudgetLifted', message) }));
}

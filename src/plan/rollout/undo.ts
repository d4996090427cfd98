/**
 * Handles `kubectl rollout undo` on one of the operator's workloads, which replaces its template and its annotations
 * behind the resource's back. The plan waits until the old pods are safe, puts the template and its trial back, and says
 * so in an event. The controller takes over the fields that the undo wrote, in `managedFieldsAfterUndo`.
 */
import type { Workload } from '../../api/kubernetes.ts';
import { warningEvent, type PlannedEvent, type Step } from '../../model/action.ts';
import { waiting } from '../../model/finding.ts';
import type { AppliedWorkload } from '../../model/reconcile-state.ts';
import { templateRevisionOf } from '../children/workload.ts';
import type { EventTypeContext } from '../event-type-context.ts';
import { isReady, revisionOf } from '../pods.ts';
import { storedTrial } from './stored-trial.ts';
import { keepsPodsUnavailable } from './strategy.ts';

/** What this process had applied with the template `revision`, if someone has replaced that template since. */
export function undoneApply(
  { observed }: EventTypeContext,
  workload: Workload,
  revision: string,
): AppliedWorkload | undefined {
  const applied = observed.reconcileState.applied.get(workload.metadata.uid ?? '');
  return applied?.templateRevision === revision && templateRevisionOf(workload) !== revision ? applied : undefined;
}

/** The event for putting the template back. */
export function rolloutUndoneEvent(
  context: EventTypeContext,
  workload: Workload,
  revision: string,
): PlannedEvent | undefined {
  if (!undoneApply(context, workload, revision)) return undefined;
  const message = `Someone rolled ${workload.kind} ${workload.metadata.name} back, and it has the resource's template again. To roll back, put the old template into the resource, or revert it in Git`;
  return warningEvent('RollbackUndone', message);
}

/** The Deployment controller usually catches up within a second. A `minReadySeconds` of the user's must not block for good. */
const RECOVERS_WITHIN_MS = 15_000;

/**
 * `kubectl rollout undo` during a trial hands the trial's `minReadySeconds` to the good ReplicaSet. Kubernetes then takes
 * its pods for unavailable, and would remove them first. So the template stays until they count as available again.
 */
export function recoverFromUndo(context: EventTypeContext, revision: string): Step | undefined {
  const { workload, pods, timers } = context;
  if (workload?.kind !== 'Deployment' || templateRevisionOf(workload) === revision) return undefined;
  const finding = waiting(
    'RollingOut',
    'someone has rolled its Deployment back, and it will get the template of the resource again',
  );
  if (keepsPodsUnavailable(workload) && !storedTrial(workload)) {
    return { actions: [{ do: 'ClearMinReadySeconds', observed: workload }], finding };
  }
  if (!undoneApply(context, workload, revision)) return undefined;
  const ready = pods.filter((pod) => isReady(pod) && revisionOf(pod) === templateRevisionOf(workload)).length;
  const { observedGeneration, availableReplicas = 0, unavailableReplicas = 0 } = workload.status ?? {};
  const hasRecovered =
    observedGeneration === workload.metadata.generation && availableReplicas >= ready && unavailableReplicas === 0;
  return hasRecovered || timers.hasLasted('RolledBack', RECOVERS_WITHIN_MS) ? undefined : { finding };
}

/** Adds to a workload what governs its rollouts, and notices when someone has undone one behind the resource's back. */
import type { Workload } from '../../api/kubernetes.ts';
import { RECREATE_ANNOTATION, TRIAL_ANNOTATION } from '../../api/names.ts';
import { warningEvent, type PlannedEvent, type Step } from '../../model/action.ts';
import { waiting } from '../../model/finding.ts';
import { templateRevisionOf } from '../children/workload.ts';
import type { EventTypeContext } from '../event-type-context.ts';
import { isReady, revisionOf } from '../pods.ts';
import { keepsPodsUnavailable, strategyFields } from './strategy.ts';
import { storedTrial, type Trial } from './trial.ts';

export function withRolloutControls(
  { eventType, workload }: EventTypeContext,
  child: Workload,
  trial: Trial | undefined,
): Workload {
  const annotations = { ...child.metadata.annotations };
  // The annotation is emptied and not removed. Kubernetes copies it to the ReplicaSet, from where `kubectl rollout undo`
  // would otherwise bring a finished trial back.
  const hadTrial = workload?.metadata.annotations?.[TRIAL_ANNOTATION] !== undefined;
  if (trial ?? hadTrial) annotations[TRIAL_ANNOTATION] = trial ? JSON.stringify(trial) : '';
  const recreates = eventType.rollout?.strategy === 'Recreate';
  const hasRecreated = workload?.metadata.annotations?.[RECREATE_ANNOTATION] !== undefined;
  if (recreates || hasRecreated) annotations[RECREATE_ANNOTATION] = String(recreates);

  const metadata = { ...child.metadata, annotations };
  if (child.kind === 'StatefulSet' || !child.spec) return { ...child, metadata };
  return { ...child, metadata, spec: { ...child.spec, ...strategyFields(eventType, workload, trial !== undefined) } };
}

/** The event for putting back a template that this process had already applied, and that someone has replaced since. */
export function rolloutUndoneEvent(
  { observed }: EventTypeContext,
  workload: Workload,
  revision: string,
): PlannedEvent | undefined {
  const applied = observed.reconcileState.applied.get(workload.metadata.uid ?? '');
  if (applied?.templateRevision !== revision || templateRevisionOf(workload) === revision) return undefined;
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
  if (!rolloutUndoneEvent(context, workload, revision)) return undefined;
  const ready = pods.filter((pod) => isReady(pod) && revisionOf(pod) === templateRevisionOf(workload)).length;
  const { observedGeneration, availableReplicas = 0, unavailableReplicas = 0 } = workload.status ?? {};
  const hasRecovered =
    observedGeneration === workload.metadata.generation && availableReplicas >= ready && unavailableReplicas === 0;
  return hasRecovered || timers.hasLasted('RolledBack', RECOVERS_WITHIN_MS) ? undefined : { finding };
}

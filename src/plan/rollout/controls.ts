/** Adds to a workload what governs its rollouts, and notices when someone has undone one behind the resource's back. */
import type { Workload } from '../../api/kubernetes.ts';
import { RECREATE_ANNOTATION, TRIAL_ANNOTATION } from '../../api/names.ts';
import { warningEvent, type PlannedEvent } from '../../model/action.ts';
import type { EventTypeContext } from '../event-type-context.ts';
import { strategyFields } from './strategy.ts';
import { templateRevisionOf, type Trial } from './trial.ts';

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

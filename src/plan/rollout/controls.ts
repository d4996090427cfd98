/** Adds to a workload the annotations and the fields that govern its rollouts. */
import type { Workload } from '../../api/kubernetes.ts';
import { RECREATE_ANNOTATION, TRIAL_ANNOTATION } from '../../api/names.ts';
import type { EventTypeContext } from '../event-type-context.ts';
import type { Trial } from './stored-trial.ts';
import { strategyFields } from './strategy.ts';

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

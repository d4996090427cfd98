/** Adds to a workload the annotations and the fields that govern its rollouts. */
import type { Workload } from '../../api/kubernetes.ts';
import { RECREATE_ANNOTATION, TRIAL_ANNOTATION, UNPROVED_REVISION_ANNOTATION } from '../../api/names.ts';
import type { EventTypeContext } from '../event-type-context.ts';
import type { Trial } from './stored-trial.ts';
import { strategyFields } from './strategy.ts';

/** What a template has yet to pass. */
export interface RolloutChecks {
  trial: Trial | undefined;
  /** The template's revision, while none of its pods has stayed up. */
  unprovedRevision: string | undefined;
}

export function withRolloutControls(
  { eventType, workload }: EventTypeContext,
  child: Workload,
  { trial, unprovedRevision }: RolloutChecks,
): Workload {
  const annotations = { ...child.metadata.annotations };
  // These annotations are emptied and not removed. Kubernetes copies them to the ReplicaSet, from where
  // `kubectl rollout undo` would otherwise bring a finished check back.
  const setOrEmpty = (name: string, value: string | undefined) => {
    if (value !== undefined || workload?.metadata.annotations?.[name] !== undefined) annotations[name] = value ?? '';
  };
  setOrEmpty(TRIAL_ANNOTATION, trial && JSON.stringify(trial));
  setOrEmpty(UNPROVED_REVISION_ANNOTATION, unprovedRevision);
  const recreates = eventType.rollout?.strategy === 'Recreate';
  const hasRecreated = workload?.metadata.annotations?.[RECREATE_ANNOTATION] !== undefined;
  if (recreates || hasRecreated) annotations[RECREATE_ANNOTATION] = String(recreates);

  const metadata = { ...child.metadata, annotations };
  if (child.kind === 'StatefulSet' || !child.spec) return { ...child, metadata };
  return { ...child, metadata, spec: { ...child.spec, ...strategyFields(eventType, workload, trial !== undefined) } };
}

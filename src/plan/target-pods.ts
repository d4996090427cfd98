/** Finds the pods of a user's own workload, which an event type names in `scaleTargetRef`. */
import type { Pod } from '../api/kubernetes.ts';
import type { TargetRef } from '../api/workload-fields.ts';
import { controllerOf } from './children/naming.ts';

/** A Deployment and an Argo Rollout each name a ReplicaSet after themselves and the hash in one of these labels. */
const HASH_LABELS = ['pod-template-hash', 'rollouts-pod-template-hash'];

function isPodOf({ kind, name }: TargetRef, pod: Pod): boolean {
  const owner = controllerOf(pod);
  if (owner?.kind === kind) return owner.name === name;
  const isOwnReplicaSet = (label: string) => owner?.name === `${name}-${pod.metadata.labels?.[label] ?? ''}`;
  return owner?.kind === 'ReplicaSet' && HASH_LABELS.some(isOwnReplicaSet);
}

/**
 * Picks the workload's own pods from those that its selector matches, since another workload's pods may have the same
 * labels. If the workload reports replicas but no pod can be traced to it, it must own them in some other way, and all
 * of them count.
 */
export function podsOfTarget(ref: TargetRef, matching: Pod[], reportedReplicas: number): Pod[] {
  const own = matching.filter((pod) => isPodOf(ref, pod));
  return own.length === 0 && reportedReplicas > 0 ? matching : own;
}

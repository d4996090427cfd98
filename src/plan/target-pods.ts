import type { Pod } from '../api/kubernetes.ts';
import type { TargetRef } from '../api/own-workload.ts';
import { controllerOf } from './children/naming.ts';

/** A Deployment and an Argo Rollout each name a ReplicaSet after themselves and the hash in one of these labels. */
const HASH_LABELS = ['pod-template-hash', 'rollouts-pod-template-hash'];

function belongsTo({ kind, name }: TargetRef, pod: Pod): boolean {
  const owner = controllerOf(pod);
  if (owner?.kind === kind) return owner.name === name;
  const isOwnSet = (label: string) => owner?.name === `${name}-${pod.metadata.labels?.[label] ?? ''}`;
  return owner?.kind === 'ReplicaSet' && HASH_LABELS.some(isOwnSet);
}

/**
 * Of the pods that a workload's selector matches, its own. Another workload's may have the same labels.
 * If it claims to have pods and none can be traced to it, it owns them in a way of its own, and all count.
 */
export function podsOfTarget(ref: TargetRef, matching: Pod[], claimed: number): Pod[] {
  const own = matching.filter((pod) => belongsTo(ref, pod));
  return own.length === 0 && claimed > 0 ? matching : own;
}

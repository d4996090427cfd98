/**
 * Decides which claimants (workloads and pods that claim a consumer group) are believed. Anyone can copy a label and an
 * annotation, so a claim from another namespace needs more evidence than that before it may block a start here.
 */
import { isPod, type KubeObject, type Pod, type Workload } from '../../api/kubernetes.ts';
import type { Observation } from '../../model/observation.ts';
import { claimOf } from '../claim.ts';

/** A key made of the namespace of a workload or pod, and the cluster and group that it claims. */
export function namespacedGroupOf(object: KubeObject): string {
  const claim = claimOf(object);
  return JSON.stringify([object.metadata.namespace, claim?.cluster, claim?.group]);
}

/**
 * A claim counts if it is from the resource's own namespace, or from one in which the operator has itself written a
 * workload for that group. The operator forgets those when it restarts. A live pod then still shows as a member of the
 * group. A pod that runs on a silent node does not, so its claim always counts, which is safe because no tenant can
 * make a node fall silent.
 */
export function trustedClaimants(
  claimants: (Workload | Pod)[],
  { resource, reconcileState, silentNodes }: Pick<Observation, 'resource' | 'reconcileState' | 'silentNodes'>,
): (Workload | Pod)[] {
  return claimants.filter((claimant) => {
    if (claimant.metadata.namespace === resource.metadata.namespace) return true;
    if (reconcileState.trustedClaims.has(namespacedGroupOf(claimant))) return true;
    return isPod(claimant) && claimant.status?.phase === 'Running' && silentNodes?.has(claimant.spec?.nodeName ?? '');
  });
}

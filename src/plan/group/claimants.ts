/** Anyone can copy a label and an annotation, so a claim from another namespace needs more than that to count. */
import { isPod, type KubeObject, type Pod, type Workload } from '../../api/kubernetes.ts';
import type { Observation } from '../../model/observation.ts';
import { claimOf } from '../claim.ts';

/** Names the namespace of a workload or pod, together with the group that it claims. */
export function grantOf(object: KubeObject): string {
  const claim = claimOf(object);
  return JSON.stringify([object.metadata.namespace, claim?.cluster, claim?.group]);
}

/**
 * A claim counts if it is from the resource's own namespace, or from one for which the operator has itself written a
 * workload on that group. A restart of the operator forgets those. A pod that is alive then shows as a member of the group,
 * and one that runs on a silent node, which no tenant can arrange, counts all the same.
 */
export function trustedClaimants(
  claimants: (Workload | Pod)[],
  { resource, memory, silentNodes }: Pick<Observation, 'resource' | 'memory' | 'silentNodes'>,
): (Workload | Pod)[] {
  const isStranded = (it: Workload | Pod) =>
    isPod(it) && it.status?.phase === 'Running' && silentNodes?.has(it.spec?.nodeName ?? '');
  return claimants.filter(
    (it) => it.metadata.namespace === resource.metadata.namespace || memory.grants.has(grantOf(it)) || isStranded(it),
  );
}

/**
 * Takes back children (the workloads, ConfigMaps and Secrets that the operator created for a resource) that have lost
 * their owner reference. A backup tool restores children without one, and `kubectl delete --cascade=orphan` removes it.
 */
import { isWorkload, type Child, type KubeObject, type Pod } from '../api/kubernetes.ts';
import { GROUP_LABEL } from '../api/names.ts';
import type { Resource } from '../api/resource.ts';
import { normalEvent, type Action, type Step } from '../model/action.ts';
import { waiting } from '../model/finding.ts';
import { childName, controllerOf, eventTypeOf } from './children/naming.ts';
import { claimOf } from './claim.ts';
import type { EventTypeContext } from './event-type-context.ts';
import { isTerminating } from './pods.ts';

/** The name of a ConfigMap or Secret of client files is the workload's name with this digest appended. */
const FILES_DIGEST_SUFFIX = /-[0-9a-f]{8}$/;

/**
 * The child name that follows from the object's labels, if those name this resource and the object has no controller.
 */
function childNameFromLabels(resource: Resource, object: KubeObject): string | undefined {
  const { labels, deletionTimestamp } = object.metadata;
  if (controllerOf(object) || deletionTimestamp) return undefined;
  if (labels?.[GROUP_LABEL] !== resource.metadata.name) return undefined;
  const eventType = eventTypeOf(object);
  return eventType === undefined ? undefined : childName(resource, eventType);
}

/**
 * A matching name alone is no proof. The child must also have both of our labels, and a workload must carry a claim.
 */
export function isOrphanOf(resource: Resource, child: Child): boolean {
  const name = childNameFromLabels(resource, child);
  if (name === undefined) return false;
  if (isWorkload(child)) return child.metadata.name === name && claimOf(child) !== undefined;
  return child.metadata.name.replace(FILES_DIGEST_SUFFIX, '') === name;
}

export const belongsTo = (resource: Resource, child: Child) =>
  controllerOf(child)?.uid === resource.metadata.uid || isOrphanOf(resource, child);

export function adoptOrphans(children: Child[]): Step {
  const actions = children
    .filter((child) => !controllerOf(child))
    .map((observed): Action => {
      const message = `Took back ${observed.kind} ${observed.metadata.name}, which had no owner`;
      return {
        do: 'Adopt',
        observed,
        event: isWorkload(observed) ? normalEvent('WorkloadAdopted', message) : undefined,
      };
    });
  return actions.length > 0 ? { actions, finding: waiting('HandingOver', 'taking back its restored children') } : {};
}

/** A Global pod that was restored without its StatefulSet would block its successor for ever, so it is deleted. */
export function deleteOrphanedPod({ observed, workload, pods }: EventTypeContext): Step {
  if (workload) return { actions: [] };
  const hasStatefulSetName = (pod: Pod) =>
    pod.metadata.name === `${childNameFromLabels(observed.resource, pod) ?? ''}-0`;
  const orphans = pods.filter((pod) => !isTerminating(pod) && claimOf(pod) && hasStatefulSetName(pod));
  return { actions: orphans.map((pod) => ({ do: 'DeletePod', observed: pod, force: false })) };
}

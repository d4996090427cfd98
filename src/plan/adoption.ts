/** A backup tool restores children without their owner, and `kubectl delete --cascade=orphan` leaves them so. */
import { isWorkload, type Child, type KubeObject } from '../api/kubernetes.ts';
import { GROUP_LABEL } from '../api/names.ts';
import type { Resource } from '../api/resource.ts';
import { normalEvent, type Action, type Step } from '../model/action.ts';
import { waiting } from '../model/finding.ts';
import { childName, controllerOf, eventTypeOf } from './children/naming.ts';
import { claimOf } from './claim.ts';
import type { EventTypeContext } from './event-type-context.ts';
import { isLeaving } from './pods.ts';

/** The name that the object's labels lead to, if they are this resource's and it has no controller. */
function nameByLabels(resource: Resource, object: KubeObject): string | undefined {
  const { labels, deletionTimestamp } = object.metadata;
  const eventType = eventTypeOf(object);
  const isFree = !controllerOf(object) && !deletionTimestamp && labels?.[GROUP_LABEL] === resource.metadata.name;
  return isFree && eventType !== undefined ? childName(resource, eventType) : undefined;
}

/** A name alone is no proof. It must also have both of our labels, and a workload must have its claim. */
export function isOrphanOf(resource: Resource, child: Child): boolean {
  const name = nameByLabels(resource, child);
  if (name === undefined) return false;
  return isWorkload(child)
    ? child.metadata.name === name && claimOf(child) !== undefined
    : child.metadata.name.replace(/-[0-9a-f]{8}$/, '') === name;
}

export const belongsTo = (resource: Resource, child: Child) =>
  controllerOf(child)?.uid === resource.metadata.uid || isOrphanOf(resource, child);

export function adopt(children: Child[]): Step {
  const actions = children
    .filter((child) => !controllerOf(child))
    .map((observed): Action => {
      const message = `Took back ${observed.kind} ${observed.metadata.name}, which had no owner`;
      return {
        do: 'Adopt',
        observed,
        note: isWorkload(observed) ? normalEvent('WorkloadAdopted', message) : undefined,
      };
    });
  return actions.length > 0 ? { actions, finding: waiting('HandingOver', 'taking back its restored children') } : {};
}

/** A Global pod that was restored without its StatefulSet would stand in its successor's way for good. */
export function dropOrphanedPod({ observed, workload, pods }: EventTypeContext): Step {
  const orphans = pods.filter(
    (pod) => !isLeaving(pod) && claimOf(pod) && pod.metadata.name === `${nameByLabels(observed.resource, pod) ?? ''}-0`,
  );
  return { actions: workload ? [] : orphans.map((pod) => ({ do: 'DeletePod', observed: pod, force: false })) };
}

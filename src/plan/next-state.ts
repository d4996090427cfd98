/**
 * Works out the next `ReconcileState`, which is what the operator remembers between two plans of a resource: the
 * timers, offset renewals and created topics that it still needs, and the claims that it now trusts.
 */
import { isWorkload } from '../api/kubernetes.ts';
import { groupIdOf, topicsOf } from '../api/resource.ts';
import type { Observation } from '../model/observation.ts';
import type { ReconcileState } from '../model/reconcile-state.ts';
import { namespacedGroupOf } from './group/claimants.ts';
import { SELF_ASSIGNED_PREFIX } from './group/self-assigned.ts';
import type { Plan } from './plan.ts';

/**
 * A plan that cannot see a group drops the event type's timers. The timers that say that its consumer uses `assign()`
 * are kept all the same, because an idle consumer gives no new evidence of that.
 */
export function timersAfter(
  { resource, broker, reconcileState }: Observation,
  { timerStarts: since }: Plan,
): ReconcileState['timerStarts'] {
  const timers = new Map(since);
  for (const eventType of resource.spec.eventTypes) {
    if (broker.value?.groups.get(groupIdOf(resource, eventType))?.known) continue;
    const previous = [...(reconcileState.timerStarts.get(eventType.name) ?? [])];
    const selfAssigned = previous.filter(([state]) => state.startsWith(SELF_ASSIGNED_PREFIX));
    timers.set(eventType.name, new Map([...(since.get(eventType.name) ?? []), ...selfAssigned]));
  }
  return timers;
}

/**
 * The groups in which no member reads the event type's topics. Only for those does the last renewal of offsets still
 * count, because a consumer that joins may change the group's protocol, and with it how offsets expire.
 */
export function idleGroups({ resource, broker }: Observation): string[] {
  return resource.spec.eventTypes.flatMap((eventType) => {
    const groupId = groupIdOf(resource, eventType);
    const group = broker.value?.groups.get(groupId);
    const topicsRead = group?.known ? group.value.members.flatMap(({ topics }) => topics) : [];
    return topicsOf(eventType).some((topic) => topicsRead.includes(topic)) ? [] : groupId;
  });
}

/**
 * The groups for which this plan writes a workload, as `namespacedGroupOf` names them. Claims on those are then
 * trusted.
 */
export function namespacedGroupsWrittenBy({ tasks }: Plan): string[] {
  return tasks
    .flatMap(({ actions }) => actions)
    .flatMap((action) => (action.do === 'Create' || action.do === 'Update' ? action.child : []))
    .filter(isWorkload)
    .map(namespacedGroupOf);
}

/** The topics of which status already says that the resource created them, so that the process need not remember it. */
export function topicsStoredAsCreated({ resource, broker }: Observation): string[] {
  return (resource.status.topics ?? []).flatMap(({ name, createdId }) => {
    const topic = broker.value?.topics.get(name);
    return topic?.known && topic.value && topic.value.id === createdId ? name : [];
  });
}

/** Carries out a plan's actions on a resource's workloads, ConfigMaps, Secrets and pods. */
import { isWorkload, type Child, type KubeObject } from '../api/kubernetes.ts';
import { DISRUPTION_BUDGET_ANNOTATION, RECREATE_ANNOTATION, TRIAL_ANNOTATION } from '../api/names.ts';
import { keyOf, type Resource } from '../api/resource.ts';
import { pods } from '../kube/kinds.ts';
import type { KubeAction } from '../model/action.ts';
import type { Finding } from '../model/finding.ts';
import { isOrphanOf } from '../plan/adoption.ts';
import { resolveNameConflict } from '../plan/children/name-conflict.ts';
import { childMeta, eventTypeOf } from '../plan/children/naming.ts';
import { sizeAnnotations, templateRevisionOf, workloadDigest } from '../plan/children/workload.ts';
import { isRecreate } from '../plan/rollout/strategy.ts';
import type { ControllerContext } from './context.ts';
import { childKinds, orderedConsumerGroups } from './kinds.ts';
import { managedFieldsAfterAdoption, managedFieldsAfterUndo } from './managed-fields.ts';
import { writeDisruptionBudget } from './write-disruption-budget.ts';

/** A write that carries these preconditions fails with a conflict if the object has changed since it was read. */
const preconditionsOf = ({ metadata: { uid, resourceVersion } }: KubeObject) => ({ uid, resourceVersion });

async function apply({ kube, cache, states }: ControllerContext, resource: Resource, child: Child): Promise<void> {
  const stored = await kube.apply(childKinds[child.kind], child);
  cache.remember(stored);
  if (!isWorkload(child)) return;
  const { uid = '', generation } = stored.metadata;
  states.of(keyOf(resource)).applied.set(uid, {
    revision: workloadDigest(child),
    templateRevision: templateRevisionOf(child),
    trial: child.metadata.annotations?.[TRIAL_ANNOTATION],
    generation,
  });
}

async function merge({ kube, cache }: ControllerContext, child: Child, patch: object): Promise<Child> {
  const stored = await kube.patch(childKinds[child.kind], child.metadata, patch, { type: 'merge' });
  cache.remember(stored);
  return stored;
}

async function update(context: ControllerContext, resource: Resource, observed: Child, child: Child): Promise<void> {
  let present = observed;
  if (isWorkload(child) && isWorkload(observed) && templateRevisionOf(child) !== templateRevisionOf(observed)) {
    // The cache does not keep `managedFields`.
    const whole = await context.kube.get(childKinds[observed.kind], observed.metadata);
    const managedFields = managedFieldsAfterUndo(whole?.metadata.managedFields);
    if (managedFields)
      present = await merge(context, observed, { metadata: { ...preconditionsOf(present), managedFields } });
  }
  // An apply cannot remove the `rollingUpdate` that the API server has filled in, which is invalid beside `Recreate`.
  if (isWorkload(child) && isWorkload(observed) && isRecreate(child) && !isRecreate(observed)) {
    const metadata = { ...preconditionsOf(present), annotations: { [RECREATE_ANNOTATION]: 'true' } };
    present = await merge(context, observed, {
      metadata,
      spec: { strategy: { type: 'Recreate', rollingUpdate: null } },
    });
  }
  await apply(context, resource, { ...child, metadata: { ...child.metadata, ...preconditionsOf(present) } });
}

/**
 * An apply would take over any object that has the child's name, and the cache knows only the objects with the operator's
 * label. So this first asks the API server whether the name is free.
 */
async function create(context: ControllerContext, resource: Resource, child: Child): Promise<Finding | undefined> {
  const present = await context.kube.get(childKinds[child.kind], child.metadata);
  if (!present) {
    await apply(context, resource, child);
    return undefined;
  }
  const outcome = resolveNameConflict(resource, child, present);
  switch (outcome.do) {
    case 'Adopt':
      await adopt(context, resource, present);
      return undefined;
    case 'Relabel':
      await merge(context, present, { metadata: { ...preconditionsOf(present), labels: child.metadata.labels } });
      return undefined;
    case 'Report':
      return outcome.finding;
  }
}

/** Asks the API server, and not the cache. The operator may list resources, but has no right to get one. */
async function isLive({ kube }: ControllerContext, { metadata: { namespace, name, uid } }: Resource): Promise<boolean> {
  const found = await kube.list(orderedConsumerGroups, { namespace, fieldSelector: `metadata.name=${name}` });
  return found.some(({ metadata }) => metadata.uid === uid && !metadata.deletionTimestamp);
}

/** Makes the resource the owner of an object. The object is read again, because the cache does not keep `managedFields`. */
async function adopt(context: ControllerContext, resource: Resource, orphan: Child): Promise<void> {
  const present = await context.kube.get(childKinds[orphan.kind], orphan.metadata);
  if (!present || !isOrphanOf(resource, present)) return;
  // `kubectl delete --cascade=orphan` may have released the object just now. With an owner that is gone, it would be
  // garbage-collected.
  if (!(await isLive(context, resource))) return;
  const { ownerReferences: others = [], managedFields } = present.metadata;
  const { ownerReferences: ours = [] } = childMeta(resource, eventTypeOf(orphan) ?? '');
  const metadata = { ownerReferences: [...others, ...ours], managedFields: managedFieldsAfterAdoption(managedFields) };
  await merge(context, orphan, { metadata: { ...preconditionsOf(present), ...metadata } });
}

/** Resolves to a finding if a child cannot be created, because an object that is not the resource's has its name. */
export async function writeChild(
  context: ControllerContext,
  resource: Resource,
  action: KubeAction,
): Promise<Finding | undefined> {
  if (action.do === 'Create') return create(context, resource, action.child);
  if (action.do === 'MarkScaledToZero') {
    await apply(context, resource, action.child);
    return undefined;
  }
  const { observed } = action;
  const preconditions = preconditionsOf(observed);
  switch (action.do) {
    case 'Adopt':
      await adopt(context, resource, action.observed);
      break;
    case 'Update':
      await update(context, resource, action.observed, action.child);
      break;
    case 'ClearMinReadySeconds':
      await merge(context, action.observed, { metadata: preconditions, spec: { minReadySeconds: null } });
      break;
    case 'SetDisruptionBudget': {
      const finding = await writeDisruptionBudget(context.kube, action.budget, action.state === 'Enforced');
      if (finding) return finding;
      const annotations = { [DISRUPTION_BUDGET_ANNOTATION]: action.state ?? null };
      await merge(context, action.observed, { metadata: { uid: preconditions.uid, annotations } });
      break;
    }
    case 'Scale': {
      const annotations = sizeAnnotations(action);
      await merge(context, action.observed, {
        metadata: { ...preconditions, annotations },
        spec: { replicas: action.replicas },
      });
      break;
    }
    case 'Delete': {
      // With foreground deletion, a workload stays in the API, where plans can see it, until its pods are gone.
      const propagationPolicy = isWorkload(action.observed) ? 'Foreground' : 'Background';
      await context.kube.delete(childKinds[action.observed.kind], observed.metadata, {
        uid: preconditions.uid,
        propagationPolicy,
      });
      context.states.of(keyOf(resource)).applied.delete(preconditions.uid ?? '');
      break;
    }
    case 'DeletePod':
      // A node that reports again updates its pods. The preconditions then stop a forced deletion that is no longer safe.
      await context.kube.delete(pods, observed.metadata, {
        ...preconditions,
        gracePeriodSeconds: action.force ? 0 : undefined,
      });
  }
  return undefined;
}

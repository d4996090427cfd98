/** Carries out the actions on Kubernetes objects. */
import { isWorkload, type Child, type KubeObject, type Meta } from '../api/kubernetes.ts';
import { EVENT_TYPE_LABEL } from '../api/names.ts';
import { keyOf, type Resource } from '../api/resource.ts';
import { FIELD_MANAGER } from '../kube/client.ts';
import { pods } from '../kube/kinds.ts';
import type { KubeAction } from '../model/action.ts';
import type { Finding } from '../model/finding.ts';
import { isOrphanOf } from '../plan/adoption.ts';
import { resolveNameConflict } from '../plan/children/name-conflict.ts';
import { childMeta, eventTypeOf } from '../plan/children/naming.ts';
import { appliedMark, sizeAnnotations } from '../plan/children/workload.ts';
import type { ControllerContext } from './context.ts';
import { childKinds } from './kinds.ts';

const unchangedSince = ({ metadata: { uid, resourceVersion } }: KubeObject) => ({ uid, resourceVersion });

async function apply({ kube, cache, states }: ControllerContext, resource: Resource, child: Child): Promise<void> {
  const stored = await kube.apply(childKinds[child.kind], child);
  cache.remember(stored);
  if (!isWorkload(child)) return;
  states
    .of(keyOf(resource))
    .applied.set(stored.metadata.uid ?? '', { revision: appliedMark(child), generation: stored.metadata.generation });
}

async function merge({ kube, cache }: ControllerContext, child: Child, patch: object): Promise<void> {
  const stored = await kube.patch(childKinds[child.kind], child.metadata, patch, { type: 'merge' });
  cache.remember(stored);
}

/** An apply would take over whatever has the name, and the cache holds only what has our label, so this asks first. */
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
      await merge(context, present, { metadata: { ...unchangedSince(present), labels: child.metadata.labels } });
      return undefined;
    case 'Report':
      return outcome.finding;
  }
}

/**
 * Whoever restored the object is on record as the manager of its fields, and an apply never removes another manager's. So
 * the entry that holds our labels becomes ours, and what others have added stays theirs.
 */
function asAppliedByUs(entries: Meta['managedFields'] = []): Meta['managedFields'] {
  const isOurs = (entry: (typeof entries)[number]) => entry.manager === FIELD_MANAGER && entry.operation === 'Apply';
  if (entries.some(isOurs)) return entries;
  const restorer = entries.find(({ fieldsV1 = {} }) => JSON.stringify(fieldsV1).includes(`"f:${EVENT_TYPE_LABEL}"`));
  return entries.map((it) => (it === restorer ? { ...it, manager: FIELD_MANAGER, operation: 'Apply' } : it));
}

async function adopt(context: ControllerContext, resource: Resource, orphan: Child): Promise<void> {
  const present = await context.kube.get(childKinds[orphan.kind], orphan.metadata);
  if (!present || !isOrphanOf(resource, present)) return;
  const { ownerReferences: others = [], managedFields } = present.metadata;
  const { ownerReferences: ours = [] } = childMeta(resource, eventTypeOf(orphan) ?? '');
  const metadata = { ownerReferences: [...others, ...ours], managedFields: asAppliedByUs(managedFields) };
  await merge(context, orphan, { metadata: { ...unchangedSince(present), ...metadata } });
}

/** Resolves to a finding if the object in the way is not ours to change. */
export async function writeChild(
  context: ControllerContext,
  resource: Resource,
  action: KubeAction,
): Promise<Finding | undefined> {
  if (action.do === 'Create') return create(context, resource, action.child);
  if (action.do === 'NoteSleep') return apply(context, resource, action.child).then(() => undefined);
  const { observed } = action;
  const guard = unchangedSince(observed);
  switch (action.do) {
    case 'Adopt':
      await adopt(context, resource, action.observed);
      break;
    case 'Update':
      await apply(context, resource, { ...action.child, metadata: { ...action.child.metadata, ...guard } });
      break;
    case 'Scale': {
      const annotations = sizeAnnotations(action);
      await merge(context, action.observed, {
        metadata: { ...guard, annotations },
        spec: { replicas: action.replicas },
      });
      break;
    }
    case 'Delete': {
      // In the foreground, a workload stays in sight until its pods are gone.
      const propagationPolicy = isWorkload(action.observed) ? 'Foreground' : 'Background';
      await context.kube.delete(childKinds[action.observed.kind], observed.metadata, {
        uid: guard.uid,
        propagationPolicy,
      });
      context.states.of(keyOf(resource)).applied.delete(guard.uid ?? '');
      break;
    }
    case 'DeletePod':
      // A node that is heard from again updates its pods, so the guard also calls off a release that is out of date.
      await context.kube.delete(pods, observed.metadata, {
        ...guard,
        gracePeriodSeconds: action.force ? 0 : undefined,
      });
  }
  return undefined;
}

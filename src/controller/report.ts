/** Writes a resource's status, and records Kubernetes events for what has changed in it. */
import { isDeepStrictEqual } from 'node:util';
import { keyOf, type Resource } from '../api/resource.ts';
import type { Status } from '../api/status.ts';
import { eventsForStatusChange } from '../plan/status-events.ts';
import { withNewLag } from '../plan/status.ts';
import { isLostRace } from './action-results.ts';
import type { ControllerContext } from './context.ts';
import { orderedConsumerGroups } from './kinds.ts';

/** Stores the status if it differs from the stored one. Resolves to false if the resource has changed since it was read. */
export async function report(
  { kube, cache, events, log }: ControllerContext,
  resource: Resource,
  status: Status,
): Promise<boolean> {
  if (isDeepStrictEqual(status, resource.status)) return true;
  // With the resourceVersion in the patch, the API server refuses a status that was made for an older resource.
  const patch = [
    { op: 'replace', path: '/metadata/resourceVersion', value: resource.metadata.resourceVersion },
    { op: 'add', path: '/status', value: status },
  ];
  try {
    const options = { type: 'json', subresource: 'status' } as const;
    cache.resources.recordWrite(await kube.patch(orderedConsumerGroups, resource.metadata, patch, options));
  } catch (error) {
    if (isLostRace(error)) return false;
    throw error;
  }
  for (const event of eventsForStatusChange(resource, status)) {
    events.record(resource, event);
    const level = event.type === 'Warning' ? 'warn' : 'info';
    log[level](event.message, { resource: keyOf(resource), reason: event.reason });
  }
  return true;
}

/** Stores only the latest lag figures, which takes no reconcile. */
export async function reportLag(context: ControllerContext, key: string): Promise<void> {
  const resource = context.cache.resource(key);
  if (!resource) return;
  const status = withNewLag(resource, context.sampler.recommendationsFor(resource), context.now());
  await report(context, resource, status);
}

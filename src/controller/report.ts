import { isDeepStrictEqual } from 'node:util';
import { keyOf, type Resource } from '../api/resource.ts';
import type { Status } from '../api/status.ts';
import { KubeError } from '../kube/client.ts';
import { eventsForStatusChange } from '../plan/status-events.ts';
import { withNewLag } from '../plan/status.ts';
import type { ControllerContext } from './context.ts';
import { orderedConsumerGroups } from './kinds.ts';

/** Stores a status that differs. Resolves to false if the resource has changed meanwhile. */
export async function report(
  { kube, cache, events, log }: ControllerContext,
  resource: Resource,
  status: Status,
): Promise<boolean> {
  if (isDeepStrictEqual(status, resource.status)) return true;
  const patch = [
    { op: 'replace', path: '/metadata/resourceVersion', value: resource.metadata.resourceVersion },
    { op: 'add', path: '/status', value: status },
  ];
  try {
    const options = { type: 'json', subresource: 'status' } as const;
    cache.resources.remember(await kube.patch(orderedConsumerGroups, resource.metadata, patch, options));
  } catch (error) {
    if (error instanceof KubeError && (error.status === 409 || error.status === 404)) return false;
    throw error;
  }
  for (const note of eventsForStatusChange(resource, status)) {
    events.record(resource, note);
    log[note.type === 'Warning' ? 'warn' : 'info'](note.message, { resource: keyOf(resource), reason: note.reason });
  }
  return true;
}

export async function reportLag(context: ControllerContext, key: string): Promise<void> {
  const resource = context.cache.resource(key);
  if (resource)
    await report(context, resource, withNewLag(resource, context.sampler.recommendationsFor(resource), context.now()));
}

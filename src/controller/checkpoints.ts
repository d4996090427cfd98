/**
 * Writes a resource's checkpoint, which is the ConfigMap from which a lost status is recovered. It also removes the
 * checkpoint, a long time after the resource has been deleted.
 */
import type { FilesObject } from '../api/kubernetes.ts';
import { ORPHANED_ANNOTATION } from '../api/names.ts';
import { keyOf, type Resource } from '../api/resource.ts';
import type { Status } from '../api/status.ts';
import { KubeError } from '../kube/client.ts';
import { stalled, type Finding } from '../model/finding.ts';
import { checkpointOf } from '../observe/related-objects.ts';
import { checkpointExpiry } from '../plan/checkpoint-expiry.ts';
import { checkpointFor } from '../plan/checkpoint.ts';
import { timestamp } from '../plan/conditions.ts';
import type { ControllerContext } from './context.ts';
import { childKinds } from './kinds.ts';

/** Forbidden, Content Too Large and Unprocessable Content. An exceeded quota is answered with the first. */
const REFUSAL_STATUSES = [403, 413, 422];

/** Records on the checkpoint since when its resource has been gone. A `since` of null removes the annotation. */
async function setOrphaned({ kube, cache }: ControllerContext, checkpoint: FilesObject, since: string | null) {
  const patch = { metadata: { annotations: { [ORPHANED_ANNOTATION]: since } } };
  cache.remember(await kube.patch(childKinds.ConfigMap, checkpoint.metadata, patch, { type: 'merge' }));
}

/** Writes the checkpoint unless it is up to date. Resolves to a finding if the API server refuses the ConfigMap. */
export async function saveCheckpoint(
  context: ControllerContext,
  resource: Resource,
  status: Status,
): Promise<Finding | undefined> {
  const { kube, cache } = context;
  const present = checkpointOf(cache, keyOf(resource));
  const isOrphaned = present?.metadata.annotations?.[ORPHANED_ANNOTATION] !== undefined;
  const checkpoint = checkpointFor(resource, status, present);
  try {
    if (checkpoint) cache.remember(await kube.apply(childKinds.ConfigMap, checkpoint));
    // The resource has come back, so its checkpoint must not expire.
    if (present && isOrphaned) await setOrphaned(context, present, null);
    return undefined;
  } catch (error) {
    if (!(error instanceof KubeError) || !REFUSAL_STATUSES.includes(error.status)) throw error;
    const message = `the API server refuses the ConfigMap that keeps the resource's state across a restore: allow one more ConfigMap in the namespace`;
    return stalled('CheckpointRefused', message);
  }
}

/**
 * Takes the next step towards removing the checkpoint of a deleted resource. Resolves to the delay after which to call it
 * again. That is `Infinity` after a write, because the watch of ConfigMaps then enqueues the resource.
 */
export async function expireCheckpoint(context: ControllerContext, key: string): Promise<number> {
  const checkpoint = checkpointOf(context.cache, key);
  if (!checkpoint) return Infinity;
  const expiry = checkpointExpiry(checkpoint, context.now());
  if (expiry.do === 'Wait') return expiry.ms;
  try {
    if (expiry.do === 'MarkOrphaned') await setOrphaned(context, checkpoint, timestamp(context.now()));
    else await context.kube.delete(childKinds.ConfigMap, checkpoint.metadata, { uid: checkpoint.metadata.uid });
  } catch (error) {
    // The ConfigMap has already gone if its namespace is being deleted.
    if (!(error instanceof KubeError) || error.status !== 404) throw error;
  }
  return Infinity;
}

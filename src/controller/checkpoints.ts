/** Writes the ConfigMap that lets a resource lose its status, and removes it once the resource has been gone for long. */
import { ORPHANED_ANNOTATION } from '../api/names.ts';
import { keyOf, type Resource } from '../api/resource.ts';
import type { Status } from '../api/status.ts';
import { KubeError } from '../kube/client.ts';
import { checkpointFor } from '../plan/checkpoint.ts';
import { timestamp } from '../plan/conditions.ts';
import { stalled } from '../plan/finding.ts';
import type { Context } from './context.ts';
import { childKinds } from './world.ts';

/** Long enough for a resource that was deleted by mistake to be applied again. */
const KEEP_ORPHAN_MS = 24 * 3600_000;

/** Resolves to a finding if the API server refuses it. */
export async function saveCheckpoint({ kube, world }: Context, resource: Resource, status: Status) {
  const present = world.checkpointOf(keyOf(resource));
  const isOrphaned = present?.metadata.annotations?.[ORPHANED_ANNOTATION] !== undefined;
  const checkpoint = checkpointFor(resource, status, present);
  try {
    if (checkpoint) world.remember(await kube.apply(childKinds.ConfigMap, checkpoint));
    if (present && isOrphaned) await markOrphaned({ kube, world }, present.metadata, null);
    return undefined;
  } catch (error) {
    if (!(error instanceof KubeError) || ![403, 413, 422].includes(error.status)) throw error;
    const message = `the API server refuses the ConfigMap that keeps the resource's state across a restore: allow one more ConfigMap in the namespace`;
    return stalled('CheckpointRefused', message);
  }
}

async function markOrphaned(
  { kube, world }: Pick<Context, 'kube' | 'world'>,
  checkpoint: { namespace?: string; name: string },
  since: string | null,
): Promise<void> {
  const patch = { metadata: { annotations: { [ORPHANED_ANNOTATION]: since } } };
  world.remember(await kube.patch(childKinds.ConfigMap, checkpoint, patch, { type: 'merge' }));
}

/** For a resource that has gone. Resolves to the delay until there is more to do. */
export async function expireCheckpoint(context: Context, key: string): Promise<number> {
  const metadata = context.world.checkpointOf(key)?.metadata;
  if (!metadata) return Infinity;
  const since = Date.parse(metadata.annotations?.[ORPHANED_ANNOTATION] ?? '');
  const left = since + KEEP_ORPHAN_MS - Date.now();
  if (left > 0) return Math.min(left, KEEP_ORPHAN_MS);
  try {
    if (Number.isNaN(since)) await markOrphaned(context, metadata, timestamp(Date.now()));
    else await context.kube.delete(childKinds.ConfigMap, metadata, { uid: metadata.uid });
  } catch (error) {
    // Its namespace is being deleted.
    if (!(error instanceof KubeError) || error.status !== 404) throw error;
  }
  return Infinity;
}

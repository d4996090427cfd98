/** Decides when the checkpoint of a deleted resource (the ConfigMap with a copy of its status) is removed. */
import type { FilesObject } from '../api/kubernetes.ts';
import { ORPHANED_ANNOTATION } from '../api/names.ts';

/** A day is long enough for a resource that was deleted by mistake to be applied again. */
const KEEP_ORPHAN_MS = 24 * 3600_000;

export type CheckpointExpiry = { do: 'MarkOrphaned' } | { do: 'Wait'; ms: number } | { do: 'Delete' };

export function checkpointExpiry({ metadata }: FilesObject, now: number): CheckpointExpiry {
  const orphanedAt = Date.parse(metadata.annotations?.[ORPHANED_ANNOTATION] ?? '');
  if (Number.isNaN(orphanedAt)) return { do: 'MarkOrphaned' };
  const remainingMs = orphanedAt + KEEP_ORPHAN_MS - now;
  return remainingMs > 0 ? { do: 'Wait', ms: Math.min(remainingMs, KEEP_ORPHAN_MS) } : { do: 'Delete' };
}

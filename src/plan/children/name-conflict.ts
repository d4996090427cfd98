/** Decides what to do when a child is to be created, and an object of that name turns out to exist. */
import type { Child } from '../../api/kubernetes.ts';
import type { Resource } from '../../api/resource.ts';
import { stalled, waiting, type Finding } from '../../model/finding.ts';
import { isOrphanOf } from '../adoption.ts';
import { controllerOf } from './naming.ts';

export type NameConflictOutcome =
  /** The object was ours, and has lost its owner reference. */
  | { do: 'Adopt' }
  /** The object is ours, but is not in the cache. That happens when someone removes our labels. */
  | { do: 'Relabel' }
  | { do: 'Report'; finding: Finding };

export function resolveNameConflict(resource: Resource, desired: Child, existing: Child): NameConflictOutcome {
  if (isOrphanOf(resource, existing)) return { do: 'Adopt' };
  const owner = controllerOf(existing);
  if (owner?.uid === resource.metadata.uid) return { do: 'Relabel' };

  const what = `${desired.kind} ${desired.metadata.name}`;
  const belongsToPredecessor = owner?.kind === resource.kind && owner?.name === resource.metadata.name;
  const finding = belongsToPredecessor
    ? waiting('HandingOver', `waiting for ${what} of the deleted resource to go`)
    : stalled('NameTaken', `${what} exists and does not belong to this resource: delete it`);
  return { do: 'Report', finding };
}

/**
 * While a workload of the user's is at zero by the operator's doing, a ConfigMap without an owner says so. It outlives the event
 * type and the resource, so the workload can be woken once those have gone, with no finalizer.
 */
import { z } from 'zod';
import type { ConfigMap, FilesObject } from '../api/kubernetes.ts';
import { ASLEEP_ANNOTATION, GROUP_LABEL } from '../api/names.ts';
import { scaleTargetRef, targetId, type TargetRef } from '../api/own-workload.ts';
import { groupIdOf, type Resource } from '../api/resource.ts';
import type { Action } from '../model/action.ts';
import { digest } from './children/naming.ts';

const sleeper = scaleTargetRef.extend({ groupId: z.string() });
type Sleeper = z.output<typeof sleeper>;

/** Anyone can write an annotation, so one that is not ours counts as none. */
export function targetOfMarker({ metadata }: ConfigMap): Sleeper | undefined {
  try {
    return sleeper.parse(JSON.parse(metadata.annotations?.[ASLEEP_ANNOTATION] ?? ''));
  } catch {
    return undefined;
  }
}

export function scaledToZeroMarker({ metadata: { namespace, name } }: Resource, it: Sleeper): FilesObject {
  const metadata = {
    namespace,
    name: `ocg-asleep-${digest(`${name} ${targetId(it)}`, 16)}`,
    labels: { [GROUP_LABEL]: name },
    annotations: { [ASLEEP_ANNOTATION]: JSON.stringify(it) },
  };
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata };
}

export function isFor(note: FilesObject, ref: TargetRef | undefined): boolean {
  const it = targetOfMarker(note);
  return ref !== undefined && it !== undefined && targetId(it) === targetId(ref);
}

/** It sleeps on while its group is paused or has other pods, beside which it would be a second consumer. */
export function mustStayAtZero(note: FilesObject, resources: Resource[]): boolean {
  const groupId = targetOfMarker(note)?.groupId;
  return resources
    .filter(({ metadata }) => metadata.namespace === note.metadata.namespace && !metadata.deletionTimestamp)
    .flatMap((resource) => resource.spec.eventTypes.filter((it) => groupIdOf(resource, it) === groupId))
    .some(({ paused, scaleTargetRef: ref }) => paused || !isFor(note, ref));
}

export function waking(note: FilesObject): Action[] {
  const ref = targetOfMarker(note);
  return ref
    ? [
        { do: 'Wake', namespace: note.metadata.namespace ?? '', ref },
        { do: 'Delete', observed: note },
      ]
    : [];
}

/**
 * While the operator keeps a user's own workload at zero replicas, a ConfigMap without an owner records that. This
 * marker outlives the event type and the resource, so the workload can be scaled up again after they are deleted, with
 * no finalizer.
 */
import { z } from 'zod';
import type { ConfigMap, FilesObject } from '../api/kubernetes.ts';
import { GROUP_LABEL, SCALED_TO_ZERO_ANNOTATION } from '../api/names.ts';
import { groupIdOf, type Resource } from '../api/resource.ts';
import { scaleTargetRef, targetId, type TargetRef } from '../api/workload-fields.ts';
import type { Action } from '../model/action.ts';
import { digest } from './children/naming.ts';

/** A marker is written over the one with the same name, so this length must never change. */
const NAME_DIGEST_LENGTH = 16;

const markedTargetSchema = scaleTargetRef.extend({ groupId: z.string() });
type MarkedTarget = z.output<typeof markedTargetSchema>;

/** Anyone can write an annotation, so one that is not a valid marker is ignored. */
export function targetOfMarker({ metadata }: ConfigMap): MarkedTarget | undefined {
  try {
    return markedTargetSchema.parse(JSON.parse(metadata.annotations?.[SCALED_TO_ZERO_ANNOTATION] ?? ''));
  } catch {
    return undefined;
  }
}

export function scaledToZeroMarker({ metadata: { namespace, name } }: Resource, target: MarkedTarget): FilesObject {
  const metadata = {
    namespace,
    name: `ocg-asleep-${digest(`${name} ${targetId(target)}`, NAME_DIGEST_LENGTH)}`,
    labels: { [GROUP_LABEL]: name },
    annotations: { [SCALED_TO_ZERO_ANNOTATION]: JSON.stringify(target) },
  };
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata };
}

export function isMarkerFor(marker: FilesObject, ref: TargetRef | undefined): boolean {
  const target = targetOfMarker(marker);
  return ref !== undefined && target !== undefined && targetId(target) === targetId(ref);
}

/**
 * The workload stays at zero while an event type with its group is paused or uses another workload. In the second case,
 * scaling it up would add a second consumer to the group.
 */
export function mustStayAtZero(marker: FilesObject, resources: Resource[]): boolean {
  const groupId = targetOfMarker(marker)?.groupId;
  return resources
    .filter(({ metadata }) => metadata.namespace === marker.metadata.namespace && !metadata.deletionTimestamp)
    .flatMap((resource) => resource.spec.eventTypes.filter((it) => groupIdOf(resource, it) === groupId))
    .some(({ paused, scaleTargetRef: ref }) => paused || !isMarkerFor(marker, ref));
}

/** Scales the marked workload up from zero, and then deletes the marker. */
export function scaleUpFromZero(marker: FilesObject): Action[] {
  const ref = targetOfMarker(marker);
  if (!ref) return [];
  return [
    { do: 'ScaleTargetUpFromZero', namespace: marker.metadata.namespace ?? '', ref },
    { do: 'Delete', observed: marker },
  ];
}

/** Finds the Kubernetes objects that a resource's plan depends on, whether they come from watches or from one listing. */
import {
  isWorkload,
  type Autoscaler,
  type Child,
  type FilesObject,
  type Pod,
  type Workload,
} from '../api/kubernetes.ts';
import { keyOf, type Resource } from '../api/resource.ts';
import { belongsTo } from '../plan/adoption.ts';
import { checkpointName } from '../plan/checkpoint.ts';
import { controllerOf } from '../plan/children/naming.ts';
import { targetOfMarker } from '../plan/scaled-to-zero-marker.ts';
import { autoscaledId, groupKeys, neighbourKeys, workloadIds, workloadKey } from './index-keys.ts';

/** Looks objects up by the keys that `index-keys.ts` gives them. */
export interface ObjectIndex {
  resourcesBy(key: string): Resource[];
  /** Finds workloads and ConfigMaps. Only those are indexed that carry a resource's label. */
  childrenBy(key: string): Child[];
  podsBy(key: string): Pod[];
  autoscalersBy(key: string): Autoscaler[];
  /** When each of these nodes stopped reporting, for those that have. It is `undefined` if Nodes are not read. */
  silentNodes(names: string[]): Map<string, number> | undefined;
}

const configMapsOf = (index: ObjectIndex, resourceKey: string) =>
  index.childrenBy(resourceKey).filter((child) => child.kind === 'ConfigMap');

/**
 * The ConfigMaps that record which of the user's workloads the resource has scaled to zero. This takes the resource's key,
 * because a marker outlives its resource.
 */
export function scaledToZeroMarkersOf(index: ObjectIndex, resourceKey: string): FilesObject[] {
  return configMapsOf(index, resourceKey).filter((it) => !controllerOf(it) && targetOfMarker(it));
}

/** The ConfigMap from which a lost status is recovered. This takes the resource's key, because a checkpoint outlives its resource. */
export function checkpointOf(index: ObjectIndex, resourceKey: string): FilesObject | undefined {
  const [, name = ''] = resourceKey.split('/');
  const wanted = checkpointName(name);
  return configMapsOf(index, resourceKey).find(({ metadata }) => metadata.name === wanted);
}

/** The workloads and ConfigMaps that the resource owns, and those without an owner that it may adopt. */
export function childrenOf(index: ObjectIndex, resource: Resource): Child[] {
  return index.childrenBy(keyOf(resource)).filter((child) => belongsTo(resource, child));
}

export const podsOf = (index: ObjectIndex, resource: Resource): Pod[] => index.podsBy(keyOf(resource));

/** The pods and workloads, in any namespace, that claim one of the resource's consumer groups. */
export function claimantsOf(index: ObjectIndex, resource: Resource): (Workload | Pod)[] {
  return groupKeys(resource).flatMap((key) => [...index.podsBy(key), ...index.childrenBy(key).filter(isWorkload)]);
}

/**
 * The other resources that share a consumer group or a scale target with this one, or a topic that either of the two
 * manages. An observation has them as `relatedResources`.
 */
export function neighboursOf(index: ObjectIndex, resource: Resource): Resource[] {
  const found = new Set(neighbourKeys(resource).flatMap((key) => index.resourcesBy(key)));
  return [...found].filter((other) => keyOf(other) !== keyOf(resource) && !other.metadata.deletionTimestamp);
}

/** The name of the HPA for each of the resource's workloads that has one, by `targetId`. */
export function autoscalersOf(index: ObjectIndex, resource: Resource): Map<string, string> {
  const found = workloadIds(resource).flatMap((id) =>
    index.autoscalersBy(workloadKey(resource.metadata.namespace, id)),
  );
  return new Map(found.map((it) => [autoscaledId(it), it.metadata.name]));
}

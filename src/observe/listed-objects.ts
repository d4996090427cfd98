/** An `ObjectIndex` over plain lists, for a caller that lists the cluster once and does not watch it. */
import type { Autoscaler, Child, Pod } from '../api/kubernetes.ts';
import type { Resource } from '../api/resource.ts';
import { autoscalerKeys, childKeys, podKeys, resourceKeys } from './index-keys.ts';
import type { ObjectIndex } from './related-objects.ts';

export interface ObjectLists {
  resources: Resource[];
  children: Child[];
  pods: Pod[];
  autoscalers: Autoscaler[];
}

/** Indexes the objects, and returns the function that finds those with a given key. */
function lookUpIn<T>(objects: T[], keysOf: (object: T) => string[]): (key: string) => T[] {
  const entries = objects.flatMap((object) => [...new Set(keysOf(object))].map((key) => ({ key, object })));
  const byKey = Map.groupBy(entries, ({ key }) => key);
  return (key) => (byKey.get(key) ?? []).map(({ object }) => object);
}

/** Nodes are not listed, so every node counts as healthy. */
export function indexOfLists({ resources, children, pods, autoscalers }: ObjectLists): ObjectIndex {
  return {
    resourcesBy: lookUpIn(resources, resourceKeys),
    childrenBy: lookUpIn(children, childKeys),
    podsBy: lookUpIn(pods, podKeys),
    autoscalersBy: lookUpIn(autoscalers, autoscalerKeys),
    silentNodes: () => new Map(),
  };
}

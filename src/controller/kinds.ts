/** Tells the API client where to find the kinds of object that the controller writes. */
import type { Child } from '../api/kubernetes.ts';
import { API_VERSION, KIND, PLURAL } from '../api/names.ts';
import type { Resource } from '../api/resource.ts';
import { configMaps, deployments, secrets, statefulSets, type KubeKind } from '../kube/kinds.ts';

export const orderedConsumerGroups: KubeKind<Resource> = {
  apiVersion: API_VERSION,
  kind: KIND,
  plural: PLURAL,
  namespaced: true,
};

export const childKinds = {
  Deployment: deployments,
  StatefulSet: statefulSets,
  ConfigMap: configMaps,
  Secret: secrets,
} as Record<Child['kind'], KubeKind<Child>>;

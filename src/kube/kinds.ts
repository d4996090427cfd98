/** The built-in Kubernetes kinds that the operator reads or writes, with what is needed to build their URLs. */
import type { CoreV1Event, V1Lease, V1Scale } from '@kubernetes/client-node';
import type { Json } from '../api/json.ts';
import type {
  Autoscaler,
  ConfigMap,
  Deployment,
  DisruptionBudget,
  KubeObject,
  Node,
  Pod,
  Secret,
  StatefulSet,
} from '../api/kubernetes.ts';

/** Identifies the API resource whose objects have the type `T`. */
export interface KubeKind<T> {
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
  readonly namespaced: boolean;
  /** This field is never set. It exists so that TypeScript can infer `T`. */
  readonly object?: T;
}

export type KubeEvent = Omit<Json<CoreV1Event>, 'metadata'> & KubeObject;
export type Lease = Omit<Json<V1Lease>, 'metadata'> & KubeObject;
export type Scale = Omit<Json<V1Scale>, 'metadata'> & KubeObject;

const apps = { apiVersion: 'apps/v1', namespaced: true };
const core = { apiVersion: 'v1', namespaced: true };

export const deployments: KubeKind<Deployment> = { ...apps, kind: 'Deployment', plural: 'deployments' };
export const statefulSets: KubeKind<StatefulSet> = { ...apps, kind: 'StatefulSet', plural: 'statefulsets' };
export const configMaps: KubeKind<ConfigMap> = { ...core, kind: 'ConfigMap', plural: 'configmaps' };
export const pods: KubeKind<Pod> = { ...core, kind: 'Pod', plural: 'pods' };
export const secrets: KubeKind<Secret> = { ...core, kind: 'Secret', plural: 'secrets' };
export const events: KubeKind<KubeEvent> = { ...core, kind: 'Event', plural: 'events' };
export const nodes: KubeKind<Node> = { ...core, kind: 'Node', plural: 'nodes', namespaced: false };
export const leases: KubeKind<Lease> = {
  apiVersion: 'coordination.k8s.io/v1',
  kind: 'Lease',
  plural: 'leases',
  namespaced: true,
};
export const autoscalers: KubeKind<Autoscaler> = {
  apiVersion: 'autoscaling/v2',
  kind: 'HorizontalPodAutoscaler',
  plural: 'horizontalpodautoscalers',
  namespaced: true,
};

export const disruptionBudgets: KubeKind<DisruptionBudget> = {
  apiVersion: 'policy/v1',
  kind: 'PodDisruptionBudget',
  plural: 'poddisruptionbudgets',
  namespaced: true,
};

/** The types of the built-in Kubernetes objects that the operator reads and writes, as raw JSON. */
import type {
  V1ConfigMap,
  V1Container,
  V1Deployment,
  V1Node,
  V1ObjectMeta,
  V1Pod,
  V1PodDisruptionBudget,
  V1PodTemplateSpec,
  V1Secret,
  V1StatefulSet,
  V2HorizontalPodAutoscaler,
} from '@kubernetes/client-node';
import type { Json } from './json.ts';

export type Meta = Json<V1ObjectMeta> & { name: string };

export interface KubeObject {
  apiVersion?: string;
  kind?: string;
  metadata: Meta;
}

/** An object that the API server has stored, and that therefore has a name. */
type StoredObject<T> = Omit<Json<T>, 'metadata'> & KubeObject;

export type Autoscaler = StoredObject<V2HorizontalPodAutoscaler>;
export type ConfigMap = StoredObject<V1ConfigMap>;
export type Deployment = StoredObject<V1Deployment>;
export type DisruptionBudget = StoredObject<V1PodDisruptionBudget>;
export type Node = StoredObject<V1Node>;
export type Pod = StoredObject<V1Pod>;
export type Secret = StoredObject<V1Secret>;
export type StatefulSet = StoredObject<V1StatefulSet>;

export type Container = Json<V1Container>;
export type PodTemplate = Json<V1PodTemplateSpec>;

export type Workload = (Deployment & { kind: 'Deployment' }) | (StatefulSet & { kind: 'StatefulSet' });
/** A ConfigMap or Secret that the operator writes, such as the one with a workload's client files. */
export type FilesObject = (ConfigMap & { kind: 'ConfigMap' }) | (Secret & { kind: 'Secret' });
/** Any object that the operator creates for a resource. */
export type Child = Workload | FilesObject;

export const isWorkload = (child: Child) => child.kind === 'Deployment' || child.kind === 'StatefulSet';
export const isPod = (object: Pod | Workload): object is Pod => object.kind === 'Pod';

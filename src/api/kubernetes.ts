/** The built-in objects that the operator reads and writes, as raw JSON. */
import type {
  V1ConfigMap,
  V1Container,
  V1Deployment,
  V1Node,
  V1ObjectMeta,
  V1Pod,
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

type Stored<T> = Omit<Json<T>, 'metadata'> & KubeObject;

export type Autoscaler = Stored<V2HorizontalPodAutoscaler>;
export type ConfigMap = Stored<V1ConfigMap>;
export type Deployment = Stored<V1Deployment>;
export type Node = Stored<V1Node>;
export type Pod = Stored<V1Pod>;
export type Secret = Stored<V1Secret>;
export type StatefulSet = Stored<V1StatefulSet>;

export type Container = Json<V1Container>;
export type PodTemplate = Json<V1PodTemplateSpec>;

export type Workload = (Deployment & { kind: 'Deployment' }) | (StatefulSet & { kind: 'StatefulSet' });
export type FilesObject = (ConfigMap & { kind: 'ConfigMap' }) | (Secret & { kind: 'Secret' });
export type Child = Workload | FilesObject;

export const isWorkload = (child: Child) => child.kind === 'Deployment' || child.kind === 'StatefulSet';
export const isPod = (object: Pod | Workload): object is Pod => object.kind === 'Pod';

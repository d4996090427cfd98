/** The keys under which cached objects are found. */
import type { Autoscaler, KubeObject, Pod } from '../api/kubernetes.ts';
import { GROUP_LABEL } from '../api/names.ts';
import { targetId } from '../api/own-workload.ts';
import { allVersions, groupIdOf, growingTopics, topicNames, type Resource } from '../api/resource.ts';
import { childName } from '../plan/children/naming.ts';
import { claimOf } from '../plan/claim.ts';

const byGroup = (groupId: string) => `group ${groupId}`;
const byManaged = (topic: string) => `manages ${topic}`;
const byNamed = (topic: string) => `names ${topic}`;
export const byNode = (node: string | undefined) => `node ${node ?? ''}`;

export const groupKeys = (resource: Resource) =>
  [
    ...new Set([
      ...allVersions(resource.spec).map((it) => groupIdOf(resource, it)),
      ...growingTopics(resource).flatMap(({ growth }) => growth?.groups ?? []),
      ...(resource.status.topics ?? []).flatMap(({ groups = [] }) => groups),
    ]),
  ].map(byGroup);
const managed = (resource: Resource) => [...resource.spec.topics, ...growingTopics(resource)].map(({ name }) => name);

export const byTarget = (namespace: string | undefined, id: string) => `target ${namespace ?? ''} ${id}`;
const targetKeys = ({ metadata, spec }: Resource) =>
  spec.eventTypes.flatMap(({ scaleTargetRef: ref }) => (ref ? byTarget(metadata.namespace, targetId(ref)) : []));

/** The workloads that an HPA might scale, by `targetId`. */
export const workloadIds = (resource: Resource) =>
  resource.spec.eventTypes.map(({ name, scaleTargetRef }) =>
    targetId(scaleTargetRef ?? { kind: 'Deployment', name: childName(resource, name) }),
  );
export const autoscaledId = ({ spec }: Autoscaler) => targetId(spec.scaleTargetRef);

export const resourceKeys = (resource: Resource) => [
  ...workloadIds(resource).map((id) => byTarget(resource.metadata.namespace, id)),
  ...groupKeys(resource),
  ...managed(resource).map(byManaged),
  ...topicNames(resource.spec).map(byNamed),
];

/** Finds the resources that a plan for this one depends on, which are also those whose plans depend on it. Two that only read one topic are not among them. */
export const neighbourKeys = (resource: Resource) => [
  ...targetKeys(resource),
  ...groupKeys(resource),
  ...managed(resource).map(byNamed),
  ...topicNames(resource.spec).map(byManaged),
];

/** The key of the resource whose label the object carries. */
export const labelledKey = ({ metadata }: KubeObject) =>
  `${metadata.namespace ?? ''}/${metadata.labels?.[GROUP_LABEL] ?? ''}`;

export function childKeys(object: KubeObject): string[] {
  const claim = claimOf(object);
  return [labelledKey(object), ...(claim ? [byGroup(claim.group)] : [])];
}

export const podKeys = (pod: Pod) => [...childKeys(pod), byNode(pod.spec?.nodeName)];

export const autoscalerKeys = (autoscaler: Autoscaler) => [
  byTarget(autoscaler.metadata.namespace, autoscaledId(autoscaler)),
];

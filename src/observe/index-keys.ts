/**
 * Defines the keys under which cached objects are indexed. They let a plan find the objects that it depends on, and a watch
 * find the resources that a change affects, without a search through everything.
 */
import type { Autoscaler, KubeObject, Pod } from '../api/kubernetes.ts';
import { GROUP_LABEL } from '../api/names.ts';
import { allVersions, groupIdOf, growingTopics, topicNames, type Resource } from '../api/resource.ts';
import { targetId } from '../api/workload-fields.ts';
import { childName } from '../plan/children/naming.ts';
import { claimOf } from '../plan/claim.ts';

const groupKey = (groupId: string) => `group ${groupId}`;
const managesTopicKey = (topic: string) => `manages ${topic}`;
const namesTopicKey = (topic: string) => `names ${topic}`;
export const nodeKey = (node: string | undefined) => `node ${node ?? ''}`;
/** `id` is the workload's `targetId`. */
export const workloadKey = (namespace: string | undefined, id: string) => `target ${namespace ?? ''} ${id}`;

/** The keys of the groups that the resource reads as, that a growth waits for, or that status records for a topic. */
export function groupKeys(resource: Resource): string[] {
  const groupIds = new Set([
    ...allVersions(resource.spec).map((it) => groupIdOf(resource, it)),
    ...growingTopics(resource).flatMap(({ growth }) => growth?.groups ?? []),
    ...(resource.status.topics ?? []).flatMap(({ groups = [] }) => groups),
  ]);
  return [...groupIds].map(groupKey);
}

/** A topic counts as managed until its growth has ended, even if the spec no longer lists it. */
function managedTopics(resource: Resource): string[] {
  return [...resource.spec.topics, ...growingTopics(resource)].map(({ name }) => name);
}

function scaleTargetKeys({ metadata, spec }: Resource): string[] {
  return spec.eventTypes.flatMap(({ scaleTargetRef: ref }) =>
    ref ? workloadKey(metadata.namespace, targetId(ref)) : [],
  );
}

/** The `targetId` of each of the resource's workloads that an HPA might scale. */
export function workloadIds(resource: Resource): string[] {
  return resource.spec.eventTypes.map(({ name, scaleTargetRef }) =>
    targetId(scaleTargetRef ?? { kind: 'Deployment', name: childName(resource, name) }),
  );
}

/** The `targetId` of the workload that the HPA scales. */
export const autoscaledId = ({ spec }: Autoscaler) => targetId(spec.scaleTargetRef);

/** The keys under which a resource is indexed. */
export function resourceKeys(resource: Resource): string[] {
  return [
    ...workloadIds(resource).map((id) => workloadKey(resource.metadata.namespace, id)),
    ...groupKeys(resource),
    ...managedTopics(resource).map(managesTopicKey),
    ...topicNames(resource.spec).map(namesTopicKey),
  ];
}

/**
 * The keys that find a resource's neighbours. Its plan depends on them, and their plans depend on it. Two resources that
 * merely read the same topic are not neighbours.
 */
export function neighbourKeys(resource: Resource): string[] {
  return [
    ...scaleTargetKeys(resource),
    ...groupKeys(resource),
    ...managedTopics(resource).map(namesTopicKey),
    ...topicNames(resource.spec).map(managesTopicKey),
  ];
}

/** The key of the resource whose label the object carries. */
export function resourceKeyInLabel({ metadata }: KubeObject): string {
  return `${metadata.namespace ?? ''}/${metadata.labels?.[GROUP_LABEL] ?? ''}`;
}

/** A child is indexed under its resource, and under the group that it claims. */
export function childKeys(object: KubeObject): string[] {
  const claim = claimOf(object);
  return claim ? [resourceKeyInLabel(object), groupKey(claim.group)] : [resourceKeyInLabel(object)];
}

export function podKeys(pod: Pod): string[] {
  return [...childKeys(pod), nodeKey(pod.spec?.nodeName)];
}

export function autoscalerKeys(autoscaler: Autoscaler): string[] {
  return [workloadKey(autoscaler.metadata.namespace, autoscaledId(autoscaler))];
}

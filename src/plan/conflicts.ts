/**
 * Finds conflicts between resources: two that manage one topic, read one topic as the same group, or scale one
 * workload. The older resource wins, and the newer one is stalled.
 */
import { groupIdOf, keyOf, topicsOf, type Resource } from '../api/resource.ts';
import type { EventTypeSpec } from '../api/spec.ts';
import { targetId, type TargetRef } from '../api/workload-fields.ts';
import { stalled, waiting, type Finding } from '../model/finding.ts';
import type { Observation } from '../model/observation.ts';
import { childName } from './children/naming.ts';

/**
 * A string that sorts older resources first. Creation times have only whole seconds, so within one second the resource
 * that the operator saw first counts as the older.
 */
const ageRankOf = (resource: Resource) =>
  `${resource.metadata.creationTimestamp} ${resource.status.firstSeenTime ?? 'unseen'} ${keyOf(resource)}`;

export const oldestFirst = (one: Resource, other: Resource) => (ageRankOf(one) < ageRankOf(other) ? -1 : 1);

function conflictWithOlder(
  { resource, relatedResources }: Observation,
  clusterId: string,
  competes: (other: Resource) => boolean,
  findingFor: (winner: string) => Finding,
): Finding | undefined {
  const older = relatedResources
    .filter((other) => ageRankOf(other) < ageRankOf(resource) && competes(other))
    .sort((a, b) => (ageRankOf(a) < ageRankOf(b) ? -1 : 1));
  const winner = older.find(({ status }) => status.clusterId === clusterId);
  if (winner) return findingFor(keyOf(winner));
  const unseen = older.find(({ status }) => status.firstSeenTime === undefined);
  return unseen && waiting('Starting', `waiting to learn which cluster the older resource ${keyOf(unseen)} uses`);
}

export function topicConflict(observed: Observation, clusterId: string, topic: string): Finding | undefined {
  const managesTopic = ({ spec }: Resource) => spec.topics.some(({ name }) => name === topic);
  return conflictWithOlder(observed, clusterId, managesTopic, (winner) => {
    const message = `topic "${topic}" is managed by the older resource ${winner}: remove it from topics in one of them`;
    return stalled('TopicConflict', message);
  });
}

export function groupConflict(observed: Observation, clusterId: string, eventType: EventTypeSpec): Finding | undefined {
  const groupId = groupIdOf(observed.resource, eventType);
  const topics = topicsOf(eventType);
  const sharesTopic = (other: EventTypeSpec) => topicsOf(other).some((topic) => topics.includes(topic));
  const readsAsGroup = (other: Resource) =>
    other.spec.eventTypes.some((it) => groupIdOf(other, it) === groupId && sharesTopic(it));
  return conflictWithOlder(observed, clusterId, readsAsGroup, (winner) => {
    const message = `the older resource ${winner} reads its topic as group "${groupId}": use another groupId, or remove one of them`;
    return stalled('GroupConflict', message);
  });
}

/** Only one event type may scale a workload, because two would keep undoing each other's replica count. */
export function targetConflict(
  { resource, relatedResources }: Observation,
  eventType: EventTypeSpec,
  ref: TargetRef,
): Finding | undefined {
  const sameNamespace = relatedResources.filter(({ metadata }) => metadata.namespace === resource.metadata.namespace);
  const makesTarget = (owner: Resource) =>
    owner.spec.eventTypes.some(({ name }) => childName(owner, name) === ref.name);
  if ([resource, ...sameNamespace].some(makesTarget)) {
    const message = `${ref.kind} ${ref.name} is one that the operator makes: name a workload of your own`;
    return stalled('TargetConflict', message);
  }

  const scalesTarget = ({ scaleTargetRef: other }: EventTypeSpec) => other && targetId(other) === targetId(ref);
  const older = sameNamespace.filter((other) => ageRankOf(other) < ageRankOf(resource));
  const [owner] = [...older, resource].flatMap((candidate) =>
    candidate.spec.eventTypes.filter(scalesTarget).map(({ name }) => ({ resource: candidate, name })),
  );
  if (!owner || (owner.resource === resource && owner.name === eventType.name)) return undefined;
  const message = `event type "${owner.name}" of ${keyOf(owner.resource)} scales ${ref.kind} ${ref.name} already: remove one of the two`;
  return stalled('TargetConflict', message);
}

/** Of two resources that manage one topic, or read it as one group, the older wins. */
import { targetId, type TargetRef } from '../api/own-workload.ts';
import { groupIdOf, keyOf, topicsOf, type Resource } from '../api/resource.ts';
import type { EventTypeSpec } from '../api/spec.ts';
import { stalled, waiting, type Finding } from '../model/finding.ts';
import type { Observation } from '../model/observation.ts';
import { childName } from './children/naming.ts';

/** Creation times have whole seconds. Within one, the resource that was served first keeps what it has. */
export const rankOf = (resource: Resource) =>
  `${resource.metadata.creationTimestamp} ${resource.status.firstSeenTime ?? 'unseen'} ${keyOf(resource)}`;

function conflict(
  { resource, neighbours }: Observation,
  clusterId: string,
  contests: (other: Resource) => boolean,
  refusal: (winner: string) => Finding,
): Finding | undefined {
  const elders = neighbours
    .filter((other) => rankOf(other) < rankOf(resource) && contests(other))
    .sort((a, b) => (rankOf(a) < rankOf(b) ? -1 : 1));
  const winner = elders.find(({ status }) => status.clusterId === clusterId);
  if (winner) return refusal(keyOf(winner));
  const unseen = elders.find(({ status }) => status.firstSeenTime === undefined);
  return unseen && waiting('Starting', `waiting to learn which cluster the older resource ${keyOf(unseen)} uses`);
}

export function topicConflict(observed: Observation, clusterId: string, topic: string): Finding | undefined {
  return conflict(
    observed,
    clusterId,
    ({ spec }) => spec.topics.some(({ name }) => name === topic),
    (winner) =>
      stalled(
        'TopicConflict',
        `topic "${topic}" is managed by the older resource ${winner}: remove it from topics in one of them`,
      ),
  );
}

export function groupConflict(observed: Observation, clusterId: string, eventType: EventTypeSpec): Finding | undefined {
  const groupId = groupIdOf(observed.resource, eventType);
  const topics = topicsOf(eventType);
  return conflict(
    observed,
    clusterId,
    (other) =>
      other.spec.eventTypes.some(
        (it) => groupIdOf(other, it) === groupId && topicsOf(it).some((topic) => topics.includes(topic)),
      ),
    (winner) =>
      stalled(
        'GroupConflict',
        `the older resource ${winner} reads its topic as group "${groupId}": use another groupId, or remove one of them`,
      ),
  );
}

/** Two sizes for one workload would undo each other. */
export function targetConflict(
  { resource, neighbours }: Observation,
  eventType: EventTypeSpec,
  ref: TargetRef,
): Finding | undefined {
  const made = [resource, ...neighbours].some(
    (it) =>
      it.metadata.namespace === resource.metadata.namespace &&
      it.spec.eventTypes.some(({ name }) => childName(it, name) === ref.name),
  );
  if (made)
    return stalled(
      'TargetConflict',
      `${ref.kind} ${ref.name} is one that the operator makes: name a workload of your own`,
    );
  const scalesIt = ({ scaleTargetRef: other }: EventTypeSpec) => other && targetId(other) === targetId(ref);
  const elders = neighbours.filter(
    (other) => other.metadata.namespace === resource.metadata.namespace && rankOf(other) < rankOf(resource),
  );
  const owner = [...elders, resource].flatMap((it) =>
    it.spec.eventTypes.filter(scalesIt).map(({ name }) => ({ resource: it, name })),
  )[0];
  if (!owner || (owner.resource === resource && owner.name === eventType.name)) return undefined;
  return stalled(
    'TargetConflict',
    `event type "${owner.name}" of ${keyOf(owner.resource)} scales ${ref.kind} ${ref.name} already: remove one of the two`,
  );
}

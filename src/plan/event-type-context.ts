import { isWorkload, type FilesObject, type Pod, type Workload } from '../api/kubernetes.ts';
import { groupIdOf, topicsOf, type EventType } from '../api/resource.ts';
import type { EventTypeSpec } from '../api/spec.ts';
import { storedEventType, type EventTypeStatus } from '../api/status.ts';
import type { GroupView, TopicView } from '../model/broker-view.ts';
import { findingOfFailedRead, stalled, waiting, type Checked, type Finding } from '../model/finding.ts';
import type { Observation } from '../model/observation.ts';
import type { Recommendation } from '../model/recommendation.ts';
import type { ScaleTarget } from '../model/scale-target.ts';
import { eventTypeOf } from './children/naming.ts';
import { claimFor, type Claim } from './claim.ts';
import { groupConflict } from './conflicts.ts';
import { memberOwnershipOf, type MemberOwnership } from './group/member-ownership.ts';
import { stopFor } from './growth/history.ts';
import { Incidents } from './incidents.ts';
import { mayRun } from './pods.ts';
import { scheduledAt } from './schedules.ts';
import { replicaLimitsOf, type ReplicaLimits } from './size.ts';
import { Timers } from './timers.ts';

/** What the broker shows of one event type. */
export interface Source {
  claim: Claim;
  topics: Map<string, TopicView>;
  group: GroupView;
  census: MemberOwnership;
  room: ReplicaLimits;
}

/** The part of an observation that concerns one event type. */
export interface EventTypeContext {
  observed: Observation;
  /** Paused, if it is stopped for a growth. */
  eventType: EventType;
  stored: EventTypeStatus | undefined;
  stoppedFor: Finding | undefined;
  source: Checked<Source>;
  workload: Workload | undefined;
  /** In place of a workload, for `scaleTargetRef`. */
  target: Checked<ScaleTarget> | undefined;
  files: FilesObject[];
  pods: Pod[];
  advice: Recommendation | undefined;
  timers: Timers;
  /** The whole resource's. */
  incidents: Incidents;
}

export function sourceOf(observed: Observation, eventType: EventTypeSpec): Checked<Source> {
  const { resource, broker } = observed;
  // The API server compares the group ids that are written out, but cannot know the derived ones.
  const owner = resource.spec.eventTypes.find((it) => !it.groupId && groupIdOf(resource, it) === eventType.groupId);
  if (owner)
    return { finding: stalled('InvalidSpec', `its groupId is that of event type "${owner.name}": give it its own`) };
  if (broker.finding) return broker;
  const conflict = groupConflict(observed, broker.value.cluster.id, eventType);
  if (conflict) return { finding: conflict };
  const topics = new Map<string, TopicView>();
  for (const name of topicsOf(eventType)) {
    const topic = broker.value.topics.get(name);
    if (topic?.known === false) return { finding: findingOfFailedRead(topic.problem) };
    if (!topic?.value) return { finding: waiting('WaitingForTopic', `waiting for topic "${name}"`) };
    topics.set(name, topic.value);
  }
  const group = broker.value.groups.get(groupIdOf(resource, eventType));
  if (!group) throw new Error(`the group of "${eventType.name}" was not observed`);
  if (!group.known) return { finding: findingOfFailedRead(group.problem) };
  const claim = claimFor(resource, eventType, broker.value.cluster.id);
  const counts = [...topics.values()].map(({ partitions }) => partitions.length);
  const scheduled = scheduledAt(eventType, observed.now).minReplicas;
  const room = { ...replicaLimitsOf(observed.driver, counts, group.value.spreads), scheduled };
  return {
    value: { room, claim, topics, group: group.value, census: memberOwnershipOf(observed, claim, group.value) },
  };
}

/** Two event types never share a group, even while one of them is about to leave it. */
function groupInHandOver({ resource }: Observation, eventType: EventType): Finding | undefined {
  const groupId = groupIdOf(resource, eventType);
  const holder = eventType.next ? undefined : resource.spec.eventTypes.find((it) => it.next && it.groupId === groupId);
  return holder && waiting('HandingOver', `waiting for event type "${holder.name}" to leave group "${groupId}"`);
}

export function eventTypeContextOf(
  observed: Observation,
  eventType: EventType,
  incidents = new Incidents(observed),
): EventTypeContext {
  const children = observed.children.filter((child) => eventTypeOf(child) === eventType.name);
  const timers = new Timers(observed, eventType.name);
  const stored = storedEventType(observed.resource.status, eventType.name);
  const cluster = observed.broker.value?.cluster.id;
  const isElsewhere = cluster !== undefined && (stored?.reads?.cluster ?? cluster) !== cluster;
  const obstacle = isElsewhere
    ? waiting('HandingOver', 'its pods still read the old cluster')
    : groupInHandOver(observed, eventType);
  const stoppedFor = isElsewhere ? undefined : stopFor(observed, eventType, timers);
  return {
    observed,
    eventType: stoppedFor ? { ...eventType, paused: true } : eventType,
    stored,
    stoppedFor,
    incidents,
    source: obstacle ? { finding: obstacle } : sourceOf(observed, eventType),
    workload: children.find(isWorkload),
    target: observed.targets.get(eventType.name),
    files: children.filter((child) => !isWorkload(child)),
    pods: observed.pods.filter((pod) => eventTypeOf(pod) === eventType.name),
    advice: observed.recommendations.get(eventType.name),
    timers,
  };
}

export const partitionCounts = ({ topics }: Source) => [...topics.values()].map(({ partitions }) => partitions.length);

/** Whether any pod of the event type runs, or has been asked for. */
export const hasPods = ({ workload, target, pods }: EventTypeContext) =>
  Boolean(workload?.spec?.replicas) ||
  pods.some(mayRun) ||
  (target !== undefined && (!target.value || target.value.replicas + target.value.ready > 0));

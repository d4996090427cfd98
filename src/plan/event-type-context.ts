/**
 * Gathers the part of an observation that concerns one event type. Every decision about an event type starts from it.
 */
import { isWorkload, type FilesObject, type Pod, type Workload } from '../api/kubernetes.ts';
import { isUnderWay } from '../api/offset-request.ts';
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
import { mustStopForGrowth } from './growth/history.ts';
import { Incidents } from './incidents.ts';
import { mayRun, restartedContainers } from './pods.ts';
import { scheduledAt } from './schedules.ts';
import { replicaLimitsOf, type ReplicaLimits } from './size.ts';
import { Timers } from './timers.ts';

/** The topics and the consumer group that one event type reads, as the broker shows them. */
export interface ObservedInput {
  claim: Claim;
  topics: Map<string, TopicView>;
  group: GroupView;
  ownership: MemberOwnership;
  limits: ReplicaLimits;
}

export interface EventTypeContext {
  observed: Observation;
  /** The event type as it runs. It is marked as paused while it is stopped for an ordered growth, a replay or a skip. */
  eventType: EventType;
  /** The event type's entry in the stored status. */
  stored: EventTypeStatus | undefined;
  stoppedForGrowth: Finding | undefined;
  input: Checked<ObservedInput>;
  /** The Deployment or StatefulSet that the operator has made for it. */
  workload: Workload | undefined;
  /** The user's own workload, if the event type has `scaleTargetRef`. */
  target: Checked<ScaleTarget> | undefined;
  /** The ConfigMaps and Secrets with its client files. */
  files: FilesObject[];
  pods: Pod[];
  recommendation: Recommendation | undefined;
  timers: Timers;
  /** The incidents of the whole resource, not only of this event type. */
  incidents: Incidents;
  /** Set when the plan is made for `kubectl ocg plan`, before the operator has seen the edit. */
  isPreview?: boolean;
}

export function observedInputOf(observed: Observation, eventType: EventTypeSpec): Checked<ObservedInput> {
  const { resource, broker } = observed;
  // The API server rejects equal group ids that are written out, but it cannot know the ones that the operator derives.
  const owner = resource.spec.eventTypes.find((it) => !it.groupId && groupIdOf(resource, it) === eventType.groupId);
  if (owner) {
    return { finding: stalled('InvalidSpec', `its groupId is that of event type "${owner.name}": give it its own`) };
  }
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
  const limits = { ...replicaLimitsOf(observed.driver, counts, group.value.assignsAcrossTopics), scheduled };
  const ownership = memberOwnershipOf(observed, claim, group.value);
  return { value: { limits, claim, topics, group: group.value, ownership } };
}

/**
 * Two event types never share a group, so one that takes over a group waits until the other's hand-over has left it.
 */
function waitForGroup({ resource }: Observation, eventType: EventType): Finding | undefined {
  if (eventType.next) return undefined;
  const groupId = groupIdOf(resource, eventType);
  const leaving = resource.spec.eventTypes.find((it) => it.next && it.groupId === groupId);
  return leaving && waiting('HandingOver', `waiting for event type "${leaving.name}" to leave group "${groupId}"`);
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
  const readsOldCluster = cluster !== undefined && (stored?.reads?.cluster ?? cluster) !== cluster;
  const obstacle = readsOldCluster
    ? waiting('HandingOver', 'its pods still read the old cluster')
    : waitForGroup(observed, eventType);
  const stoppedForGrowth = readsOldCluster ? undefined : mustStopForGrowth(observed, eventType, timers);
  const isStopped = stoppedForGrowth !== undefined || isUnderWay(stored?.offsetMove);
  return {
    observed,
    eventType: isStopped ? { ...eventType, paused: true } : eventType,
    stored,
    stoppedForGrowth,
    incidents,
    input: obstacle ? { finding: obstacle } : observedInputOf(observed, eventType),
    workload: children.find(isWorkload),
    target: observed.targets.get(eventType.name),
    files: children.filter((child) => !isWorkload(child)),
    pods: observed.pods.filter((pod) => eventTypeOf(pod) === eventType.name),
    recommendation: observed.recommendations.get(eventType.name),
    timers,
  };
}

export const partitionCounts = ({ topics }: ObservedInput) =>
  [...topics.values()].map(({ partitions }) => partitions.length);

/**
 * Whether any pod of the event type runs or has been asked for. A user's workload that cannot be read may have pods.
 */
export function hasPods({ workload, target, pods }: EventTypeContext): boolean {
  if (workload?.spec?.replicas || pods.some(mayRun)) return true;
  if (target === undefined) return false;
  return !target.value || target.value.replicas + target.value.ready > 0;
}

/** The containers that have restarted, whether the workload is the operator's or the user's. */
export const restartsOf = ({ pods, target }: EventTypeContext) => target?.value?.restarts ?? restartedContainers(pods);

/** Whether the scaler has found that records are waiting and the consumers do not get past them. */
export function isStuck({ recommendation }: EventTypeContext): boolean {
  const reason = recommendation?.state.reason;
  return reason === 'StuckPartition' || reason === 'NotCommitting';
}

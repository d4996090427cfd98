/**
 * Works out, for `kubectl ocg plan`, what applying a resource would lead to once the operator has finished reconciling
 * it.
 */
import type { Workload } from '../../api/kubernetes.ts';
import type { FindingReason } from '../../api/reasons/index.ts';
import { keyOf, topicNames, type EventType, type Resource } from '../../api/resource.ts';
import type { Action } from '../../model/action.ts';
import { keepsRecordsForGroups } from '../../model/broker-model.ts';
import type { TopicView } from '../../model/broker-view.ts';
import type { Finding } from '../../model/finding.ts';
import type { Observation } from '../../model/observation.ts';
import { desiredWorkload } from '../children/workload.ts';
import { claimFor } from '../claim.ts';
import { groupConflict, topicConflict } from '../conflicts.ts';
import { eventTypeContextOf, observedInputOf, type EventTypeContext } from '../event-type-context.ts';
import { planWorkload } from '../event-type.ts';
import { otherAutoscalerOf } from '../other-autoscaler.ts';
import { runSafetyChecks } from '../safety-checks.ts';
import { ROUTINE_REASONS } from '../status-events.ts';
import { planTopic, type TopicPlan } from '../topics/topic.ts';
import { podsChange, topicChange, type PreviewedChange } from './change.ts';
import { previewPods } from './pods.ts';
import { previewTopic } from './topics.ts';

export interface Preview {
  changes: PreviewedChange[];
  /** What would stall the resource, and what it would wait for beyond a routine rollout. */
  findings: Finding[];
  /** The actions on topics, for a dry run on the broker. */
  actions: Action[];
  /** The workloads, for a dry run on the API server. */
  workloads: Workload[];
}

/** These reasons describe the pods that run now. The change may well cure them, so a preview leaves them out. */
const CURRENT_POD_REASONS = new Set<FindingReason>([
  'PodsRefused',
  'CrashLoop',
  'Unschedulable',
  'PodCannotStart',
  'WaitingForTopic',
]);

/** KEDA names the HPA of a ScaledObject with this prefix. */
const KEDA_HPA_PREFIX = 'keda-hpa-';

/** Describes the topics and event types that the new spec no longer has. */
function removals({ resource: { spec }, driver }: Observation, before: Resource | undefined): PreviewedChange[] {
  const removed = (previous: { name: string }[] = [], current: { name: string }[]) =>
    previous.filter(({ name }) => !current.some((it) => it.name === name));
  const topics = removed(before?.spec.topics, spec.topics);
  const eventTypes = removed(before?.spec.eventTypes, spec.eventTypes);
  const whatStays = keepsRecordsForGroups(driver) ? 'subscription stays, and its backlog grows' : 'offsets stay';
  return [
    ...topics.map(({ name }) => topicChange(`stop managing "${name}"; it stays as it is`)),
    ...eventTypes.map(({ name }) => podsChange(`remove the pods of "${name}"; its ${whatStays}`)),
  ];
}

/** The older of two resources wins a conflict, so a change to it can stall a newer resource that is running. */
function newConflictsOfOthers(observed: Observation, before: Resource | undefined): Finding[] {
  const clusterId = observed.broker.value?.cluster.id;
  const conflictsOf = (other: Resource, winner: Resource | undefined) => {
    if (!winner || clusterId === undefined || other.status.clusterId !== clusterId) return [];
    const asOther = { ...observed, resource: other, relatedResources: [winner] };
    return [
      ...other.spec.topics.flatMap(({ name }) => topicConflict(asOther, clusterId, name) ?? []),
      ...other.spec.eventTypes.flatMap((it) => groupConflict(asOther, clusterId, it) ?? []),
    ];
  };
  return observed.relatedResources
    .filter(({ status }) => status.observedGeneration > 0)
    .flatMap((other) =>
      conflictsOf(other, observed.resource)
        .filter(({ message }) => !conflictsOf(other, before).some((old) => old.message === message))
        .map((it) => ({ ...it, message: `it would stall ${keyOf(other)}: ${it.message}` })),
    );
}

function planTopics(observed: Observation): TopicPlan[] {
  const broker = observed.broker.value;
  if (!broker) return [];
  return topicNames(observed.resource.spec).map((name) => planTopic(observed, broker, name, { isPreview: true }));
}

/** Topics as they will be after the change, by `futureTopicKey`. */
export type FutureTopics = Map<string, TopicView>;

const futureTopicKey = ({ broker }: Observation, topic: string) => `${broker.value?.cluster.id ?? ''} ${topic}`;

/**
 * The topics that a resource manages, as they will be. When resources are applied together, each is previewed with
 * those of all.
 */
export function futureTopicsOf(observed: Observation): FutureTopics {
  const future: FutureTopics = new Map();
  for (const topicPlan of planTopics(observed)) {
    const { after } = previewTopic(topicPlan);
    if (after) future.set(futureTopicKey(observed, topicPlan.status.name), after);
  }
  return future;
}

/** The observation as it would be if the named topics had already been created or changed. */
function withFutureTopics(observed: Observation, future: FutureTopics, names: string[]): Observation {
  const broker = observed.broker.value;
  const topics = new Map(broker?.topics);
  for (const name of names) {
    const value = future.get(futureTopicKey(observed, name));
    if (value) topics.set(name, { known: true, value });
  }
  return broker ? { ...observed, broker: { value: { ...broker, topics } } } : observed;
}

/**
 * An HPA of KEDA's is only waited for, because the commit that adds the resource usually removes its ScaledObject too.
 */
function waitingIfKeda(context: EventTypeContext, finding: Finding | undefined): Finding | undefined {
  if (finding?.reason !== 'OtherAutoscaler') return finding;
  return otherAutoscalerOf(context)?.startsWith(KEDA_HPA_PREFIX) ? { ...finding, kind: 'Waiting' } : finding;
}

function previewEventType(observed: Observation, eventType: EventType, before: Resource | undefined) {
  const context = { ...eventTypeContextOf(observed, eventType), isPreview: true };
  const declared = eventType.next ?? eventType;
  // The workload is built with no cluster id, so that an invalid template shows even while the topic or the broker is
  // missing.
  const claim = claimFor(observed.resource, declared, '');
  const desired = declared.scaleTargetRef ? undefined : desiredWorkload(observed, declared, claim);
  const safety = runSafetyChecks(context);
  const steps = [...safety.steps, ...planWorkload(context, safety.constraints)];
  const findings = [...steps.map(({ finding }) => waitingIfKeda(context, finding)), desired?.finding];

  const { frozenBy } = safety.constraints;
  const afterHandOver = { ...context, eventType: declared, input: observedInputOf(observed, declared) };
  const previous = before?.spec.eventTypes.find(({ name }) => name === eventType.name);
  const changes: PreviewedChange[] = [];
  if (frozenBy?.reason === 'Draining')
    changes.push(podsChange(`"${eventType.name}" is handed over: ${frozenBy.message}`));
  if (frozenBy?.kind !== 'Stalled') changes.push(...previewPods(frozenBy ? afterHandOver : context, previous));
  // The workload is only for a dry run, so it needs no real size or cause.
  const workload = desired?.value?.workload({ replicas: 1, cause: { kind: 'Stored', text: '' } });
  return { findings, changes, workload };
}

/** `before` is the resource as it is in the cluster now, if it exists there. */
export function preview(observed: Observation, before: Resource | undefined, future: FutureTopics): Preview {
  const { resource } = observed;
  const names = topicNames(resource.spec);
  const unmanaged = names.filter((name) => !resource.spec.topics.some((it) => it.name === name));
  const topicPlans = planTopics(withFutureTopics(observed, future, unmanaged));
  const topics = topicPlans.map(previewTopic);
  const withAllTopics = withFutureTopics(observed, future, names);
  const eventTypes = resource.spec.eventTypes.map((eventType) => previewEventType(withAllTopics, eventType, before));

  const findings = [
    observed.broker.finding,
    ...topicPlans.flatMap(({ steps }) => steps.map(({ finding }) => finding)),
    ...eventTypes.flatMap((it) => it.findings),
    ...newConflictsOfOthers(observed, before),
  ].filter((it) => it !== undefined);
  const notable = findings.filter(({ reason }) => !ROUTINE_REASONS.has(reason) && !CURRENT_POD_REASONS.has(reason));
  const distinct = notable.filter((it, index) => notable.findIndex(({ message }) => message === it.message) === index);
  return {
    changes: [
      ...topics.flatMap(({ changes }) => changes),
      ...eventTypes.flatMap(({ changes }) => changes),
      ...removals(observed, before),
    ],
    findings: distinct,
    actions: topics.flatMap(({ actions }) => actions),
    workloads: eventTypes.flatMap(({ workload }) => workload ?? []),
  };
}

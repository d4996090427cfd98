/** What applying a resource would lead to, once the operator has made all its passes. */
import type { Workload } from '../../api/kubernetes.ts';
import { keyOf, topicNames, type EventType, type Resource } from '../../api/resource.ts';
import type { Action } from '../../model/action.ts';
import { keepsRecordsForGroups } from '../../model/broker-model.ts';
import type { TopicView } from '../../model/broker-view.ts';
import type { Finding } from '../../model/finding.ts';
import type { Observation } from '../../model/observation.ts';
import { desiredWorkload } from '../children/workload.ts';
import { claimFor } from '../claim.ts';
import { groupConflict, topicConflict } from '../conflicts.ts';
import { eventTypeContextOf, sourceOf } from '../event-type-context.ts';
import { planWorkload } from '../event-type.ts';
import { safeguard } from '../safeguards.ts';
import { ROUTINE } from '../status-events.ts';
import { planTopic } from '../topics/topic.ts';
import { toPods, toTopic, type PreviewedChange } from './change.ts';
import { previewPods } from './pods.ts';
import { previewTopic } from './topics.ts';

export interface Preview {
  changes: PreviewedChange[];
  /** What would stall it, and what it would wait for beyond a routine rollout. */
  findings: Finding[];
  /** What would be sent, for the broker and the API server to try. */
  actions: Action[];
  workloads: Workload[];
}

/** These tell of the pods that run now, which the change may well cure. */
const OF_PRESENT_PODS = new Set(['PodsRefused', 'CrashLoop', 'Unschedulable', 'PodCannotStart', 'WaitingForTopic']);

/** The id of a hand-over, or of a held config, depends on when the operator sees the edit, so a preview cannot know it. */
const withoutCommand = ({ message }: Finding) =>
  message.replace(/run kubectl annotate .*/, 'run the command that status will give');

function dropped({ resource: { spec }, driver }: Observation, before: Resource | undefined): PreviewedChange[] {
  const gone = (was: { name: string }[] = [], is: { name: string }[]) =>
    was.filter(({ name }) => !is.some((it) => it.name === name));
  return [
    ...gone(before?.spec.topics, spec.topics).map(({ name }) => toTopic(`stop managing "${name}"; it stays as it is`)),
    ...gone(before?.spec.eventTypes, spec.eventTypes).map(({ name }) =>
      toPods(
        `remove the pods of "${name}"; its ${keepsRecordsForGroups(driver) ? 'subscription stays, and its backlog grows' : 'offsets stay'}`,
      ),
    ),
  ];
}

/** A resource that is older wins, so a change to it can stall a newer one that runs. */
function harmToOthers(observed: Observation, before: Resource | undefined): Finding[] {
  const clusterId = observed.broker.value?.cluster.id;
  const conflictsOf = (victim: Resource, winner: Resource | undefined) => {
    if (!winner || clusterId === undefined || victim.status.clusterId !== clusterId) return [];
    const around = { ...observed, resource: victim, neighbours: [winner] };
    return [
      ...victim.spec.topics.flatMap(({ name }) => topicConflict(around, clusterId, name) ?? []),
      ...victim.spec.eventTypes.flatMap((it) => groupConflict(around, clusterId, it) ?? []),
    ];
  };
  return observed.neighbours
    .filter(({ status }) => status.observedGeneration > 0)
    .flatMap((victim) =>
      conflictsOf(victim, observed.resource)
        .filter(({ message }) => !conflictsOf(victim, before).some((old) => old.message === message))
        .map((it) => ({ ...it, message: `it would stall ${keyOf(victim)}: ${it.message}` })),
    );
}

function planTopics(observed: Observation) {
  const broker = observed.broker.value;
  return broker ? topicNames(observed.resource.spec).map((name) => planTopic(observed, broker, name)) : [];
}

/** By cluster id and name. */
export type Coming = Map<string, TopicView>;
const comingKey = ({ broker }: Observation, topic: string) => `${broker.value?.cluster.id ?? ''} ${topic}`;

/** The topics that a resource manages, as they will be. Those of resources that are applied together count for each. */
export function topicsToCome(observed: Observation): Coming {
  return new Map(
    planTopics(observed).flatMap((it) => {
      const { after } = previewTopic(it);
      return after ? [[comingKey(observed, it.status.name), after] as const] : [];
    }),
  );
}

function withTopics(observed: Observation, coming: Coming, names: string[]): Observation {
  const broker = observed.broker.value;
  const topics = new Map(broker?.topics);
  for (const name of names) {
    const value = coming.get(comingKey(observed, name));
    if (value) topics.set(name, { known: true, value });
  }
  return broker ? { ...observed, broker: { value: { ...broker, topics } } } : observed;
}

function previewEventType(observed: Observation, eventType: EventType, before: Resource | undefined) {
  const situation = eventTypeContextOf(observed, eventType);
  const declared = eventType.next ?? eventType;
  // A fault of the template shows even while the topic or the broker is missing.
  const { value: wanted, finding: unusable } = declared.scaleTargetRef
    ? {}
    : desiredWorkload(observed, declared, claimFor(observed.resource, declared, ''));
  const guards = safeguard(situation);
  const steps = [...guards.steps, ...planWorkload(situation, guards.restraints)];
  const { frozenBy } = guards.restraints;
  const told = (it: Finding | undefined) => (it && it === frozenBy ? { ...it, message: withoutCommand(it) } : it);
  const findings = [...steps.map(({ finding }) => told(finding)), unusable];

  const afterwards = { ...situation, eventType: declared, source: sourceOf(observed, declared) };
  const earlier = before?.spec.eventTypes.find(({ name }) => name === eventType.name);
  const changes = [
    ...(frozenBy?.reason === 'Draining'
      ? [toPods(`"${eventType.name}" is handed over: ${withoutCommand(frozenBy)}`)]
      : []),
    ...(frozenBy?.kind === 'Stalled' ? [] : previewPods(frozenBy ? afterwards : situation, earlier)),
  ];
  return { findings, changes, workload: wanted?.workload({ replicas: 1, why: '' }) };
}

export function preview(observed: Observation, before: Resource | undefined, coming: Coming): Preview {
  const { resource } = observed;
  const names = topicNames(resource.spec);
  const unlisted = names.filter((name) => !resource.spec.topics.some((it) => it.name === name));
  const plans = planTopics(withTopics(observed, coming, unlisted));
  const topics = plans.map(previewTopic);
  const later = withTopics(observed, coming, names);

  const eventTypes = resource.spec.eventTypes.map((eventType) => previewEventType(later, eventType, before));

  const findings = [
    observed.broker.finding,
    ...plans
      .flatMap(({ steps }) => steps.map(({ finding }) => finding))
      .map((it) => (it?.reason === 'RecordsAtRisk' ? { ...it, message: withoutCommand(it) } : it)),
    ...eventTypes.flatMap((it) => it.findings),
    ...harmToOthers(observed, before),
  ].filter((it) => it !== undefined);
  const worthTelling = findings.filter(({ reason }) => !ROUTINE.has(reason) && !OF_PRESENT_PODS.has(reason));
  // The ScaledObject behind an HPA is usually removed by the same commit.
  for (const it of worthTelling)
    if (it.reason === 'OtherAutoscaler' && it.message.includes(' keda-hpa-')) it.kind = 'Waiting';
  return {
    changes: [
      ...topics.flatMap(({ changes }) => changes),
      ...eventTypes.flatMap(({ changes }) => changes),
      ...dropped(observed, before),
    ],
    findings: worthTelling.filter((it, at) => worthTelling.findIndex(({ message }) => message === it.message) === at),
    actions: topics.flatMap(({ actions }) => actions),
    workloads: eventTypes.flatMap(({ workload }) => workload ?? []),
  };
}

import type { Incident } from '../api/event-type-state.ts';
import { isWorkload } from '../api/kubernetes.ts';
import { followedTopics, type EventType } from '../api/resource.ts';
import type { EventTypeStatus, TopicStatus } from '../api/status.ts';
import { normalEvent, type Step, type Task } from '../model/action.ts';
import type { Finding } from '../model/finding.ts';
import type { Observation } from '../model/observation.ts';
import type { MemberProcesses, ReconcileState } from '../model/reconcile-state.ts';
import { adopt, dropOrphanedPod } from './adoption.ts';
import { eventTypeOf } from './children/naming.ts';
import { eventTypeContextOf } from './event-type-context.ts';
import { eventTypeStatus } from './event-type-status.ts';
import { planWorkload } from './event-type.ts';
import { secretsFirst } from './files.ts';
import { restorePositions } from './group/gate.ts';
import { keepOffsets } from './group/idle-offsets.ts';
import { sightingsKey } from './group/member-ownership.ts';
import { membership } from './group/membership.ts';
import { nodeLoss } from './group/node-loss.ts';
import { onceMarked } from './hand-over/hand-over.ts';
import { Incidents } from './incidents.ts';
import { safeguard } from './safeguards.ts';
import { releaseTargets } from './target.ts';
import { storedTopic } from './topics/topic-context.ts';
import { planTopic, remembered, type TopicPlan } from './topics/topic.ts';

export interface Plan {
  tasks: Task[];
  findings: Finding[];
  incidents: Incident[];
  topics: TopicStatus[];
  eventTypes: EventTypeStatus[];
  /** For the next observation. */
  since: ReconcileState['since'];
  sightings: [key: string, MemberProcesses][];
  /** When to plan again though nothing has changed; Infinity for never. */
  reviewAt: number;
}

const tasksOf = (steps: Step[], eventType?: string): Task[] =>
  steps.flatMap(({ actions = [] }) => (actions.length > 0 ? [{ eventType, actions }] : []));
const findingsOf = (steps: Step[]) => steps.flatMap(({ finding }) => finding ?? []);

/** The children of event types that the spec no longer has, or that now scale a workload of the user's. Their topics and offsets stay. */
function leftovers({ resource, children }: Observation): Step[] {
  const wanted = new Set(resource.spec.eventTypes.flatMap(({ name, scaleTargetRef }) => (scaleTargetRef ? [] : name)));
  const left = children.filter((child) => !wanted.has(eventTypeOf(child) ?? '') && !child.metadata.deletionTimestamp);
  return [...Map.groupBy(secretsFirst(left), ({ metadata }) => metadata.name).values()].map((namesakes) => ({
    actions: namesakes.map((child) => {
      const message = `Deleted ${child.kind} ${child.metadata.name} of "${eventTypeOf(child) ?? ''}"; its topics and offsets stay`;
      return {
        do: 'Delete',
        observed: child,
        note: isWorkload(child) ? normalEvent('WorkloadDeleted', message) : undefined,
      };
    }),
  }));
}

function planEventType(observed: Observation, eventType: EventType, incidents: Incidents) {
  const situation = eventTypeContextOf(observed, eventType, incidents);
  const source = situation.source.value;
  const guards = safeguard(situation);
  const steps = [
    nodeLoss(situation),
    { finding: situation.stoppedFor },
    ...guards.steps,
    dropOrphanedPod(situation),
    ...planWorkload(situation, guards.restraints),
    ...(source
      ? [...membership(situation, source), keepOffsets(situation, source), restorePositions(situation, source)]
      : []),
    ...guards.warnings,
  ];
  const findings = findingsOf(steps);
  const named = (it: Finding) => ({ ...it, message: `event type "${eventType.name}": ${it.message}` });
  // These only repeat what is said of the broker or the topic.
  const repeats = (it: Finding) => it === observed.broker.finding || it.reason === 'WaitingForTopic';
  const sightings: Plan['sightings'] = source ? [[sightingsKey(source.claim), source.census.sightings]] : [];
  // A workload that status has no entry for is taken for a leftover, so an edit that followed at once would go unguarded.
  const isUnrecorded = observed.resource.status.topics !== undefined && situation.stored === undefined;
  return {
    tasks: incidents.hasUnstored(eventType.name) || isUnrecorded ? [] : tasksOf(steps, eventType.name),
    findings: findings.filter((it) => !repeats(it)).map(named),
    status: { ...eventTypeStatus(situation, findings[0]), ...guards.state, name: guards.name },
    timers: situation.timers,
    sightings,
  };
}

/** What to do next, and what stands between the world and the spec. Any prefix of any task is safe to stop after. */
export function plan(observed: Observation): Plan {
  const { resource, broker } = observed;
  const topics = followedTopics(resource).map((name): TopicPlan =>
    broker.value
      ? planTopic(observed, broker.value, name)
      : { steps: [], status: remembered(name, storedTopic(resource, name)) },
  );
  const steps = [
    ...leftovers(observed),
    ...releaseTargets(observed),
    { finding: broker.finding },
    ...topics.flatMap((it) => it.steps).map((step) => onceMarked(observed, step)),
  ];
  const incidents = new Incidents(observed);
  const eventTypes = resource.spec.eventTypes.map((eventType) => planEventType(observed, eventType, incidents));
  const ofFormerTypes = incidents.all
    .filter((it) => !resource.spec.eventTypes.some(({ name }) => name === it.eventType))
    .map((it) => incidents.findingOf({ ...it, message: `event type "${it.eventType}": ${it.message}` }));
  // Until its children are its own again, nothing else is done to them.
  const adoption = adopt(observed.children);
  const tasks = [...tasksOf(steps), ...eventTypes.flatMap((it) => it.tasks)];
  return {
    tasks: adoption.actions ? tasksOf([adoption]) : tasks,
    findings: [...findingsOf([adoption, ...steps]), ...ofFormerTypes, ...eventTypes.flatMap((it) => it.findings)],
    incidents: incidents.all,
    topics: topics.map(({ status }) => status),
    eventTypes: eventTypes.map(({ status }) => status),
    since: new Map(eventTypes.map(({ status, timers }) => [status.name, timers.since])),
    sightings: eventTypes.flatMap((it) => it.sightings),
    reviewAt: Math.min(
      ...eventTypes.map(({ timers }) => timers.reviewAt),
      ...topics.map(({ reviewAt = Infinity }) => reviewAt),
    ),
  };
}

/**
 * The entry point of the planner. `plan` is a pure function from an observation of one resource to the actions that
 * bring the cluster closer to the spec, and to what status should say.
 */
import type { Incident } from '../api/event-type-state.ts';
import { isWorkload, type Child } from '../api/kubernetes.ts';
import { observedTopicNames, type EventType } from '../api/resource.ts';
import type { EventTypeStatus, TopicStatus } from '../api/status.ts';
import { normalEvent, type Action, type Step, type Task } from '../model/action.ts';
import type { Finding } from '../model/finding.ts';
import type { Observation } from '../model/observation.ts';
import type { MemberProcesses, ReconcileState } from '../model/reconcile-state.ts';
import { adoptOrphans, deleteOrphanedPod } from './adoption.ts';
import { eventTypeOf } from './children/naming.ts';
import { eventTypeContextOf, type EventTypeContext } from './event-type-context.ts';
import { eventTypeStatus } from './event-type-status.ts';
import { planWorkload } from './event-type.ts';
import { secretsFirst } from './files.ts';
import { restorePositions } from './group/before-start.ts';
import { deliveryFinding } from './group/delivery-failures.ts';
import { renewIdleOffsets } from './group/idle-offsets.ts';
import { memberProcessesKey } from './group/member-ownership.ts';
import { planMembership } from './group/membership.ts';
import { planNodeLoss } from './group/node-loss.ts';
import { crashOnRecord } from './group/poison-record.ts';
import { postponeTopicCreation } from './hand-over/marks.ts';
import { Incidents } from './incidents.ts';
import { planOffsetMove } from './offset-move/move.ts';
import { planDisruptionBudget } from './rollout/disruption-budget.ts';
import { reportProducers } from './producers/report.ts';
import { runSafetyChecks } from './safety-checks.ts';
import { releaseTargets } from './target.ts';
import { storedTopic } from './topics/topic-context.ts';
import { planTopic, rememberedStatus, type TopicPlan } from './topics/topic.ts';

export interface Plan {
  tasks: Task[];
  findings: Finding[];
  incidents: Incident[];
  topics: TopicStatus[];
  eventTypes: EventTypeStatus[];
  /** The timers of each event type. The next observation gets them back. */
  timerStarts: ReconcileState['timerStarts'];
  /** For each claim, the process that each group member was seen with. The next observation gets these back too. */
  memberProcesses: [key: string, MemberProcesses][];
  /** When to plan again even if nothing has changed, or Infinity for never. */
  requeueAt: number;
}

const tasksOf = (steps: Step[], eventType?: string): Task[] =>
  steps.flatMap(({ actions = [] }) => (actions.length > 0 ? [{ eventType, actions }] : []));

const findingsOf = (steps: Step[]) => steps.flatMap(({ finding }) => finding ?? []);

function deleteChild(child: Child): Action {
  const message = `Deleted ${child.kind} ${child.metadata.name} of "${eventTypeOf(child) ?? ''}"; its topics and offsets stay`;
  return {
    do: 'Delete',
    observed: child,
    event: isWorkload(child) ? normalEvent('WorkloadDeleted', message) : undefined,
  };
}

/**
 * Deletes the children of event types that the spec no longer has, or that now scale a workload of the user's. Their
 * topics and offsets stay. Children with the same name are deleted in one task, so that a Secret goes before its
 * ConfigMap.
 */
function deleteUnusedChildren({ resource, children }: Observation): Step[] {
  const inUse = new Set(resource.spec.eventTypes.flatMap(({ name, scaleTargetRef }) => (scaleTargetRef ? [] : name)));
  const unused = children.filter((child) => !inUse.has(eventTypeOf(child) ?? '') && !child.metadata.deletionTimestamp);
  const byName = Map.groupBy(secretsFirst(unused), ({ metadata }) => metadata.name);
  return [...byName.values()].map((sameName) => ({ actions: sameName.map(deleteChild) }));
}

function planGroup(context: EventTypeContext): Step[] {
  const input = context.input.value;
  if (!input) return [];
  return [...planMembership(context, input), renewIdleOffsets(context, input), restorePositions(context, input)];
}

function planEventType(observed: Observation, eventType: EventType, incidents: Incidents) {
  const context = eventTypeContextOf(observed, eventType, incidents);
  const input = context.input.value;
  const safety = runSafetyChecks(context);
  const { state: moveState, ...move } = planOffsetMove(context);
  const steps = [
    planNodeLoss(context),
    { finding: context.stoppedForGrowth },
    ...safety.steps,
    move,
    { finding: crashOnRecord(context) },
    { finding: deliveryFinding(context) },
    deleteOrphanedPod(context),
    ...planWorkload(context, safety.constraints),
    { actions: planDisruptionBudget(context) },
    ...planGroup(context),
    ...safety.warnings,
    ...reportProducers(context),
  ];
  const findings = findingsOf(steps);
  const withName = (it: Finding) => ({ ...it, message: `event type "${eventType.name}": ${it.message}` });
  // The conditions already report a problem with the broker or a topic, and need not repeat it for each event type.
  const isRepeat = (it: Finding) => it === observed.broker.finding || it.reason === 'WaitingForTopic';
  const memberProcesses: [string, MemberProcesses][] = [];
  if (input) memberProcesses.push([memberProcessesKey(input.claim), input.ownership.processes]);
  // Nothing is done for an event type until status has an entry for it. A workload without an entry is taken for
  // unused, so an edit that followed its creation at once would skip the hand-over.
  const isUnrecorded = observed.resource.status.topics !== undefined && context.stored === undefined;
  return {
    tasks: incidents.hasUnstored(eventType.name) || isUnrecorded ? [] : tasksOf(steps, eventType.name),
    findings: findings.filter((it) => !isRepeat(it)).map(withName),
    status: { ...eventTypeStatus(context, findings[0]), ...safety.state, ...moveState, name: safety.name },
    timers: context.timers,
    memberProcesses,
  };
}

/** Says what to do next, and how the cluster differs from the spec. It is safe to stop after any action of any task. */
export function plan(observed: Observation): Plan {
  const { resource, broker } = observed;
  const topics = observedTopicNames(resource).map((name): TopicPlan => {
    if (broker.value) return planTopic(observed, broker.value, name);
    return { steps: [], status: rememberedStatus(name, storedTopic(resource, name)) };
  });
  const steps = [
    ...deleteUnusedChildren(observed),
    ...releaseTargets(observed),
    { finding: broker.finding },
    ...topics.flatMap((it) => it.steps).map((step) => postponeTopicCreation(observed, step)),
  ];
  const incidents = new Incidents(observed);
  const eventTypes = resource.spec.eventTypes.map((eventType) => planEventType(observed, eventType, incidents));
  const ofRemovedEventTypes = incidents.all
    .filter((it) => !resource.spec.eventTypes.some(({ name }) => name === it.eventType))
    .map((it) => incidents.findingOf({ ...it, message: `event type "${it.eventType}": ${it.message}` }));
  // While any child has yet to be adopted, the plan does nothing else.
  const adoption = adoptOrphans(observed.children);
  const tasks = [...tasksOf(steps), ...eventTypes.flatMap((it) => it.tasks)];
  return {
    tasks: adoption.actions ? tasksOf([adoption]) : tasks,
    findings: [...findingsOf([adoption, ...steps]), ...ofRemovedEventTypes, ...eventTypes.flatMap((it) => it.findings)],
    incidents: incidents.all,
    topics: topics.map(({ status }) => status),
    eventTypes: eventTypes.map(({ status }) => status),
    timerStarts: new Map(eventTypes.map(({ status, timers }) => [status.name, timers.since])),
    memberProcesses: eventTypes.flatMap((it) => it.memberProcesses),
    requeueAt: Math.min(
      ...eventTypes.map(({ timers }) => timers.requeueAt),
      ...topics.map(({ requeueAt = Infinity }) => requeueAt),
    ),
  };
}

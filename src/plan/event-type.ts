/**
 * Plans the workload of one event type: creates, updates, scales or deletes it to match the spec. No step ever lets a
 * second consumer run beside one that must be alone.
 */
import { securityOf } from '../api/brokers/index.ts';
import type { Workload } from '../api/kubernetes.ts';
import { normalEvent, type Action, type Step } from '../model/action.ts';
import { sharesPartitions } from '../model/broker-model.ts';
import { waiting, type Finding } from '../model/finding.ts';
import { inputOfWorkload } from './checkpoint.ts';
import {
  chosenReplicas,
  desiredWorkload,
  replicasOf,
  workloadDigest,
  type DesiredWorkload,
  type WorkloadSize,
} from './children/workload.ts';
import { claimOf, hasClaim, type Claim } from './claim.ts';
import type { EventTypeContext, ObservedInput } from './event-type-context.ts';
import { deleteUnusedFiles, restoreFiles, writeFiles } from './files.ts';
import { globalTopicProblem } from './global-topic-problems.ts';
import { conflictingClaimant, prepareStart } from './group/before-start.ts';
import { autoscalerConflict, otherAutoscalerOf } from './other-autoscaler.ts';
import { isActivePod, isReady, isTerminating, podProblemOf, revisionOf } from './pods.ts';
import { withRolloutControls, type RolloutChecks } from './rollout/controls.ts';
import { isUnproved, unprovedFinding } from './rollout/first-run.ts';
import { podsRefused, slowStart, unfinishedRollout } from './rollout/progress.ts';
import { currentTrial, trialFinding } from './rollout/trial.ts';
import { recoverFromUndo, rolloutUndoneEvent } from './rollout/undo.ts';
import { scheduledAt } from './schedules.ts';
import { describeSizeCause, type SizeCause } from './size-cause.ts';
import {
  constrainSize,
  externalSize,
  isScaledExternally,
  NO_REPLICAS,
  replicaRangeOf,
  resizeEvent,
  sizeOf,
  withStoredCause,
} from './size.ts';
import { planTarget } from './target.ts';
import type { WorkloadConstraints } from './workload-constraints.ts';

function resize({ eventType }: EventTypeContext, workload: Workload, size: WorkloadSize): Action[] {
  const { replicas } = size;
  if (replicasOf(workload) === replicas && chosenReplicas(workload) === replicas) return [];
  const why = describeSizeCause(withStoredCause(size, workload).cause);
  return [{ do: 'Scale', observed: workload, replicas, why, event: resizeEvent(eventType.name, workload, size) }];
}

function isSizedByAutoscaler(context: EventTypeContext): boolean {
  if (context.workload?.kind === 'StatefulSet') return false;
  return isScaledExternally(context.eventType) || otherAutoscalerOf(context) !== undefined;
}

/**
 * Whether a pod must start to finish the records on a cluster that the spec has left. The group's members on that
 * cluster cannot be listed, so only another workload or pod with the same claim can block the start.
 */
function mustDrainOldCluster(
  context: EventTypeContext,
  workload: Workload,
  { needsPod }: WorkloadConstraints,
): boolean {
  const claim = claimOf(workload);
  const cluster = context.observed.broker.value?.cluster.id;
  if (!needsPod || !claim || cluster === undefined || claim.cluster === cluster) return false;
  return conflictingClaimant(context, claim) === undefined;
}

/**
 * The size of a workload that cannot be brought up to date. A Global one is scaled up here only to drain an old
 * cluster.
 */
function sizeWhileBlocked(
  context: EventTypeContext,
  workload: Workload,
  constraints: WorkloadConstraints,
): WorkloadSize {
  const { eventType, input, recommendation } = context;
  if (isSizedByAutoscaler(context)) return externalSize(eventType, workload);
  const chosen = chosenReplicas(workload);
  if (eventType.paused) return sizeOf(eventType, NO_REPLICAS, chosen);
  const cause: SizeCause = { kind: 'SpecBlocked' };
  if (workload.kind === 'StatefulSet') {
    const atMostOne = { replicas: Math.min(1, replicasOf(workload), chosen), cause };
    const mustDrain = mustDrainOldCluster(context, workload, constraints);
    return mustDrain ? constrainSize(atMostOne, eventType, constraints) : atMostOne;
  }
  const size =
    input.value && hasClaim(workload, input.value.claim)
      ? sizeOf(eventType, input.value.limits, chosen, recommendation)
      : { replicas: chosen, cause };
  return constrainSize(size, eventType, constraints);
}

/**
 * Leaves the pod template as it is, and reports `finding`. The workload is still scaled, and still keeps its client
 * files.
 */
function keepTemplate(
  context: EventTypeContext,
  finding: Finding | undefined,
  constraints: WorkloadConstraints,
): Step[] {
  const { workload, observed } = context;
  if (!workload || isTerminating(workload)) return [{ finding }];
  const size = sizeWhileBlocked(context, workload, constraints);
  const staysAtZero = constraints.startBlockedBy && chosenReplicas(workload) === 0 && size.replicas > 0;
  const actions = resize(context, workload, staysAtZero ? { replicas: 0, cause: { kind: 'StartBlocked' } } : size);

  // If the brokers' address is in a Secret, the files for another cluster have the same name as the ones in use.
  // Writing them would move the running pods to that cluster.
  const cluster = observed.broker.value?.cluster.id;
  const readsOldCluster = cluster !== undefined && claimOf(workload)?.cluster !== cluster;
  const clusterMayDiffer =
    cluster === undefined && securityOf(observed.resource.spec).bootstrapServersFrom !== undefined;
  const files = restoreFiles(context).filter((it) => !readsOldCluster && !(clusterMayDiffer && it.do === 'Update'));
  return [{ actions, finding }, { actions: files }];
}

/**
 * During a hand-over the old pods keep their template. They are still scaled, and a Global pod may start if it is safe
 * to.
 */
function freezeWorkload(
  context: EventTypeContext,
  input: ObservedInput,
  workload: Workload,
  constraints: WorkloadConstraints,
): Step[] {
  const startsGlobalPod = workload.kind === 'StatefulSet' && !context.eventType.paused && replicasOf(workload) === 0;
  const finding = context.pods.map(podProblemOf).find(Boolean);
  if (!startsGlobalPod || constraints.startBlockedBy) return keepTemplate(context, finding, constraints);
  const preparation = prepareStart(context, input);
  if (preparation.finding) return keepTemplate(context, preparation.finding, constraints);
  const start = resize(context, workload, sizeOf(context.eventType, input.limits, 0));
  return [{ actions: [...restoreFiles(context), ...preparation.value, ...start] }];
}

function writeWorkload(
  context: EventTypeContext,
  desired: DesiredWorkload,
  size: WorkloadSize,
  checks: RolloutChecks,
): Action[] {
  const { workload, eventType, observed } = context;
  const child = withRolloutControls(context, desired.workload(withStoredCause(size, workload)), checks);
  if (!workload) {
    const event = normalEvent(
      'WorkloadCreated',
      `Created ${child.kind} ${child.metadata.name} for "${eventType.name}"`,
    );
    return [{ do: 'Create', child, event }];
  }
  const applied = observed.reconcileState.applied.get(workload.metadata.uid ?? '');
  const isApplied = applied?.revision === workloadDigest(child) && applied.generation === workload.metadata.generation;
  const hasSize = replicasOf(workload) === size.replicas && chosenReplicas(workload) === size.replicas;
  if (isApplied && hasSize) return [];
  const event = rolloutUndoneEvent(context, workload, desired.revision) ?? resizeEvent(eventType.name, workload, size);
  return [{ do: 'Update', child, observed: workload, event }];
}

/** Some versions of Kubernetes never replace a StatefulSet's pod that is not ready, even once its template is fixed. */
function replaceStuckPod({ pods }: EventTypeContext, workload: Workload, revision: string): Action[] {
  if (workload.kind !== 'StatefulSet' || workload.status?.observedGeneration !== workload.metadata.generation) {
    return [];
  }
  return pods
    .filter((pod) => isActivePod(pod) && !isReady(pod) && revisionOf(pod) !== revision)
    .map((observed) => ({ do: 'DeletePod', observed, force: false }));
}

/** The usual case, in which nothing keeps the workload from following the spec. */
function updateWorkload(
  context: EventTypeContext,
  input: ObservedInput,
  desired: DesiredWorkload,
  constraints: WorkloadConstraints,
): Step[] {
  const { eventType, stored, workload, recommendation, pods, timers } = context;
  const current = workload ? chosenReplicas(workload) : (stored?.replicas ?? 0);
  const size = isSizedByAutoscaler(context)
    ? externalSize(eventType, workload)
    : constrainSize(sizeOf(eventType, input.limits, current, recommendation), eventType, constraints);
  // A workload that someone else has scaled up from zero counts as starting too, since its start has not been checked.
  const starts = !workload || (Math.min(replicasOf(workload), chosenReplicas(workload)) === 0 && size.replicas > 0);
  if (starts && constraints.startBlockedBy) return keepTemplate(context, constraints.startBlockedBy, constraints);
  const preparation = starts ? prepareStart(context, input) : { value: [] };
  if (preparation.finding) return keepTemplate(context, preparation.finding, { startBlockedBy: preparation.finding });

  // A Global workload is created without pods. `conflictingClaimant` says why.
  const replicas = !workload && desired.claim.alone ? 0 : size.replicas;
  const trial = currentTrial(context, input, desired.revision, replicas > 0 && !constraints.isSelfAssigned);
  const unprovedRevision = isUnproved(context, desired.revision) ? desired.revision : undefined;
  const writes = writeWorkload(context, desired, { ...size, replicas }, { trial, unprovedRevision });
  const actions = [...preparation.value, ...writeFiles(context, desired.files), ...writes];
  if (!workload) return [{ actions, finding: waiting('Starting', 'creating its workload') }];

  const minReplicas = replicaRangeOf(eventType, { ...input.limits, scheduled: 0 }).min;
  const progress = unfinishedRollout(workload, pods, desired.revision, Math.min(size.replicas, minReplicas));
  const unfinished = trial ? trialFinding(context, input, trial) : progress;
  // A workload that may scale to zero finishes a rollout without any pod, but once it asks for pods it must get one.
  const lacksPods = unfinished !== undefined || !pods.some(isReady);
  const refusal = lacksPods ? podsRefused(workload, pods, timers) : undefined;
  const unproved = unprovedRevision && replicas > 0 ? unprovedFinding(context, unprovedRevision) : undefined;
  const finding = refusal ?? unfinished ?? slowStart(size.replicas, pods.filter(isReady).length, timers) ?? unproved;
  const cleanup = unfinished
    ? replaceStuckPod(context, workload, desired.revision)
    : deleteUnusedFiles(context, desired.files);
  return [{ actions: writes.length > 0 ? actions : [...actions, ...cleanup], finding }];
}

function deleteWorkload(workload: Workload | undefined, finding: Finding): Step[] {
  if (!workload || isTerminating(workload)) return [{ actions: [], finding }];
  return [{ actions: [{ do: 'Delete', observed: workload }], finding }];
}

/**
 * Whether the workload reads something else than the event type should. Where consumers share partitions, as on Pulsar,
 * the first one to attach decides the ordering. Two orderings cannot run side by side there, so a change of ordering
 * counts too.
 */
function readsOtherInput({ observed, eventType }: EventTypeContext, workload: Workload, claim: Claim): boolean {
  const hasOtherOrdering =
    sharesPartitions(observed.driver) && inputOfWorkload(workload)?.ordering !== eventType.ordering;
  return !hasClaim(workload, claim) || hasOtherOrdering;
}

function workloadSteps(context: EventTypeContext, constraints: WorkloadConstraints): Step[] {
  const { observed, eventType, input, workload } = context;
  if (eventType.scaleTargetRef) return planTarget(context, eventType.scaleTargetRef, constraints);
  if (input.finding?.reason === 'GroupConflict') return deleteWorkload(workload, input.finding);
  if (input.finding) return keepTemplate(context, input.finding, constraints);
  const { claim } = input.value;

  const problem = globalTopicProblem(observed, eventType, input.value);
  const isCurrent = workload !== undefined && !isTerminating(workload) && !readsOtherInput(context, workload, claim);
  if (problem?.stopsPod && isCurrent) {
    const stop: WorkloadSize = { replicas: 0, cause: { kind: 'Finding', finding: problem.finding } };
    return [{ actions: resize(context, workload, stop), finding: problem.finding }];
  }
  if (problem?.refusesStart && !isCurrent) return keepTemplate(context, problem.finding, constraints);
  const report = { finding: problem?.finding ?? autoscalerConflict(context) };
  if (constraints.frozenBy && isCurrent)
    return [report, ...freezeWorkload(context, input.value, workload, constraints)];

  const desired = desiredWorkload(observed, eventType, claim);
  if (desired.finding) return [report, ...keepTemplate(context, desired.finding, constraints)];
  // A workload is never pointed at another group or topic while it runs: in a rollout, two groups would read each key.
  if (workload && !isCurrent) {
    const message = `waiting for ${workload.kind} ${workload.metadata.name} to go`;
    return deleteWorkload(workload, waiting('HandingOver', message));
  }
  const recovery = eventType.paused ? undefined : recoverFromUndo(context, desired.value.revision);
  if (recovery) return [report, recovery];
  return [report, ...updateWorkload(context, input.value, desired.value, constraints)];
}

export function planWorkload(context: EventTypeContext, constraints: WorkloadConstraints = {}): Step[] {
  const { finding, changesAt } = scheduledAt(context.eventType, context.observed.now);
  context.timers.planAgainAt(changesAt);
  const steps = workloadSteps(context, constraints);
  return finding ? [{ finding }, ...steps] : steps;
}

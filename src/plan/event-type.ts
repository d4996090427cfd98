/** Brings the children of one event type to what the spec asks, never by way of a second consumer. */
import { isDeepStrictEqual } from 'node:util';
import type { Workload } from '../api/kubernetes.ts';
import { targetId } from '../api/own-workload.ts';
import { normalEvent, type Action, type Step } from '../model/action.ts';
import { sharesPartitions } from '../model/broker-model.ts';
import { waiting, type Finding } from '../model/finding.ts';
import { inputOfWorkload } from './checkpoint.ts';
import {
  appliedMark,
  chosenReplicas,
  desiredWorkload,
  replicasOf,
  type DesiredWorkload,
  type Size,
} from './children/workload.ts';
import { claimOf, hasClaim, type Claim } from './claim.ts';
import type { EventTypeContext, Source } from './event-type-context.ts';
import { dropOldFiles, restoreFiles, writeFiles } from './files.ts';
import { admit, predecessor } from './group/gate.ts';
import { faultOfInput } from './input-faults.ts';
import { isLeaving, isReady, mayRun, refusalOf, revisionOf, rollout, slowStart, troubleOf } from './pods.ts';
import type { Restraints } from './restraints.ts';
import { scheduledAt } from './schedules.ts';
import {
  externalSize,
  isExternal,
  NO_REPLICAS,
  rangeOf,
  resizing,
  restrained,
  sizeOf,
  withStandingReason,
} from './size.ts';
import { autoscalerOf, planTarget } from './target.ts';

function resize({ eventType }: EventTypeContext, workload: Workload, size: Size): Action[] {
  const { replicas } = size;
  if (replicasOf(workload) === replicas && chosenReplicas(workload) === replicas) return [];
  return [
    {
      do: 'Scale',
      observed: workload,
      ...withStandingReason(size, workload),
      note: resizing(eventType.name, workload, size),
    },
  ];
}

/** A Global workload is never given up to one. */
function rivalOf(situation: EventTypeContext): Finding | undefined {
  const { workload } = situation;
  return workload?.kind === 'Deployment'
    ? autoscalerOf(situation, targetId({ ...workload, name: workload.metadata.name }))
    : undefined;
}

const isLeftToOthers = (situation: EventTypeContext) =>
  situation.workload?.kind !== 'StatefulSet' && (isExternal(situation.eventType) || rivalOf(situation) !== undefined);

/** The old cluster's members cannot be listed, so only other workloads and pods can hold back a pod that must drain it. */
function mustDrainOldCluster(situation: EventTypeContext, workload: Workload, { needsPod }: Restraints): boolean {
  const claim = claimOf(workload);
  const cluster = situation.observed.broker.value?.cluster.id;
  if (!needsPod || !claim || cluster === undefined || claim.cluster === cluster) return false;
  return predecessor(situation, claim) === undefined;
}

/** The size of a workload that cannot be brought up to date. A Global one grows here only to drain an old cluster. */
function heldSize(situation: EventTypeContext, workload: Workload, restraints: Restraints): Size {
  const { eventType, source, advice } = situation;
  if (isLeftToOthers(situation)) return externalSize(eventType, workload);
  const chosen = chosenReplicas(workload);
  if (eventType.paused) return sizeOf(eventType, NO_REPLICAS, chosen);
  const why = 'its size stays until the rest of its spec can be carried out';
  if (workload.kind === 'StatefulSet') {
    const single = { replicas: Math.min(1, replicasOf(workload), chosen), why };
    return mustDrainOldCluster(situation, workload, restraints) ? restrained(single, eventType, restraints) : single;
  }
  const size =
    source.value && hasClaim(workload, source.value.claim)
      ? sizeOf(eventType, source.value.room, chosen, advice)
      : { replicas: chosen, why };
  return restrained(size, eventType, restraints);
}

/** Leaves the consumers running as they are. */
function hold(situation: EventTypeContext, finding: Finding | undefined, restraints: Restraints): Step[] {
  const { workload, observed } = situation;
  if (!workload || isLeaving(workload)) return [{ finding }];
  const size = heldSize(situation, workload, restraints);
  const staysDown = restraints.startBlockedBy && chosenReplicas(workload) === 0 && size.replicas > 0;
  const actions = resize(situation, workload, staysDown ? { replicas: 0, why: 'its start is held' } : size);
  // Where the address is in a Secret, the files of another cluster would have the same name.
  const cluster = observed.broker.value?.cluster.id;
  const isElsewhere = cluster !== undefined && claimOf(workload)?.cluster !== cluster;
  const mayMove = cluster === undefined && observed.resource.spec.kafka?.bootstrapServersFrom !== undefined;
  const files = restoreFiles(situation).filter((it) => !isElsewhere && !(mayMove && it.do === 'Update'));
  return [{ actions, finding }, { actions: files }];
}

/** During a hand-over the old pods scale, and may start through the gate, but they keep their template. */
function freeze(situation: EventTypeContext, source: Source, workload: Workload, restraints: Restraints): Step[] {
  const resumes = workload.kind === 'StatefulSet' && !situation.eventType.paused && replicasOf(workload) === 0;
  const finding = situation.pods.map(troubleOf).find(Boolean);
  if (!resumes || restraints.startBlockedBy) return hold(situation, finding, restraints);
  const admission = admit(situation, source);
  if (admission.finding) return hold(situation, admission.finding, restraints);
  const start = resize(situation, workload, sizeOf(situation.eventType, source.room, 0));
  return [{ actions: [...restoreFiles(situation), ...admission.value, ...start] }];
}

function writeWorkload(situation: EventTypeContext, wanted: DesiredWorkload, size: Size): Action[] {
  const { workload, eventType, observed } = situation;
  const child = wanted.workload(withStandingReason(size, workload));
  if (!workload) {
    const note = normalEvent('WorkloadCreated', `Created ${child.kind} ${child.metadata.name} for "${eventType.name}"`);
    return [{ do: 'Create', child, note }];
  }
  const applied = observed.memory.applied.get(workload.metadata.uid ?? '');
  const intact =
    isDeepStrictEqual(applied, { revision: appliedMark(child), generation: workload.metadata.generation }) &&
    replicasOf(workload) === size.replicas &&
    chosenReplicas(workload) === size.replicas;
  return intact ? [] : [{ do: 'Update', child, observed: workload, note: resizing(eventType.name, workload, size) }];
}

/** Some versions of Kubernetes never replace a StatefulSet's pod that is not ready, even once its template is fixed. */
function replaceStuckPod({ pods }: EventTypeContext, workload: Workload, revision: string): Action[] {
  if (workload.kind !== 'StatefulSet' || workload.status?.observedGeneration !== workload.metadata.generation)
    return [];
  return pods
    .filter((pod) => mayRun(pod) && !isLeaving(pod) && !isReady(pod) && revisionOf(pod) !== revision)
    .map((observed) => ({ do: 'DeletePod', observed, force: false }));
}

function converge(
  situation: EventTypeContext,
  source: Source,
  wanted: DesiredWorkload,
  restraints: Restraints,
): Step[] {
  const { eventType, stored, workload, advice, pods, timers } = situation;
  const present = workload ? chosenReplicas(workload) : (stored?.replicas ?? 0);
  const size = isLeftToOthers(situation)
    ? externalSize(eventType, workload)
    : restrained(sizeOf(eventType, source.room, present, advice), eventType, restraints);
  // A workload that someone has raised from zero has not passed the gate either.
  const starts = !workload || (Math.min(replicasOf(workload), chosenReplicas(workload)) === 0 && size.replicas > 0);
  if (starts && restraints.startBlockedBy) return hold(situation, restraints.startBlockedBy, restraints);
  const admission = starts ? admit(situation, source) : { value: [] };
  if (admission.finding) return hold(situation, admission.finding, { startBlockedBy: admission.finding });

  const replicas = !workload && wanted.claim.alone ? 0 : size.replicas;
  const writes = writeWorkload(situation, wanted, { ...size, replicas });
  const actions = [...admission.value, ...writeFiles(situation, wanted.files), ...writes];
  if (!workload) return [{ actions, finding: waiting('Starting', 'creating its workload') }];
  const unfinished = rollout(
    workload,
    pods,
    wanted.revision,
    Math.min(size.replicas, rangeOf(eventType, { ...source.room, scheduled: 0 }).min),
  );
  // A group that may sleep needs no pod to be complete, but one that asks for pods must get one.
  const lacksPods = unfinished !== undefined || !pods.some(isReady);
  const refusal = lacksPods ? refusalOf(workload, pods, timers) : undefined;
  const finding = refusal ?? unfinished ?? slowStart(size.replicas, pods.filter(isReady).length, timers);
  const tidying = unfinished
    ? replaceStuckPod(situation, workload, wanted.revision)
    : dropOldFiles(situation, wanted.files);
  return [{ actions: writes.length > 0 ? actions : [...actions, ...tidying], finding }];
}

function remove(workload: Workload | undefined, finding: Finding): Step[] {
  return [{ actions: !workload || isLeaving(workload) ? [] : [{ do: 'Delete', observed: workload }], finding }];
}

/** Where consumers share partitions, the first to attach decides on the ordering, so two orderings cannot run side by side. */
function readsAnother({ observed, eventType }: EventTypeContext, workload: Workload, claim: Claim): boolean {
  const isReordered = sharesPartitions(observed.driver) && inputOfWorkload(workload)?.ordering !== eventType.ordering;
  return !hasClaim(workload, claim) || isReordered;
}

function stepsFor(situation: EventTypeContext, restraints: Restraints): Step[] {
  const { observed, eventType, source, workload } = situation;
  if (eventType.scaleTargetRef) return planTarget(situation, eventType.scaleTargetRef, restraints);
  if (source.finding?.reason === 'GroupConflict') return remove(workload, source.finding);
  if (source.finding) return hold(situation, source.finding, restraints);
  const { claim } = source.value;

  const fault = faultOfInput(observed, eventType, source.value);
  const isCurrent = workload !== undefined && !isLeaving(workload) && !readsAnother(situation, workload, claim);
  if (fault?.stopsPod && isCurrent) {
    const stop = { replicas: 0, why: fault.finding.message };
    return [{ actions: resize(situation, workload, stop), finding: fault.finding }];
  }
  if (fault?.refusesStart && !isCurrent) return hold(situation, fault.finding, restraints);
  const standing = { finding: fault?.finding ?? rivalOf(situation) };
  if (restraints.frozenBy && isCurrent) return [standing, ...freeze(situation, source.value, workload, restraints)];

  const wanted = desiredWorkload(observed, eventType, claim);
  if (wanted.finding) return [standing, ...hold(situation, wanted.finding, restraints)];
  // A workload is never pointed at another group or topic while it runs: in a rollout, two groups would read each key.
  if (workload && !isCurrent) {
    return remove(workload, waiting('HandingOver', `waiting for ${workload.kind} ${workload.metadata.name} to go`));
  }
  return [standing, ...converge(situation, source.value, wanted.value, restraints)];
}

export function planWorkload(situation: EventTypeContext, restraints: Restraints = {}): Step[] {
  const { finding, changesAt } = scheduledAt(situation.eventType, situation.observed.now);
  situation.timers.reached(changesAt);
  return [...(finding ? [{ finding }] : []), ...stepsFor(situation, restraints)];
}

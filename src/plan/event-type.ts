/** Brings the children of one event type to what the spec asks, never by way of a second consumer. */
import { isDeepStrictEqual } from 'node:util';
import type { Workload } from '../api/kubernetes.ts';
import { targetId } from '../api/own-workload.ts';
import { storedEventType } from '../api/status.ts';
import { normal, type Action, type Step } from './action.ts';
import { appliedMark, blueprint, chosenReplicas, replicasOf, type Blueprint, type Size } from './children/workload.ts';
import { holds } from './claim.ts';
import { dropOldFiles, restoreFiles, writeFiles } from './files.ts';
import { breaksOrder, stalled, waiting, type Finding } from './finding.ts';
import { admit } from './group/gate.ts';
import { isLeaving, isReady, mayRun, refusalOf, revisionOf, rollout } from './pods.ts';
import { partitionCounts, type Situation, type Source } from './situation.ts';
import { externalSize, isExternal, NO_ROOM, rangeOf, resizing, sizeOf, withStandingReason } from './size.ts';
import { autoscalerOf, planTarget } from './target.ts';

function resize({ eventType }: Situation, workload: Workload, size: Size): Action[] {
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
function rivalOf(situation: Situation): Finding | undefined {
  const { workload } = situation;
  return workload?.kind === 'Deployment'
    ? autoscalerOf(situation, targetId({ ...workload, name: workload.metadata.name }))
    : undefined;
}

const isLeftToOthers = (situation: Situation) =>
  situation.workload?.kind !== 'StatefulSet' && (isExternal(situation.eventType) || rivalOf(situation) !== undefined);

/** The size of a workload that cannot be brought up to date. A Global one never grows here, since that needs the gate. */
function heldSize(situation: Situation, workload: Workload): Size {
  const { eventType, source, advice } = situation;
  if (isLeftToOthers(situation)) return externalSize(eventType, workload);
  const chosen = chosenReplicas(workload);
  if (eventType.paused) return sizeOf(eventType, NO_ROOM, chosen);
  const why = 'its size stays until the rest of its spec can be carried out';
  if (workload.kind === 'StatefulSet') return { replicas: Math.min(1, replicasOf(workload), chosen), why };
  return source.value && holds(workload, source.value.claim)
    ? sizeOf(eventType, source.value.room, chosen, advice)
    : { replicas: chosen, why };
}

/** Leaves the consumers running as they are. */
function hold(situation: Situation, finding: Finding): Step[] {
  const { workload } = situation;
  const actions = workload && !isLeaving(workload) ? resize(situation, workload, heldSize(situation, workload)) : [];
  return [{ actions, finding }, { actions: restoreFiles(situation) }];
}

function unkeyed({ eventType }: Situation, source: Source): Finding | undefined {
  const [count = 1] = partitionCounts(source);
  if (!source.claim.alone || eventType.key !== undefined || count === 1) return undefined;
  const message = `topic "${source.claim.topics.join()}" has ${count} partitions, but Global order needs 1: set key, or use a new topic`;
  return breaksOrder(stalled('GlobalNeedsKey', message));
}

function writeWorkload(situation: Situation, wanted: Blueprint, size: Size): Action[] {
  const { workload, eventType, observed } = situation;
  const child = wanted.workload(withStandingReason(size, workload));
  if (!workload) {
    const note = normal('WorkloadCreated', `Created ${child.kind} ${child.metadata.name} for "${eventType.name}"`);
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
function replaceStuckPod({ pods }: Situation, workload: Workload, revision: string): Action[] {
  if (workload.kind !== 'StatefulSet' || workload.status?.observedGeneration !== workload.metadata.generation)
    return [];
  return pods
    .filter((pod) => mayRun(pod) && !isLeaving(pod) && !isReady(pod) && revisionOf(pod) !== revision)
    .map((observed) => ({ do: 'DeletePod', observed, force: false }));
}

function converge(situation: Situation, source: Source, wanted: Blueprint): Step[] {
  const { observed, eventType, workload, advice, pods, timers } = situation;
  const lastSize = storedEventType(observed.resource.status, eventType.name)?.replicas ?? 0;
  const size = isLeftToOthers(situation)
    ? externalSize(eventType, workload)
    : sizeOf(eventType, source.room, workload ? chosenReplicas(workload) : lastSize, advice);
  // A workload that someone has raised from zero has not passed the gate either.
  const starts = !workload || (Math.min(replicasOf(workload), chosenReplicas(workload)) === 0 && size.replicas > 0);
  const admission = starts ? admit(situation, source) : { value: [] };
  if (admission.finding) return hold(situation, admission.finding);

  const replicas = !workload && wanted.claim.alone ? 0 : size.replicas;
  const writes = writeWorkload(situation, wanted, { ...size, replicas });
  const actions = [...admission.value, ...writeFiles(situation, wanted.files), ...writes];
  if (!workload) return [{ actions, finding: waiting('Starting', 'creating its workload') }];
  const unfinished = rollout(
    workload,
    pods,
    wanted.revision,
    Math.min(size.replicas, rangeOf(eventType, source.room).min),
  );
  const finding = unfinished && (refusalOf(workload, pods, timers) ?? unfinished);
  const tidying = unfinished
    ? replaceStuckPod(situation, workload, wanted.revision)
    : dropOldFiles(situation, wanted.files);
  return [{ actions: writes.length > 0 ? actions : [...actions, ...tidying], finding }];
}

function remove(workload: Workload | undefined, finding: Finding): Step[] {
  return [{ actions: !workload || isLeaving(workload) ? [] : [{ do: 'Delete', observed: workload }], finding }];
}

export function planWorkload(situation: Situation): Step[] {
  const { observed, eventType, source, workload } = situation;
  if (eventType.scaleTargetRef) return planTarget(situation, eventType.scaleTargetRef);
  if (source.finding?.reason === 'GroupConflict') return remove(workload, source.finding);
  if (source.finding) return hold(situation, source.finding);
  const { claim } = source.value;
  const wanted = blueprint(observed, eventType, claim);

  const disorder = unkeyed(situation, source.value);
  if (disorder && observed.resource.spec.profile === 'Durable') {
    const stop = { replicas: 0, why: disorder.message };
    return workload && holds(workload, claim)
      ? [{ actions: resize(situation, workload, stop), finding: disorder }]
      : hold(situation, disorder);
  }
  if (wanted.finding) return hold(situation, wanted.finding);

  // A workload is never pointed at another group or topic while it runs: in a rollout, two groups would read each key.
  if (workload && (isLeaving(workload) || !holds(workload, claim))) {
    return remove(workload, waiting('HandingOver', `waiting for ${workload.kind} ${workload.metadata.name} to go`));
  }
  return [{ finding: disorder ?? rivalOf(situation) }, ...converge(situation, source.value, wanted.value)];
}

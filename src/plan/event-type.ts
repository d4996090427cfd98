/** Brings the children of one event type to what the spec asks, never by way of a second consumer. */
import { isDeepStrictEqual } from 'node:util';
import type { Workload } from '../api/kubernetes.ts';
import { normal, type Action } from './action.ts';
import { instanceIdOf } from './children/naming.ts';
import { blueprint, chosenReplicas, replicasOf, type Blueprint } from './children/workload.ts';
import { holds } from './claim.ts';
import { dropOldFiles, restoreFiles, writeFiles } from './files.ts';
import { breaksOrder, stalled, waiting, type Checked, type Finding } from './finding.ts';
import { occupant, predecessor } from './gate.ts';
import { isLeaving, refusalOf, rollout } from './pods.ts';
import { partitionCounts, type Situation, type Source } from './situation.ts';
import { rangeOf, resizing, sizeOf, type Size } from './size.ts';
import { startOffsets, uncommittable } from './start-offsets.ts';

export interface EventTypePlan {
  actions: Action[];
  findings: Finding[];
}

function resize({ eventType }: Situation, workload: Workload, size: Size): Action[] {
  const { replicas } = size;
  if (replicasOf(workload) === replicas && chosenReplicas(workload) === replicas) return [];
  return [{ do: 'Scale', observed: workload, replicas, note: resizing(eventType.name, workload, size) }];
}

/** The size of a workload that cannot be brought up to date. A Global one never grows here, since that needs the gate. */
function heldSize({ eventType, source, advice }: Situation, workload: Workload): Size {
  const chosen = chosenReplicas(workload);
  if (eventType.paused) return sizeOf(eventType, [], chosen);
  const why = 'its size stays until the rest of its spec can be carried out';
  if (workload.kind === 'StatefulSet') return { replicas: Math.min(1, replicasOf(workload), chosen), why };
  return source.value && holds(workload, source.value.claim)
    ? sizeOf(eventType, partitionCounts(source.value), chosen, advice)
    : { replicas: chosen, why };
}

/** Leaves the consumers running as they are. */
function hold(situation: Situation, finding: Finding): EventTypePlan {
  const { workload } = situation;
  const actions = workload && !isLeaving(workload) ? resize(situation, workload, heldSize(situation, workload)) : [];
  return { actions: [...restoreFiles(situation), ...actions], findings: [finding] };
}

function unkeyed({ eventType }: Situation, source: Source): Finding | undefined {
  const [count = 1] = partitionCounts(source);
  if (!source.claim.alone || eventType.key !== undefined || count === 1) return undefined;
  const message = `topic "${source.claim.topics.join()}" has ${count} partitions, but Global order needs 1: set key, or use a new topic`;
  return breaksOrder(stalled('GlobalNeedsKey', message));
}

function writeWorkload(situation: Situation, wanted: Blueprint, size: Size): Action[] {
  const { workload, eventType, observed } = situation;
  const child = wanted.workload(size.replicas);
  if (!workload) {
    const note = normal('WorkloadCreated', `Created ${child.kind} ${child.metadata.name} for "${eventType.name}"`);
    return [{ do: 'Create', child, note }];
  }
  const applied = observed.applied.get(workload.metadata.uid ?? '');
  const intact =
    isDeepStrictEqual(applied, { revision: wanted.revision, generation: workload.metadata.generation }) &&
    replicasOf(workload) === size.replicas &&
    chosenReplicas(workload) === size.replicas;
  return intact ? [] : [{ do: 'Update', child, observed: workload, note: resizing(eventType.name, workload, size) }];
}

/** The writes that must come before the first pod, or what it waits for. */
function admit({ observed, eventType, workload }: Situation, { claim, group, topics }: Source): Checked<Action[]> {
  const obstacle =
    predecessor(claim, observed.claimants, workload) ??
    (claim.alone ? occupant(claim, group, instanceIdOf(observed.resource, eventType.name)) : undefined);
  if (obstacle) return { finding: obstacle };
  const offsets = startOffsets(eventType.startFrom, topics, group, workload !== undefined);
  if (offsets.finding) return offsets;
  if (offsets.value.size === 0) return { value: [] };
  if (group.members.length === 0) return { value: [{ do: 'Commit', groupId: claim.group, offsets: offsets.value }] };
  const finding = uncommittable(claim.group, topics, group);
  return finding ? { finding } : { value: [] };
}

function converge(situation: Situation, source: Source, wanted: Blueprint): EventTypePlan {
  const { observed, eventType, workload, advice, pods } = situation;
  const counts = partitionCounts(source);
  const lastSize = observed.resource.status.eventTypes?.find(({ name }) => name === eventType.name)?.replicas ?? 0;
  const size = sizeOf(eventType, counts, workload ? chosenReplicas(workload) : lastSize, advice);
  const starts = !workload || (replicasOf(workload) === 0 && size.replicas > 0);
  const admission = starts ? admit(situation, source) : { value: [] };
  if (admission.finding) return hold(situation, admission.finding);

  const replicas = !workload && wanted.claim.alone ? 0 : size.replicas;
  const writes = [...writeFiles(situation, wanted.files), ...writeWorkload(situation, wanted, { ...size, replicas })];
  if (!workload)
    return { actions: [...admission.value, ...writes], findings: [waiting('Starting', 'creating its workload')] };
  const unfinished = rollout(workload, pods, wanted.revision, rangeOf(eventType, counts).min);
  return {
    actions: [...admission.value, ...writes, ...(unfinished ? [] : dropOldFiles(situation, wanted.files))],
    findings: unfinished ? [refusalOf(workload, pods), unfinished].filter((it) => it !== undefined) : [],
  };
}

export function planEventType(situation: Situation): EventTypePlan {
  const { observed, eventType, source, workload } = situation;
  if (source.finding) return hold(situation, source.finding);
  const { claim } = source.value;
  const wanted = blueprint(observed.resource, eventType, claim);

  const disorder = unkeyed(situation, source.value);
  if (disorder && observed.resource.spec.profile === 'Durable') {
    const stop = { replicas: 0, why: disorder.message };
    return workload && holds(workload, claim)
      ? { actions: resize(situation, workload, stop), findings: [disorder] }
      : hold(situation, disorder);
  }
  if (wanted.finding) return hold(situation, wanted.finding);

  // A workload is never pointed at another group or topic while it runs: in a rollout, two groups would read each key.
  if (workload && (isLeaving(workload) || !holds(workload, claim))) {
    const finding = waiting('HandingOver', `waiting for ${workload.kind} ${workload.metadata.name} to go`);
    return { actions: isLeaving(workload) ? [] : [{ do: 'Delete', observed: workload }], findings: [finding] };
  }
  const plan = converge(situation, source.value, wanted.value);
  return disorder ? { ...plan, findings: [disorder, ...plan.findings] } : plan;
}

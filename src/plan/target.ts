/** Scales a workload that the user owns. */
import type { Files } from '../api/kubernetes.ts';
import { targetId, type TargetRef } from '../api/own-workload.ts';
import { groupIdOf } from '../api/resource.ts';
import { normal, type Action, type Step } from './action.ts';
import type { Size } from './children/workload.ts';
import { targetConflict } from './conflicts.ts';
import { stalled, waiting, type Finding } from './finding.ts';
import { startOffsets } from './group/start-offsets.ts';
import type { Observation } from './observation.ts';
import type { Situation, Source } from './situation.ts';
import { isExternal, scalingOf, sizeOf } from './size.ts';
import { isFor, mustSleepOn, sleeperIn, sleepNote, waking } from './sleep-note.ts';
import { counted } from './wording.ts';

export interface Target {
  replicas: number;
  ready: number;
  /** Why one of its pods does not run. */
  trouble?: Finding | undefined;
}

export const nameOfTarget = ({ kind, name }: TargetRef) => `${kind} ${name}`;

export const missingTarget = (ref: TargetRef) => ({
  finding: waiting('TargetMissing', `${nameOfTarget(ref)} does not exist: create it, or correct scaleTargetRef`),
});

/** Wakes the workloads that were left at zero, and that the spec no longer names. */
export function releaseTargets({ resource, sleepNotes }: Observation): Step[] {
  const isNamed = (note: Files) => resource.spec.eventTypes.some((it) => isFor(note, it.scaleTargetRef));
  return sleepNotes.filter((it) => !isNamed(it) && !mustSleepOn(it, [resource])).map((it) => ({ actions: waking(it) }));
}

export function autoscalerOf({ observed, eventType }: Situation, id: string): Finding | undefined {
  const hpa = isExternal(eventType) ? undefined : observed.autoscalers.get(id);
  const message = `HorizontalPodAutoscaler ${hpa ?? ''} scales its workload too: delete that, or its ScaledObject, or set scaling.mode to External`;
  return hpa === undefined ? undefined : stalled('OtherAutoscaler', message);
}

function sizeFor({ eventType, advice, source }: Situation, { replicas }: Target, wasPutToSleep: boolean): Size {
  const unchanged = { replicas, why: 'it is left as it is' };
  if (eventType.paused) return { replicas: 0, why: 'it is paused' };
  if (!isExternal(eventType)) return source.value ? sizeOf(eventType, source.value.room, replicas, advice) : unchanged;
  return replicas === 0 && wasPutToSleep
    ? { replicas: Math.max(1, scalingOf(eventType).minReplicas), why: 'its pause has ended' }
    : unchanged;
}

/** Only while nothing runs, since an application that does has chosen its positions. If it fails, no pod starts, which might skip records. */
function firstOffsets({ eventType }: Situation, { claim, topics, group }: Source): Action[] {
  const offsets =
    group.members.length === 0 && !isExternal(eventType)
      ? startOffsets(eventType.startFrom, topics, group, false).value
      : undefined;
  return offsets?.size ? [{ do: 'Commit', groupId: claim.group, offsets }] : [];
}

export function planTarget(situation: Situation, ref: TargetRef): Step[] {
  const { observed, eventType, source, target } = situation;
  const note = observed.sleepNotes.find((it) => isFor(it, ref));
  const conflict = targetConflict(observed, eventType, ref);
  const rival = autoscalerOf(situation, targetId(ref));
  // An HPA cannot raise a workload from zero.
  if (!conflict && rival) return [{ finding: rival, actions: note && !eventType.paused ? waking(note) : [] }];
  if (conflict || !target?.value) return [{ finding: conflict ?? target?.finding }];
  if (source.finding?.reason === 'GroupConflict') return [{ finding: source.finding }];

  const { replicas: present, ready, trouble } = target.value;
  const { replicas, why } = sizeFor(situation, target.value, note !== undefined);
  const groupId = groupIdOf(observed.resource, eventType);
  const actions: Action[] = [];
  if (replicas === 0 && (eventType.paused || !isExternal(eventType)) && (note && sleeperIn(note))?.groupId !== groupId)
    actions.push({ do: 'NoteSleep', child: sleepNote(observed.resource, { ...ref, groupId }) });
  if (present === 0 && source.value) actions.push(...firstOffsets(situation, source.value));
  if (replicas !== present) {
    const message = `Scaled ${nameOfTarget(ref)} of "${eventType.name}" from ${present} to ${counted(replicas, 'pod')}: ${why}`;
    const event = normal(replicas > present ? 'ScaledUp' : 'ScaledDown', message);
    actions.push({ do: 'ScaleTarget', namespace: observed.resource.metadata.namespace, ref, replicas, note: event });
  }
  if (note && replicas > 0) actions.push({ do: 'Delete', observed: note });
  return [{ actions, finding: source.finding ?? (ready === 0 ? trouble : undefined) }];
}

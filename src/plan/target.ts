/** Scales a workload that the user owns. */
import type { FilesObject } from '../api/kubernetes.ts';
import { targetId, type TargetRef } from '../api/own-workload.ts';
import { groupIdOf } from '../api/resource.ts';
import { normalEvent, type Action, type Step } from '../model/action.ts';
import { stalled, type Checked, type Finding } from '../model/finding.ts';
import type { Observation } from '../model/observation.ts';
import { nameOfTarget, type ScaleTarget } from '../model/scale-target.ts';
import { counted } from '../model/wording.ts';
import type { Size } from './children/workload.ts';
import { targetConflict } from './conflicts.ts';
import type { EventTypeContext } from './event-type-context.ts';
import { firstOffsets } from './group/gate.ts';
import { slowStart } from './pods.ts';
import type { Restraints } from './restraints.ts';
import { isFor, mustStayAtZero, scaledToZeroMarker, targetOfMarker, waking } from './scaled-to-zero-marker.ts';
import { isExternal, restrained, scalingOf, sizeOf } from './size.ts';

/** Two polls of the workload. */
const PODS_APPEAR_WITHIN_MS = 15_000;

/** Wakes the workloads that were left at zero, and that the spec no longer names. */
export function releaseTargets({ resource, scaledToZeroMarkers: sleepNotes }: Observation): Step[] {
  const isNamed = (note: FilesObject) => resource.spec.eventTypes.some((it) => isFor(note, it.scaleTargetRef));
  return sleepNotes
    .filter((it) => !isNamed(it) && !mustStayAtZero(it, [resource]))
    .map((it) => ({ actions: waking(it) }));
}

export function autoscalerOf({ observed, eventType }: EventTypeContext, id: string): Finding | undefined {
  const hpa = isExternal(eventType) ? undefined : observed.autoscalers.get(id);
  const message = `HorizontalPodAutoscaler ${hpa ?? ''} scales its workload too: delete that, or its ScaledObject, or set scaling.mode to External`;
  return hpa === undefined ? undefined : stalled('OtherAutoscaler', message);
}

function sizeFor(
  { eventType, advice, source }: EventTypeContext,
  { replicas }: ScaleTarget,
  wasPutToSleep: boolean,
): Size {
  const unchanged = { replicas, why: 'it is left as it is' };
  if (eventType.paused) return { replicas: 0, why: 'it is paused' };
  if (!isExternal(eventType)) return source.value ? sizeOf(eventType, source.value.room, replicas, advice) : unchanged;
  return replicas === 0 && wasPutToSleep
    ? { replicas: Math.max(1, scalingOf(eventType).minReplicas), why: 'its pause has ended' }
    : unchanged;
}

/** What must be done before a workload at zero gets a pod, or why it gets none. */
function beforeStart(situation: EventTypeContext, { startBlockedBy, needsPod }: Restraints): Checked<Action[]> {
  const { source } = situation;
  if (startBlockedBy) return { finding: startBlockedBy };
  if (source.value) return firstOffsets(situation, source.value);
  // A workload that must drain the old cluster has its offsets there already.
  return needsPod ? { value: [] } : source;
}

/** A workload that the user owns tells of a refusal in ways of its own, so only the absence of its pods shows it. */
function missingPods(
  { timers }: EventTypeContext,
  ref: TargetRef,
  { replicas, existing }: ScaleTarget,
): Finding | undefined {
  const message = `${nameOfTarget(ref)} asks for pods and has none, as when a quota or a policy refuses them: see kubectl describe ${ref.kind.toLowerCase()} ${ref.name}`;
  const isEmpty = replicas > 0 && existing === 0;
  return isEmpty && timers.lasted('PodsRefused', PODS_APPEAR_WITHIN_MS) ? stalled('PodsRefused', message) : undefined;
}

export function planTarget(situation: EventTypeContext, ref: TargetRef, restraints: Restraints): Step[] {
  const { observed, eventType, source, target } = situation;
  const note = observed.scaledToZeroMarkers.find((it) => isFor(it, ref));
  const conflict = targetConflict(observed, eventType, ref);
  const rival = autoscalerOf(situation, targetId(ref));
  const start = beforeStart(situation, restraints);
  // An HPA cannot raise a workload from zero.
  if (!conflict && rival)
    return [
      { finding: rival, actions: note && !eventType.paused && start.value ? [...start.value, ...waking(note)] : [] },
    ];
  if (conflict || !target?.value) return [{ finding: conflict ?? target?.finding }];
  if (source.finding?.reason === 'GroupConflict') return [{ finding: source.finding }];

  const { replicas: present, ready, trouble } = target.value;
  const size = sizeFor(situation, target.value, note !== undefined);
  const { replicas, why } = isExternal(eventType) ? size : restrained(size, eventType, restraints);
  // An application that runs has chosen its positions, and one that an autoscaler starts is not ours to hold back.
  const isGated = present === 0 && (replicas > 0 || !isExternal(eventType));
  const isHeld = isGated && start.finding !== undefined;
  const groupId = groupIdOf(observed.resource, eventType);
  const actions: Action[] = [];
  if (
    replicas === 0 &&
    (eventType.paused || !isExternal(eventType)) &&
    (note && targetOfMarker(note))?.groupId !== groupId
  )
    actions.push({ do: 'NoteSleep', child: scaledToZeroMarker(observed.resource, { ...ref, groupId }) });
  if (isHeld) return [{ actions, finding: replicas > 0 ? start.finding : source.finding }];

  if (isGated) actions.push(...(start.value ?? []));
  if (replicas !== present) {
    const message = `Scaled ${nameOfTarget(ref)} of "${eventType.name}" from ${present} to ${counted(replicas, 'pod')}: ${why}`;
    const event = normalEvent(replicas > present ? 'ScaledUp' : 'ScaledDown', message);
    actions.push({ do: 'ScaleTarget', namespace: observed.resource.metadata.namespace, ref, replicas, note: event });
  }
  if (note && replicas > 0) actions.push({ do: 'Delete', observed: note });
  const withoutPods = ready === 0 ? (trouble ?? missingPods(situation, ref, target.value)) : undefined;
  return [{ actions, finding: source.finding ?? withoutPods ?? slowStart(present, ready, situation.timers) }];
}

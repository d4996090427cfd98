/** Scales a workload that the user owns, which an event type names in `scaleTargetRef`. */
import type { FilesObject } from '../api/kubernetes.ts';
import { groupIdOf } from '../api/resource.ts';
import type { TargetRef } from '../api/workload-fields.ts';
import { normalEvent, type Action, type Step } from '../model/action.ts';
import { stalled, type Checked, type Finding } from '../model/finding.ts';
import type { Observation } from '../model/observation.ts';
import { nameOfTarget, type ScaleTarget } from '../model/scale-target.ts';
import { counted } from '../model/wording.ts';
import type { WorkloadSize } from './children/workload.ts';
import { targetConflict } from './conflicts.ts';
import type { EventTypeContext } from './event-type-context.ts';
import { commitStartOffsets } from './group/before-start.ts';
import { autoscalerConflict } from './other-autoscaler.ts';
import { unprovedTarget } from './rollout/first-run.ts';
import { slowStart } from './rollout/progress.ts';
import {
  isMarkerFor,
  mustStayAtZero,
  scaledToZeroMarker,
  scaleUpFromZero,
  targetOfMarker,
} from './scaled-to-zero-marker.ts';
import { describeSizeCause } from './size-cause.ts';
import { constrainSize, isScaledExternally, scalingOf, sizeOf } from './size.ts';
import type { WorkloadConstraints } from './workload-constraints.ts';

/** This is long enough for two polls of the workload. */
const PODS_APPEAR_WITHIN_MS = 15_000;

/** Scales up the workloads that the operator left at zero and that the spec no longer names. */
export function releaseTargets({ resource, scaledToZeroMarkers }: Observation): Step[] {
  const isNamed = (marker: FilesObject) =>
    resource.spec.eventTypes.some((it) => isMarkerFor(marker, it.scaleTargetRef));
  return scaledToZeroMarkers
    .filter((marker) => !isNamed(marker) && !mustStayAtZero(marker, [resource]))
    .map((marker) => ({ actions: scaleUpFromZero(marker) }));
}

function targetSize(
  { eventType, recommendation, input }: EventTypeContext,
  { replicas }: ScaleTarget,
  hasMarker: boolean,
  constraints: WorkloadConstraints,
): WorkloadSize {
  const unchanged: WorkloadSize = { replicas, cause: { kind: 'Unchanged' } };
  if (eventType.paused) return { replicas: 0, cause: { kind: 'Paused' } };
  if (!isScaledExternally(eventType)) {
    const size = input.value ? sizeOf(eventType, input.value.limits, replicas, recommendation) : unchanged;
    return constrainSize(size, eventType, constraints);
  }
  if (replicas === 0 && hasMarker) {
    return { replicas: Math.max(1, scalingOf(eventType).minReplicas), cause: { kind: 'Resumed' } };
  }
  return unchanged;
}

/** The actions that must come before a workload at zero gets a pod, or the reason why it gets none. */
function prepareTargetStart(
  context: EventTypeContext,
  { startBlockedBy, needsPod }: WorkloadConstraints,
): Checked<Action[]> {
  const { input } = context;
  if (startBlockedBy) return { finding: startBlockedBy };
  if (input.value) return commitStartOffsets(context, input.value);
  // A workload that must drain the old cluster has its offsets there already.
  return needsPod ? { value: [] } : input;
}

/** Each kind of workload reports refused pods in its own way, so the operator goes by the absence of pods alone. */
function missingPods(
  { timers }: EventTypeContext,
  ref: TargetRef,
  { replicas, existing }: ScaleTarget,
): Finding | undefined {
  const message = `${nameOfTarget(ref)} asks for pods and has none, as when a quota or a policy refuses them: see kubectl describe ${ref.kind.toLowerCase()} ${ref.name}`;
  const isEmpty = replicas > 0 && existing === 0;
  return isEmpty && timers.hasLasted('PodsRefused', PODS_APPEAR_WITHIN_MS)
    ? stalled('PodsRefused', message)
    : undefined;
}

function scaleAction(
  { observed, eventType }: EventTypeContext,
  ref: TargetRef,
  current: number,
  size: WorkloadSize,
): Action {
  const { replicas, cause } = size;
  const message = `Scaled ${nameOfTarget(ref)} of "${eventType.name}" from ${current} to ${counted(replicas, 'pod')}: ${describeSizeCause(cause)}`;
  const event = normalEvent(replicas > current ? 'ScaledUp' : 'ScaledDown', message);
  return { do: 'ScaleTarget', namespace: observed.resource.metadata.namespace, ref, replicas, event };
}

export function planTarget(context: EventTypeContext, ref: TargetRef, constraints: WorkloadConstraints): Step[] {
  const { observed, eventType, input, target } = context;
  const marker = observed.scaledToZeroMarkers.find((it) => isMarkerFor(it, ref));
  const conflict = targetConflict(observed, eventType, ref);
  const otherAutoscaler = autoscalerConflict(context);
  const start = prepareTargetStart(context, constraints);
  if (conflict) return [{ finding: conflict }];
  if (otherAutoscaler) {
    // An HPA cannot scale a workload up from zero, so the operator still does that for a workload that it left there.
    const scalesUp = marker && !eventType.paused && start.value;
    return [{ finding: otherAutoscaler, actions: scalesUp ? [...start.value, ...scaleUpFromZero(marker)] : [] }];
  }
  if (!target?.value) return [{ finding: target?.finding }];
  if (input.finding?.reason === 'GroupConflict') return [{ finding: input.finding }];

  const { replicas: current, ready, podProblem: trouble } = target.value;
  const size = targetSize(context, target.value, marker !== undefined, constraints);
  const { replicas } = size;
  const groupId = groupIdOf(observed.resource, eventType);
  const actions: Action[] = [];

  const keepsAtZero = replicas === 0 && (eventType.paused || !isScaledExternally(eventType));
  const markedGroupId = marker && targetOfMarker(marker)?.groupId;
  if (keepsAtZero && markedGroupId !== groupId) {
    actions.push({ do: 'MarkScaledToZero', child: scaledToZeroMarker(observed.resource, { ...ref, groupId }) });
  }

  // Only a workload at zero needs its start prepared, because an application that runs has chosen its positions. The
  // operator also does not block a start that is up to an autoscaler of the user's.
  const needsPreparation = current === 0 && (replicas > 0 || !isScaledExternally(eventType));
  if (needsPreparation) {
    if (start.finding) return [{ actions, finding: replicas > 0 ? start.finding : input.finding }];
    actions.push(...start.value);
  }
  if (replicas !== current) actions.push(scaleAction(context, ref, current, size));
  if (marker && replicas > 0) actions.push({ do: 'Delete', observed: marker });
  const podProblem = ready === 0 ? (trouble ?? missingPods(context, ref, target.value)) : undefined;
  const problem = input.finding ?? podProblem ?? slowStart(current, ready, context.timers);
  const unproved = replicas > 0 ? unprovedTarget(context, target.value) : undefined;
  return [{ actions, finding: problem ?? unproved }];
}

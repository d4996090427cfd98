/**
 * Chooses the number of replicas of an event type's workload, from the scaler's recommendation and the limits that the
 * spec, the schedules and the partitions set.
 */
import type { Workload } from '../api/kubernetes.ts';
import { scalingSchema, type EventTypeSpec } from '../api/spec.ts';
import { normalEvent, warningEvent, type PlannedEvent } from '../model/action.ts';
import { sharesPartitions } from '../model/broker-model.ts';
import type { DriverPolicy } from '../model/driver-policy.ts';
import type { Recommendation } from '../model/recommendation.ts';
import { counted } from '../model/wording.ts';
import { sum } from '../scaling/vectors.ts';
import { chosenReplicas, replicasOf, type WorkloadSize } from './children/workload.ts';
import { describeSizeCause, storedSizeCause } from './size-cause.ts';
import type { WorkloadConstraints } from './workload-constraints.ts';

const DEFAULT_SCALING = scalingSchema.parse({});

export const scalingOf = (eventType: EventTypeSpec) => eventType.scaling ?? DEFAULT_SCALING;

/** Whether the spec leaves the number of replicas to an autoscaler of the user's. */
export const isScaledExternally = (eventType: EventTypeSpec) => scalingOf(eventType).mode === 'External';

/** Where consumers share partitions, the partition count sets no limit, so the default maximum is at least this. */
const DEFAULT_MAX_SHARED_CONSUMERS = 10;

export interface ReplicaLimits {
  /** How many pods may get work from the group's assignor. */
  mayHaveWork: number;
  /** How many pods are sure to get work. This is less than `mayHaveWork` only while the assignor is unknown. */
  sureToHaveWork: number;
  /** The maximum that applies if the spec sets no `maxReplicas`. */
  defaultMax: number;
  /** The minimum that an open schedule window asks for. */
  scheduled?: number;
}

export const NO_REPLICAS: ReplicaLimits = { mayHaveWork: 0, sureToHaveWork: 0, defaultMax: 0 };

/**
 * Unless the assignor `spreads` the partitions of all topics together, the largest topic limits the number of useful
 * pods.
 */
export function replicaLimitsOf(driver: DriverPolicy, partitionCounts: number[], spreads?: boolean): ReplicaLimits {
  const largest = Math.max(...partitionCounts);
  if (sharesPartitions(driver))
    return {
      mayHaveWork: Infinity,
      sureToHaveWork: Infinity,
      defaultMax: Math.max(DEFAULT_MAX_SHARED_CONSUMERS, largest),
    };
  const mayHaveWork = spreads === false ? largest : sum(partitionCounts);
  return { mayHaveWork, sureToHaveWork: spreads ? mayHaveWork : largest, defaultMax: mayHaveWork };
}

export function replicaRangeOf(eventType: EventTypeSpec, limits: ReplicaLimits): { min: number; max: number } {
  if (eventType.paused) return { min: 0, max: 0 };
  if (eventType.ordering === 'Global') return { min: 1, max: 1 };
  const { minReplicas, maxReplicas } = scalingOf(eventType);
  const requestedMin = Math.max(minReplicas, limits.scheduled ?? 0);
  const max = Math.min(maxReplicas ?? Math.max(limits.defaultMax, requestedMin), limits.mayHaveWork);
  return { min: Math.min(requestedMin, max, limits.sureToHaveWork), max };
}

/** Without a recommendation the size stays as it is, within its range: an unknown lag never scales anything. */
export function sizeOf(
  eventType: EventTypeSpec,
  limits: ReplicaLimits,
  current: number,
  recommendation?: Recommendation,
): WorkloadSize {
  if (eventType.paused) return { replicas: 0, cause: { kind: 'Paused' } };
  if (eventType.ordering === 'Global') return { replicas: 1, cause: { kind: 'Global' } };
  const { min, max } = replicaRangeOf(eventType, limits);
  // A recommendation that was made for another size is ignored, because it could undo the change since then.
  const desired = recommendation?.from === current ? recommendation.replicas : current;
  const replicas = Math.max(min, Math.min(max, desired));
  const isRaisedBySchedule = replicas === min && min > current && min > scalingOf(eventType).minReplicas;
  if (isRaisedBySchedule) return { replicas, cause: { kind: 'Schedule' } };
  if (recommendation && replicas === desired) return { replicas, cause: { kind: 'Recommended', recommendation } };
  return { replicas, cause: { kind: 'Range', min, max } };
}

export function constrainSize(
  size: WorkloadSize,
  eventType: EventTypeSpec,
  constraints: WorkloadConstraints,
): WorkloadSize {
  if (size.replicas === 0 && constraints.needsPod && !eventType.paused) {
    return { replicas: 1, cause: { kind: 'Draining' } };
  }
  const max = Math.max(1, scalingOf(eventType).minReplicas);
  if (constraints.isSelfAssigned && size.replicas > max) return { replicas: max, cause: { kind: 'SelfAssigned' } };
  return size;
}

/**
 * The size of a workload that an HPA scales. An HPA does nothing to a workload at zero, so if the operator scaled it to
 * zero, the operator must scale it up again.
 */
export function externalSize(eventType: EventTypeSpec, workload: Workload | undefined): WorkloadSize {
  if (eventType.paused) return { replicas: 0, cause: { kind: 'Paused' } };
  const starts = !workload || wasScaledToZeroByOperator(workload);
  const replicas = starts ? Math.max(1, scalingOf(eventType).minReplicas) : replicasOf(workload);
  return { replicas, cause: { kind: 'External' } };
}

function wasScaledToZeroByOperator(workload: Workload): boolean {
  const isAtZero = replicasOf(workload) === 0 && chosenReplicas(workload) === 0;
  return isAtZero && storedSizeCause(workload)?.kind !== 'External';
}

/** While the number of replicas stays the same, it keeps the cause for which it was first chosen. */
export function withStoredCause(size: WorkloadSize, workload: Workload | undefined): WorkloadSize {
  if (!workload || chosenReplicas(workload) !== size.replicas) return size;
  return { ...size, cause: storedSizeCause(workload) ?? size.cause };
}

/** The event for bringing a workload to a size, or `undefined` if it has that size already. */
export function resizeEvent(
  eventType: string,
  workload: Workload,
  { replicas, cause }: WorkloadSize,
): PlannedEvent | undefined {
  const actual = replicasOf(workload);
  if (actual === replicas) return undefined;
  if (actual !== chosenReplicas(workload)) {
    const message = `Someone scaled ${workload.kind} ${workload.metadata.name} to ${actual}; it is back at ${replicas}. To change the size of "${eventType}", edit the resource`;
    return warningEvent('ScaleUndone', message);
  }
  const message = `Scaled "${eventType}" from ${actual} to ${counted(replicas, 'pod')}: ${describeSizeCause(cause)}`;
  return normalEvent(replicas > actual ? 'ScaledUp' : 'ScaledDown', message);
}

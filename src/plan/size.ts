import type { Workload } from '../api/kubernetes.ts';
import { scalingSchema, type EventTypeSpec } from '../api/spec.ts';
import { normalEvent, warningEvent, type PlannedEvent } from '../model/action.ts';
import { sharesPartitions } from '../model/broker-model.ts';
import type { DriverPolicy } from '../model/driver-policy.ts';
import type { Recommendation } from '../model/recommendation.ts';
import { counted } from '../model/wording.ts';
import { sum } from '../scaling/vectors.ts';
import { chosenReplicas, replicasOf, sizeReasonOf, type Size } from './children/workload.ts';
import type { Restraints } from './restraints.ts';

const DEFAULT_SCALING = scalingSchema.parse({});

export const scalingOf = (eventType: EventTypeSpec) => eventType.scaling ?? DEFAULT_SCALING;

export const isExternal = (eventType: EventTypeSpec) => scalingOf(eventType).mode === 'External';

const PAUSED = 'it is paused';
const USUAL_SHARERS = 10;

export interface ReplicaLimits {
  /** How many pods may have work, and how many are sure to. They differ while the group's assignor is unknown. */
  most: number;
  sure: number;
  /** How many there may be unless the spec says. */
  usual: number;
  /** What an open schedule asks for. */
  scheduled?: number;
}

export const NO_REPLICAS: ReplicaLimits = { most: 0, sure: 0, usual: 0 };

/** Unless the assignor `spreads` the partitions of all topics, the largest topic is what limits the useful pods. */
export function replicaLimitsOf(driver: DriverPolicy, partitionCounts: number[], spreads?: boolean): ReplicaLimits {
  const largest = Math.max(...partitionCounts);
  if (sharesPartitions(driver)) return { most: Infinity, sure: Infinity, usual: Math.max(USUAL_SHARERS, largest) };
  const most = spreads === false ? largest : sum(partitionCounts);
  return { most, sure: spreads ? most : largest, usual: most };
}

export function rangeOf(eventType: EventTypeSpec, room: ReplicaLimits): { min: number; max: number } {
  if (eventType.paused) return { min: 0, max: 0 };
  if (eventType.ordering === 'Global') return { min: 1, max: 1 };
  const { minReplicas, maxReplicas } = scalingOf(eventType);
  const least = Math.max(minReplicas, room.scheduled ?? 0);
  const max = Math.min(maxReplicas ?? Math.max(room.usual, least), room.most);
  return { min: Math.min(least, max, room.sure), max };
}

/** Without advice the size stays: unknown lag never scales anything. */
export function sizeOf(eventType: EventTypeSpec, room: ReplicaLimits, present: number, advice?: Recommendation): Size {
  if (eventType.paused) return { replicas: 0, why: PAUSED };
  if (eventType.ordering === 'Global') return { replicas: 1, why: 'a Global event type has one pod' };
  const { min, max } = rangeOf(eventType, room);
  // Advice on a size that has changed since could undo that change.
  const wish = advice?.from === present ? advice.replicas : present;
  const replicas = Math.max(min, Math.min(max, wish));
  if (replicas === min && min > present && min > scalingOf(eventType).minReplicas)
    return { replicas, why: 'a window of scaling.schedules is open' };
  return { replicas, why: advice && replicas === wish ? advice.why : `its range is ${min} to ${counted(max, 'pod')}` };
}

export function restrained(size: Size, eventType: EventTypeSpec, { needsPod, cannotShare }: Restraints): Size {
  if (size.replicas === 0 && needsPod && !eventType.paused)
    return { replicas: 1, why: 'it must finish what it used to read' };
  const most = Math.max(1, scalingOf(eventType).minReplicas);
  if (cannotShare && size.replicas > most)
    return { replicas: most, why: 'its consumer does not join the group, so more pods would read the same records' };
  return size;
}

/** For a workload that an HPA scales. That does nothing at zero, so the operator ends any stop that was its own doing. */
export function externalSize(eventType: EventTypeSpec, workload: Workload | undefined): Size {
  if (eventType.paused) return { replicas: 0, why: PAUSED };
  const why = 'an autoscaler of yours decides';
  const starts = !workload || (replicasOf(workload) + chosenReplicas(workload) === 0 && sizeReasonOf(workload) !== why);
  return { replicas: starts ? Math.max(1, scalingOf(eventType).minReplicas) : replicasOf(workload), why };
}

/** A size that stays keeps the reason for which it was chosen. */
export function withStandingReason(size: Size, workload: Workload | undefined): Size {
  const standing = workload && chosenReplicas(workload) === size.replicas ? sizeReasonOf(workload) : undefined;
  return { ...size, why: standing ?? size.why };
}

/** The event for bringing a workload to a size, if that is a change. */
export function resizing(eventType: string, workload: Workload, { replicas, why }: Size): PlannedEvent | undefined {
  const [chosen, actual] = [chosenReplicas(workload), replicasOf(workload)];
  if (actual === replicas) return undefined;
  if (actual !== chosen) {
    const what = `${workload.kind} ${workload.metadata.name}`;
    const message = `Someone scaled ${what} to ${actual}; it is back at ${replicas}. To change the size of "${eventType}", edit the resource`;
    return warningEvent('ScaleUndone', message);
  }
  const reason = replicas > actual ? 'ScaledUp' : 'ScaledDown';
  return normalEvent(reason, `Scaled "${eventType}" from ${actual} to ${counted(replicas, 'pod')}: ${why}`);
}

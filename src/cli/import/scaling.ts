/** Converts a ScaledObject's replica bounds and pause annotations into an event type's `scaling` and `paused`. */
import { z } from 'zod';
import { isReportedAsWhole, noteDropped } from './dropped-settings.ts';
import type { ScaledObject } from './keda.ts';
import type { ImportNotes } from './notes.ts';
import { convertCronTriggers } from './schedules.ts';

const ANNOTATION_PREFIX = 'autoscaling.keda.sh/';
const PAUSED = `${ANNOTATION_PREFIX}paused`;
const PAUSED_REPLICAS = `${ANNOTATION_PREFIX}paused-replicas`;
const SCALE_DOWN_WINDOW = 'advanced.horizontalPodAutoscalerConfig.behavior.scaleDown.stabilizationWindowSeconds';
/** The fields of a ScaledObject that the import reads by name. */
const HANDLED_FIELDS = /^(scaleTargetRef|triggers|m(in|ax)ReplicaCount)/;
/** The values that Go parses as false. KEDA treats any other value as true. */
const FALSE_VALUE = /^(0|f|F|false|False|FALSE)$/;

const objectSchema = z.record(z.string(), z.unknown());

/** Lists the values in a nested object under their dotted paths. */
function flatten(path: string, value: unknown): [string, unknown][] {
  const { data } = objectSchema.safeParse(value);
  if (!data || (isReportedAsWhole(path) && Object.keys(data).length > 0)) return [[path, value]];
  return Object.entries(data).flatMap(([key, inner]) => flatten(path ? `${path}.${key}` : key, inner));
}

/** Returns the number of replicas at which KEDA keeps a paused workload, or `undefined` if it is not paused. */
function pausedReplicasOf({ metadata }: ScaledObject, replicas: number | undefined, { notCarried }: ImportNotes) {
  const isActive = ([key, value]: [string, unknown]) =>
    key.startsWith(ANNOTATION_PREFIX) && (key === PAUSED_REPLICAS || !FALSE_VALUE.test(String(value)));
  const annotations = new Map(Object.entries(metadata.annotations).filter(isActive));
  for (const key of annotations.keys()) {
    if (key === PAUSED || key === PAUSED_REPLICAS) continue;
    notCarried.add(`${key}: use scaling.minReplicas or maxReplicas for the same effect`);
  }
  const pausedReplicas = String(annotations.get(PAUSED_REPLICAS));
  if (/^\d+$/.test(pausedReplicas)) return Number(pausedReplicas);
  if (!annotations.has(PAUSED) && !annotations.has(PAUSED_REPLICAS)) return undefined;
  const outcome =
    replicas === undefined
      ? 'its number of replicas is not known, so the event type is paused'
      : `the resource fixes its replicas at ${replicas}`;
  notCarried.add(`${PAUSED}: KEDA leaves the workload as it is, and ${outcome}; set its bounds to resume scaling`);
  return replicas ?? 0;
}

export interface ScaledWorkloadFacts {
  /**
   * The workload has triggers that are not carried over. It must then not scale to zero, because only records for this
   * consumer group would scale it up again.
   */
  hasOtherTriggers: boolean;
  /** The workload's current number of replicas, if that is known. */
  replicas: number | undefined;
}

export function convertScaling(
  scaledObject: ScaledObject,
  { hasOtherTriggers, replicas }: ScaledWorkloadFacts,
  notes: ImportNotes,
) {
  const { minReplicaCount = 0, maxReplicaCount, triggers } = scaledObject.spec;
  const otherFields = new Map(flatten('', scaledObject.spec).filter(([path]) => !HANDLED_FIELDS.test(path)));
  const windowSeconds = Number(otherFields.get(SCALE_DOWN_WINDOW) ?? 0);
  for (const [field, value] of otherFields) {
    if (field !== SCALE_DOWN_WINDOW) noteDropped(notes, field, value);
  }
  let minReplicas = minReplicaCount;
  if (hasOtherTriggers && minReplicaCount === 0) {
    minReplicas = 1;
    notes.notCarried.add(
      'minReplicaCount 0: one pod is kept, because the other triggers could not scale it up from zero',
    );
  }

  const pausedReplicas = pausedReplicasOf(scaledObject, replicas, notes);
  const scaling: { minReplicas?: number; maxReplicas?: number; scaleDownAfter?: string; schedules?: object[] } = {};
  if (pausedReplicas) {
    notes.notCarried.add(
      `minReplicaCount and maxReplicaCount: the ScaledObject is paused, so both bounds are ${pausedReplicas}`,
    );
    scaling.minReplicas = pausedReplicas;
    scaling.maxReplicas = pausedReplicas;
  } else {
    // The resource's default for minReplicas is 1, so that value is left out.
    if (minReplicas !== 1) scaling.minReplicas = minReplicas;
    if (maxReplicaCount) scaling.maxReplicas = maxReplicaCount;
  }
  if (windowSeconds > 0) scaling.scaleDownAfter = `${windowSeconds}s`;
  const schedules = convertCronTriggers(triggers, notes);
  if (schedules.length > 0) scaling.schedules = schedules;
  return {
    paused: pausedReplicas === 0 || maxReplicaCount === 0 ? true : undefined,
    scaling: Object.keys(scaling).length > 0 ? scaling : undefined,
  };
}

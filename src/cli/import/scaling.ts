/** Turns a ScaledObject's bounds and pauses into `scaling` and `paused`. */
import { z } from 'zod';
import { isNamedWhole, noteDropped } from './dropped.ts';
import type { ScaledObject } from './keda.ts';
import type { Notes } from './notes.ts';
import { schedulesOf } from './schedules.ts';

const ANNOTATION = 'autoscaling.keda.sh/';
const PAUSED = `${ANNOTATION}paused`;
const PAUSED_AT = `${ANNOTATION}paused-replicas`;
const WINDOW = 'advanced.horizontalPodAutoscalerConfig.behavior.scaleDown.stabilizationWindowSeconds';
/** As Go reads a boolean. KEDA takes any other value for true. */
const OFF = /^(0|f|F|false|False|FALSE)$/;

const tree = z.record(z.string(), z.unknown());

function leaves(path: string, value: unknown): [string, unknown][] {
  const { data } = tree.safeParse(value);
  if (!data || (isNamedWhole(path) && Object.keys(data).length > 0)) return [[path, value]];
  return Object.entries(data).flatMap(([key, inner]) => leaves(path ? `${path}.${key}` : key, inner));
}

/** The size at which KEDA holds the workload, if it does. `present` is the workload's size, if that is known. */
function heldSize({ metadata }: ScaledObject, present: number | undefined, { lost }: Notes): number | undefined {
  const isOn = ([key, value]: [string, unknown]) =>
    key.startsWith(ANNOTATION) && (key === PAUSED_AT || !OFF.test(String(value)));
  const switches = new Map(Object.entries(metadata.annotations).filter(isOn));
  for (const key of switches.keys())
    if (key !== PAUSED && key !== PAUSED_AT) lost.add(`${key}: set scaling.minReplicas or maxReplicas to the same end`);
  const given = String(switches.get(PAUSED_AT));
  if (/^\d+$/.test(given)) return Number(given);
  if (!switches.has(PAUSED) && !switches.has(PAUSED_AT)) return undefined;
  const outcome =
    present === undefined
      ? 'its size is not known, so the event type is paused'
      : `the resource keeps its ${present} for good`;
  lost.add(`${PAUSED}: KEDA leaves the workload as it is, and ${outcome}; set its bounds to resume scaling`);
  return present ?? 0;
}

export interface Circumstances {
  /** The workload has triggers that are not carried over. It must not sleep, since only this group's records would wake it. */
  otherWork: boolean;
  present: number | undefined;
}

export function scalingOf(scaled: ScaledObject, { otherWork, present }: Circumstances, notes: Notes) {
  const { minReplicaCount = 0, maxReplicaCount, triggers } = scaled.spec;
  const rest = new Map(
    leaves('', scaled.spec).filter(([path]) => !/^(scaleTargetRef|triggers|m(in|ax)ReplicaCount)/.test(path)),
  );
  const window = Number(rest.get(WINDOW) ?? 0);
  for (const [field, value] of rest) if (field !== WINDOW) noteDropped(notes, field, value);
  if (otherWork && minReplicaCount === 0)
    notes.lost.add('minReplicaCount 0: one pod stays, since the other triggers could not wake it');

  const held = heldSize(scaled, present, notes);
  if (held)
    notes.lost.add(`minReplicaCount and maxReplicaCount: the ScaledObject is paused, so both bounds are ${held}`);
  const schedules = schedulesOf(triggers, notes.lost);
  const minReplicas = Math.max(minReplicaCount, Number(otherWork));
  const bounds = held
    ? { minReplicas: held, maxReplicas: held }
    : { ...(minReplicas !== 1 && { minReplicas }), ...(maxReplicaCount ? { maxReplicas: maxReplicaCount } : {}) };
  const scaling = {
    ...bounds,
    ...(window > 0 && { scaleDownAfter: `${window}s` }),
    ...(schedules.length > 0 && { schedules }),
  };
  return {
    paused: held === 0 || maxReplicaCount === 0 ? true : undefined,
    scaling: Object.keys(scaling).length > 0 ? scaling : undefined,
  };
}

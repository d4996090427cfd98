/** Turns a ScaledObject's bounds into `scaling` and `paused`. */
import { z } from 'zod';
import type { ScaledObject } from './keda.ts';
import { schedulesOf } from './schedules.ts';

const PAUSE = 'autoscaling.keda.sh/paused';
const WINDOW = 'advanced.horizontalPodAutoscalerConfig.behavior.scaleDown.stabilizationWindowSeconds';

const INSTEAD = new Map([
  ['pollingInterval', 'lag is read every second'],
  ['cooldownPeriod', 'see scaling.scaleDownAfter'],
  ['idleReplicaCount', 'set scaling.minReplicas to 0 to sleep while idle'],
  ['fallback', 'while lag is unknown, the size stays'],
  ['lagThreshold', 'the size follows how long records wait: set scaling.targetLag, which is 30s'],
  ['activationLagThreshold', 'any record wakes a sleeping event type'],
  ['allowIdleConsumers', 'there is at most one pod for each partition'],
  ['excludePersistentLag', 'a stuck partition never adds pods'],
  ['unsafeSsl', 'certificates are always checked: set kafka.tls.ca'],
  ['keyPassword', 'store the key without a password'],
]);

export const dropped = (field: string) => `${field}: ${INSTEAD.get(field) ?? 'the resource has no such setting'}`;

const tree = z.record(z.string(), z.unknown());

function leaves(path: string, value: unknown): [string, unknown][] {
  const { data } = tree.safeParse(value);
  if (!data || INSTEAD.has(path)) return [[path, value]];
  return Object.entries(data).flatMap(([key, inner]) => leaves(path ? `${path}.${key}` : key, inner));
}

/** A workload with `otherWork` must not sleep, since only this group's records would wake it. */
export function scalingOf({ metadata, spec }: ScaledObject, otherWork: boolean, notes: Set<string>) {
  const { minReplicaCount = 0, maxReplicaCount } = spec;
  const rest = new Map(
    leaves('', spec).filter(([path]) => !/^(scaleTargetRef|triggers|m(in|ax)ReplicaCount)/.test(path)),
  );
  const window = Number(rest.get(WINDOW) ?? 0);
  for (const field of rest.keys()) if (field !== WINDOW) notes.add(dropped(field));
  if (otherWork && minReplicaCount === 0)
    notes.add('minReplicaCount 0: one pod stays, since the other triggers could not wake it');

  const held = Number(metadata.annotations[`${PAUSE}-replicas`] ?? NaN);
  const pauses = Object.entries(metadata.annotations).filter(
    ([key, value]) => key.startsWith(PAUSE) && String(value) !== 'false',
  );
  if (Number.isNaN(held) && pauses.length > 0)
    notes.add(`${PAUSE}: to keep a size, set minReplicas and maxReplicas to it`);
  const schedules = schedulesOf(spec.triggers, notes);
  const scheduled = schedules.length > 0 && { schedules };
  if (held > 0) return { scaling: { minReplicas: held, maxReplicas: held, ...scheduled } };
  const minReplicas = Math.max(minReplicaCount, Number(otherWork));
  const scaling = {
    ...(minReplicas !== 1 && { minReplicas }),
    ...(maxReplicaCount ? { maxReplicas: maxReplicaCount } : {}),
    ...(window > 0 && { scaleDownAfter: `${window}s` }),
    ...scheduled,
  };
  return {
    paused: held === 0 || maxReplicaCount === 0 ? true : undefined,
    scaling: Object.keys(scaling).length > 0 ? scaling : undefined,
  };
}

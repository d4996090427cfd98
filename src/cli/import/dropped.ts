/** KEDA's settings that the resource has no place for. One that is not known here counts as lost. */
import type { Notes } from './notes.ts';

const NO_EFFECT = 'it has no effect on the consumer';
const BY_LAG = 'the size follows how long records wait: set scaling.targetLag, which is 30s';
const HPA = 'advanced.horizontalPodAutoscalerConfig';

/** These only tune how KEDA estimates the need for pods, which the operator measures. */
const NEEDLESS = new Map([
  ['pollingInterval', 'lag is read every second'],
  ['cooldownPeriod', 'it sleeps after 30 s without records; see scaling.scaleDownAfter'],
  ['initialCooldownPeriod', 'it sleeps after 30 s without records; see scaling.scaleDownAfter'],
  ['lagThreshold', BY_LAG],
  ['metricType', BY_LAG],
  ['activationLagThreshold', 'any record wakes a sleeping event type'],
  ['allowIdleConsumers', 'there is at most one pod for each partition'],
  ['excludePersistentLag', 'a stuck partition never adds pods'],
  ['limitToPartitionsWithLag', 'a pod is added only if it would relieve another'],
  ['ensureEvenDistributionOfPartitions', 'a pod is added only if it would relieve another'],
  ['scaleToZeroOnInvalidOffset', 'the operator sets the first offsets itself'],
  ['version', 'request versions are negotiated'],
  ['fullMetadata', NO_EFFECT],
  ['useCachedMetrics', NO_EFFECT],
  ['advanced.restoreToOriginalReplicaCount', 'a workload that is left at zero gets one pod'],
  [`${HPA}.name`, NO_EFFECT],
  [`${HPA}.behavior.scaleUp.stabilizationWindowSeconds`, BY_LAG],
]);

const INSTEAD = new Map([
  ['idleReplicaCount', 'set scaling.minReplicas to 0 to sleep while idle'],
  ['fallback', 'while lag is unknown, the size stays'],
  ['partitionLimitation', 'the lag of every partition counts'],
  ['advanced.scalingModifiers', 'only lag decides the size; to leave that to KEDA, set scaling.mode to External'],
  [`${HPA}.behavior.scaleUp.policies`, 'a step up is as large as the load needs; limit it with scaling.maxReplicas'],
  [`${HPA}.behavior.scaleDown.policies`, 'a step down is as large as the load allows; see scaling.scaleDownAfter'],
  ['unsafeSsl', 'certificates are always checked: set kafka.tls.ca'],
  ['keyPassword', 'store the key without a password'],
]);

/** A part of a ScaledObject that is named as a whole. */
export const isNamedWhole = (field: string) => INSTEAD.has(field);

/** A switch that is off, and a policy that is the default, ask for nothing. */
const isDefault = (field: string, value: unknown) =>
  (['unsafeSsl', 'kerberosDisableFAST'].includes(field) && String(value).trim() === 'false') ||
  (field.endsWith('.selectPolicy') && value === 'Max');

export function noteDropped({ lost, remarks }: Notes, field: string, value: unknown): void {
  const needless = NEEDLESS.get(field);
  if (needless !== undefined) remarks.add(`${field} is not needed: ${needless}`);
  else if (!isDefault(field, value)) lost.add(`${field}: ${INSTEAD.get(field) ?? 'the resource has no such setting'}`);
}

/**
 * Explains the KEDA settings that have no equivalent in the resource. A setting that is not listed here is reported as
 * not carried over, so a setting from a newer KEDA is never dropped silently.
 */
import type { ImportNotes } from './notes.ts';

const NO_EFFECT = 'it has no effect on the consumer';
const SCALES_BY_WAIT = 'the operator scales by how long records wait: set scaling.targetLag, which is 30s by default';
const SCALES_TO_ZERO = 'the operator scales to zero after 30 s without records; see scaling.scaleDownAfter';
const ADDS_USEFUL_PODS = 'a pod is added only if it would take load from another pod';
const HPA = 'advanced.horizontalPodAutoscalerConfig';

/** These settings only tune KEDA's estimate of how many pods are needed. The operator measures that instead. */
const UNNECESSARY = new Map([
  ['pollingInterval', 'lag is read every second'],
  ['cooldownPeriod', SCALES_TO_ZERO],
  ['initialCooldownPeriod', SCALES_TO_ZERO],
  ['lagThreshold', SCALES_BY_WAIT],
  ['metricType', SCALES_BY_WAIT],
  ['activationLagThreshold', 'any record scales an event type up from zero'],
  ['allowIdleConsumers', 'there is at most one pod for each partition'],
  ['excludePersistentLag', 'a stuck partition never adds pods'],
  ['limitToPartitionsWithLag', ADDS_USEFUL_PODS],
  ['ensureEvenDistributionOfPartitions', ADDS_USEFUL_PODS],
  ['scaleToZeroOnInvalidOffset', 'the operator commits the initial offsets itself'],
  ['version', 'the protocol version is negotiated with the brokers'],
  ['fullMetadata', NO_EFFECT],
  ['useCachedMetrics', NO_EFFECT],
  ['advanced.restoreToOriginalReplicaCount', 'a workload that would be left at zero replicas gets one pod'],
  [`${HPA}.name`, NO_EFFECT],
  [`${HPA}.behavior.scaleUp.stabilizationWindowSeconds`, SCALES_BY_WAIT],
]);

/** Dropping one of these settings changes behaviour. The text says what happens instead, or what the user can do. */
const ALTERNATIVES = new Map([
  ['idleReplicaCount', 'set scaling.minReplicas to 0 to scale to zero while idle'],
  ['fallback', 'while lag is unknown, the number of pods does not change'],
  ['partitionLimitation', 'the lag of every partition counts'],
  ['advanced.scalingModifiers', 'the operator scales by lag only; to keep using KEDA, set scaling.mode to External'],
  [`${HPA}.behavior.scaleUp.policies`, 'a scale-up is as large as the load needs; limit it with scaling.maxReplicas'],
  [`${HPA}.behavior.scaleDown.policies`, 'a scale-down is as large as the load allows; see scaling.scaleDownAfter'],
  ['unsafeSsl', 'certificates are always checked: set kafka.tls.ca'],
  ['keyPassword', 'store the key without a password'],
]);

/** Whether a nested part of a ScaledObject is reported as one setting, and not field by field. */
export const isReportedAsWhole = (field: string) => ALTERNATIVES.has(field);

/** A flag that is off, or a policy with its default value, has no effect, so nothing is lost by dropping it. */
function hasDefaultValue(field: string, value: unknown): boolean {
  if (field === 'unsafeSsl' || field === 'kerberosDisableFAST') return String(value).trim() === 'false';
  return field.endsWith('.selectPolicy') && value === 'Max';
}

export function noteDropped({ notCarried, remarks }: ImportNotes, field: string, value: unknown): void {
  const whyUnnecessary = UNNECESSARY.get(field);
  if (whyUnnecessary !== undefined) {
    remarks.add(`${field} is not needed: ${whyUnnecessary}`);
  } else if (!hasDefaultValue(field, value)) {
    notCarried.add(`${field}: ${ALTERNATIVES.get(field) ?? 'the resource has no such setting'}`);
  }
}

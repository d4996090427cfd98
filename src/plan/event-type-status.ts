import { groupIdOf } from '../api/resource.ts';
import type { EventTypeSpec } from '../api/spec.ts';
import type { EventTypeStatus } from '../api/status.ts';
import type { Finding } from '../model/finding.ts';
import type { Recommendation } from '../model/recommendation.ts';
import { figure } from '../scaling/wording.ts';
import { replicasOf, sizeReasonOf } from './children/workload.ts';
import { partitionCounts, type EventTypeContext } from './event-type-context.ts';
import { isReady } from './pods.ts';

function stateOf({ eventType, advice }: EventTypeContext): Pick<EventTypeStatus, 'reason' | 'message'> {
  if (eventType.paused) return { reason: 'Paused', message: 'paused in the spec; its offsets stay' };
  if (eventType.ordering !== 'Global') {
    return advice?.state ?? { reason: 'LagUnknown', message: 'its lag is not known, so its size stays' };
  }
  if (!advice) return { reason: 'LagUnknown', message: 'its lag is not known, so it may be late' };
  // The scaler's messages speak of adding pods, which is no cure for a Global event type.
  switch (advice.state.reason) {
    case 'KeepingUp':
    case 'Asleep':
      return { reason: 'Active', message: 'one pod reads every record in order' };
    case 'WaitingForPods':
      return {
        reason: 'WaitingForPods',
        message: 'records wait longer than targetLag, and its pod has not joined the group: see the logs of the pod',
      };
    case 'Behind':
    case 'AtMaximum':
    case 'HotPartition':
    case 'SlowDownstream':
      return {
        reason: 'AtMaximum',
        message:
          'records wait longer than targetLag, and Global order allows only one pod: make the consumer faster, or raise scaling.targetLag',
      };
    default:
      return advice.state;
  }
}

function partitionOf({ observed, eventType, source }: EventTypeContext): number | undefined {
  const [count] = source.value ? partitionCounts(source.value) : [];
  if (eventType.ordering !== 'Global' || count === undefined) return undefined;
  if (count === 1) return 0;
  return eventType.key === undefined ? undefined : observed.driver.partitionOf(eventType.key, count);
}

/** The wait of a paused event type's records grows by itself, and storing it would never end. */
export function lagFigures({ paused }: EventTypeSpec, { lag, lagSeconds }: Recommendation) {
  return { lag, lagSeconds: paused || lagSeconds === undefined ? undefined : Math.round(lagSeconds) };
}

export const estimates = ({ capacity, learned }: Recommendation) => ({
  capacity: capacity === undefined ? undefined : figure(capacity),
  learned,
});

export function eventTypeStatus(situation: EventTypeContext, finding: Finding | undefined): EventTypeStatus {
  const { observed, eventType, workload, target, pods, advice } = situation;
  const { kind, name } = eventType.scaleTargetRef ?? { kind: workload?.kind, name: workload?.metadata.name };
  const { reason, message } = finding ?? stateOf(situation);
  return {
    name: eventType.name,
    groupId: groupIdOf(observed.resource, eventType),
    workload: kind && `${kind}/${name ?? ''}`,
    replicas: target?.value?.replicas ?? replicasOf(workload),
    sizeReason: sizeReasonOf(workload),
    readyReplicas: target?.value?.ready ?? pods.filter(isReady).length,
    ...(advice && lagFigures(eventType, advice)),
    ...(advice && estimates(advice)),
    partition: partitionOf(situation),
    reason,
    message,
  };
}

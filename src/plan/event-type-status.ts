/** Builds one event type's entry in `status.eventTypes`: its pods, its lag, and its state in a word and a sentence. */
import { groupIdOf } from '../api/resource.ts';
import type { EventTypeSpec } from '../api/spec.ts';
import type { EventTypeStatus } from '../api/status.ts';
import type { Finding } from '../model/finding.ts';
import type { Recommendation } from '../model/recommendation.ts';
import { roundEstimate } from '../scaling/wording.ts';
import { replicasOf } from './children/workload.ts';
import { partitionCounts, type EventTypeContext } from './event-type-context.ts';
import { isSelfAssigned } from './group/self-assigned.ts';
import { isReady } from './pods.ts';
import { describeSizeCause, storedSizeCause } from './size-cause.ts';

/** A Global pod is said to read only while the broker lists a member of its group. */
function activeMessage(context: EventTypeContext): string {
  const input = context.input.value;
  if (input?.ownership.live.length) return 'one pod reads every record in order';
  if (input && isSelfAssigned(context, input)) return 'its one pod runs, and commits without joining the group';
  return 'its one pod runs, and has not joined the group yet';
}

/** The state of an event type about which the plan has no finding. */
function stateOf(context: EventTypeContext): Pick<EventTypeStatus, 'reason' | 'message'> {
  const { eventType, recommendation } = context;
  if (eventType.paused) return { reason: 'Paused', message: 'paused in the spec; its offsets stay' };
  if (eventType.ordering !== 'Global') {
    return recommendation?.state ?? { reason: 'LagUnknown', message: 'its lag is not known, so its size stays' };
  }
  if (!recommendation) return { reason: 'LagUnknown', message: 'its lag is not known, so it may be late' };
  // The scaler's messages speak of adding pods, which is no cure for a Global event type.
  switch (recommendation.state.reason) {
    case 'KeepingUp':
    case 'Asleep':
      return { reason: 'Active', message: activeMessage(context) };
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
      return recommendation.state;
  }
}

/** The partition that a Global event type's records go to, if that can be told. */
function globalPartitionOf({ observed, eventType, input }: EventTypeContext): number | undefined {
  const [count] = input.value ? partitionCounts(input.value) : [];
  if (eventType.ordering !== 'Global' || count === undefined) return undefined;
  if (count === 1) return 0;
  return eventType.key === undefined ? undefined : observed.driver.partitionOf(eventType.key, count);
}

/**
 * `lagSeconds` is left out while the event type is paused: it then grows by itself, and status would be written without
 * end.
 */
export function lagFigures({ paused }: EventTypeSpec, { lag, lagSeconds }: Recommendation) {
  return { lag, lagSeconds: paused || lagSeconds === undefined ? undefined : Math.round(lagSeconds) };
}

/** What the scaler has measured and learned. Status stores it so that it survives a restart of the operator. */
export const scalerEstimates = ({ capacity, learned }: Recommendation) => ({
  capacity: capacity === undefined ? undefined : roundEstimate(capacity),
  learned,
});

export function eventTypeStatus(context: EventTypeContext, finding: Finding | undefined): EventTypeStatus {
  const { observed, eventType, workload, target, pods, recommendation } = context;
  const { kind, name } = eventType.scaleTargetRef ?? { kind: workload?.kind, name: workload?.metadata.name };
  const { reason, message } = finding ?? stateOf(context);
  const sizeCause = storedSizeCause(workload);
  return {
    name: eventType.name,
    groupId: groupIdOf(observed.resource, eventType),
    workload: kind && `${kind}/${name ?? ''}`,
    replicas: target?.value?.replicas ?? replicasOf(workload),
    sizeReason: sizeCause && describeSizeCause(sizeCause),
    readyReplicas: target?.value?.ready ?? pods.filter(isReady).length,
    ...(recommendation && lagFigures(eventType, recommendation)),
    ...(recommendation && scalerEstimates(recommendation)),
    partition: globalPartitionOf(context),
    reason,
    message,
  };
}

/** The states of an event type in which the operator does not move its group's offsets on request. */
import type { OffsetEffect } from '../../api/offset-request.ts';
import { hasOffsets } from '../../model/broker-model.ts';
import { desiredWorkload } from '../children/workload.ts';
import type { EventTypeContext, ObservedInput } from '../event-type-context.ts';
import { MAX_STORED_PARTITIONS, type PartitionProgress } from '../group/partition-progress.ts';
import { activeGrowth } from '../growth/history.ts';
import { autoscalerConflict } from '../other-autoscaler.ts';
import { offsetFor } from './effect.ts';

/** Says why no request can be carried out now, and what to do about it. */
export function obstacleToMove(context: EventTypeContext, { claim, group, topics }: ObservedInput): string | undefined {
  const { observed, eventType, stored } = context;
  if (!hasOffsets(observed.driver)) {
    return "the operator cannot read a subscription's position, so it could neither count the effect nor undo it: set paused, use the broker's own tool (pulsar-admin topics reset-cursor or skip), and resume";
  }
  if (eventType.next ?? stored?.handOver) return 'a change of what it reads is under way: let that finish, or undo it';
  const growing = claim.topics.find((topic) => activeGrowth(observed, topic));
  if (growing !== undefined) return `topic "${growing}" is growing: let that finish`;
  const partitions = [...topics.values()].reduce((total, it) => total + it.partitions.length, 0);
  if (partitions > MAX_STORED_PARTITIONS) {
    return `it reads more than ${MAX_STORED_PARTITIONS} partitions, whose offsets do not fit in status: set paused, and use kafka-consumer-groups`;
  }
  if (group.members.some((member) => member.topics.some((topic) => !claim.topics.includes(topic)))) {
    return `group "${claim.group}" has members that read other topics, and Kafka moves offsets only for an empty group: stop them first`;
  }
  return autoscalerConflict(context)?.message;
}

/** A Global pod runs on while its template or its client files are at fault, but it does not start. */
export function obstacleToRestart(
  { observed, eventType, workload }: EventTypeContext,
  { claim }: ObservedInput,
): string | undefined {
  if (workload?.kind !== 'StatefulSet' || !workload.spec?.replicas) return undefined;
  const { finding } = desiredWorkload(observed, eventType, claim);
  return finding && `its pod could not be started again: ${finding.message}`;
}

/** Says why the offsets that were previewed are no longer the ones to commit. */
export function changeInLog(partitions: PartitionProgress[], effect: OffsetEffect): string | undefined {
  const isNew = ({ topic, index }: PartitionProgress) =>
    index >= (effect.to.find((it) => it.topic === topic)?.offsets.length ?? 0);
  // Only a move back can cross a growth.
  if (!effect.skips && !effect.isForwardOnly && partitions.some(isNew))
    return 'a topic has grown since the request: ask again';
  const isDeleted = (it: PartitionProgress) => (offsetFor(effect.to, it) ?? Infinity) < it.bounds.start;
  return effect.needsAllRecords && partitions.some(isDeleted)
    ? 'records that it was to read again have been deleted since the request: ask again'
    : undefined;
}

/** Says why a request that was previewed no longer fits the event type. */
export function mismatchOf({ claim, topics }: ObservedInput, effect: OffsetEffect): string | undefined {
  const isSameGroup = claim.cluster === effect.cluster && claim.group === effect.group;
  const hasSameTopics = effect.to.every(({ topic, id }) => topics.get(topic)?.id === id);
  return isSameGroup && hasSameTopics ? undefined : 'what it reads has changed since the request: ask again';
}

/** A move must not hide that someone else has skipped records. It may take the group back to them. */
export function hidesSkippedRecords(
  { stored, eventType, incidents }: EventTypeContext,
  partitions: PartitionProgress[],
  to: OffsetEffect['to'],
): string | undefined {
  // Status does not have `movedBy` yet if this very plan has found the offsets moved.
  const isJustFound =
    incidents.of(eventType.name).some(({ reason }) => reason === 'OffsetsMoved') &&
    partitions.some(({ committed = 0, stoppedAt = Infinity }) => committed > stoppedAt);
  if (stored?.movedBy === undefined && !isJustFound) return undefined;
  const staysPast = (it: PartitionProgress) => (offsetFor(to, it) ?? it.committed ?? 0) > (it.stoppedAt ?? Infinity);
  return partitions.some(staysPast)
    ? 'someone has moved its offsets past unread records: replay from before those, or accept OffsetsMoved first'
    : undefined;
}

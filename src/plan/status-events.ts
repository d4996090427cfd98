/** Decides which Kubernetes events to record when the status of a resource changes. */
import { isUnderWay } from '../api/offset-request.ts';
import type { ConditionReason } from '../api/reasons/index.ts';
import { topicsOf, type Resource } from '../api/resource.ts';
import { storedEventType, type Condition, type Status } from '../api/status.ts';
import { normalEvent, warningEvent, type PlannedEvent } from '../model/action.ts';
import { counted } from '../model/wording.ts';
import { INCURABLE_REASONS } from '../scaling/diagnose.ts';
import { producerEvents } from './producers/report.ts';
import { leftBehindMessage } from './topics/left-behind.ts';
import { isSameCluster, storedTopic } from './topics/topic-context.ts';

/** These reasons are part of any rollout or change, so they cause no warning. */
export const ROUTINE_REASONS = new Set<ConditionReason>([
  'CreatingTopic',
  'Starting',
  'RollingOut',
  'HandingOver',
  'Draining',
  'ChangingTopic',
  'Reassigning',
  'Growing',
  'MovingOffsets',
]);

const conditionIn = (status: Status, type: Condition['type']) => status.conditions?.find((it) => it.type === type);

/**
 * Warns of partitions that someone else has added to a topic that the resource reads in no order. No condition reports
 * those.
 */
function addedPartitionEvents(resource: Resource, after: Status): PlannedEvent[] {
  if (!isSameCluster(resource, after.clusterId)) return [];
  const { topics, eventTypes } = resource.spec;
  return (after.topics ?? []).flatMap(({ name, id, acceptedPartitions: count = 0, history }) => {
    const before = storedTopic(resource, name);
    const hasGrown = before?.id === id && count > (before?.acceptedPartitions ?? count);
    if (!hasGrown || history?.boundary?.ordered) return [];
    const hasDeclaredCount = topics.some((it) => it.name === name && it.partitions !== undefined);
    const isReadInOrder = eventTypes.some((it) => it.ordering !== 'None' && topicsOf(it).includes(name));
    if (hasDeclaredCount || isReadInOrder) return [];
    const message = `Topic "${name}" has grown to ${count} partitions, so the new records of a key may overtake its old ones`;
    return [warningEvent('PartitionsAdded', message)];
  });
}

const leftBehindEvents = (resource: Resource, after: Status) =>
  (after.topics ?? []).flatMap(({ name, leftBehind = [] }) =>
    leftBehind
      .filter((group) => !storedTopic(resource, name)?.leftBehind?.includes(group))
      .map((group) => warningEvent('SubscriptionLeftBehind', leftBehindMessage(name, group))),
  );

/**
 * Warns of lag that more pods cannot cure, unless the Ready condition has the same reason and so gets an event of its
 * own.
 */
function lagEvents(before: Status, after: Status): PlannedEvent[] {
  return (after.eventTypes ?? []).flatMap(({ name, reason, message }) => {
    const isNew = storedEventType(before, name)?.reason !== reason;
    if (!isNew || !INCURABLE_REASONS.has(reason) || conditionIn(after, 'Ready')?.reason === reason) return [];
    return [warningEvent(reason, `event type "${name}": ${message}`)];
  });
}

function offsetMoveEvents(before: Status, after: Status): PlannedEvent[] {
  return (after.eventTypes ?? []).flatMap(({ name, offsetMove: move }) => {
    if (!move || isUnderWay(move) || !isUnderWay(storedEventType(before, name)?.offsetMove)) return [];
    if (move.phase === 'Failed') {
      return [
        warningEvent('OffsetMoveFailed', `Gave up moving the offsets of "${name}", because ${move.failure ?? ''}`),
      ];
    }
    const effect = `up to ${counted(move.repeats, 'record')} will be repeated, and up to ${move.passesOver} passed over`;
    return [normalEvent('OffsetMoveDone', `Moved the offsets of "${name}" as requested: ${effect}`)];
  });
}

/** The new condition of this type, if its status or message has changed. */
function changedCondition(before: Status, after: Status, type: Condition['type']): Condition | undefined {
  const previous = conditionIn(before, type);
  const current = conditionIn(after, type);
  return current?.status === previous?.status && current?.message === previous?.message ? undefined : current;
}

export function eventsForStatusChange(resource: Resource, after: Status): PlannedEvent[] {
  const before = resource.status;
  const events = [
    ...addedPartitionEvents(resource, after),
    ...leftBehindEvents(resource, after),
    ...lagEvents(before, after),
    ...producerEvents(before, after),
    ...offsetMoveEvents(before, after),
  ];
  const ready = changedCondition(before, after, 'Ready');
  if (ready?.status === 'True') events.push(normalEvent(ready.reason, ready.message));
  if (ready?.status === 'False' && !ROUTINE_REASONS.has(ready.reason)) {
    events.push(warningEvent(ready.reason, ready.message));
  }
  const ordered = changedCondition(before, after, 'Ordered');
  if (ordered?.status === 'False') events.push(warningEvent('OrderBroken', ordered.message));
  return events;
}

import type { ConditionReason } from '../api/reasons/index.ts';
import { topicsOf, type Resource } from '../api/resource.ts';
import { storedEventType, type Condition, type Status } from '../api/status.ts';
import { normalEvent, warningEvent, type PlannedEvent } from '../model/action.ts';
import { INCURABLE } from '../scaling/diagnose.ts';
import { leftBehindMessage } from './topics/left-behind.ts';
import { staysOn, storedTopic } from './topics/topic-context.ts';

/** Waits that are part of any rollout, and so no cause for a warning. */
export const ROUTINE = new Set<ConditionReason>([
  'CreatingTopic',
  'Starting',
  'RollingOut',
  'HandingOver',
  'Draining',
  'ChangingTopic',
  'Reassigning',
  'Growing',
]);

const find = (status: Status, type: Condition['type']) => status.conditions?.find((it) => it.type === type);

/** Partitions that others have added where no condition tells of it, since the resource reads the topic in no order. */
function topicNews(resource: Resource, after: Status): PlannedEvent[] {
  if (!staysOn(resource, after.clusterId)) return [];
  const { topics, eventTypes } = resource.spec;
  return (after.topics ?? []).flatMap(({ name, id, acceptedPartitions: count = 0, history }) => {
    const was = storedTopic(resource, name);
    const isSized = topics.some((it) => it.name === name && it.partitions !== undefined);
    const isReadInOrder = eventTypes.some((it) => it.ordering !== 'None' && topicsOf(it).includes(name));
    const grown = was?.id === id && count > (was?.acceptedPartitions ?? count) && !history?.boundary?.ordered;
    const message = `Topic "${name}" has grown to ${count} partitions, so the new records of a key may overtake its old ones`;
    return grown && !isSized && !isReadInOrder ? [warningEvent('PartitionsAdded', message)] : [];
  });
}

const leftBehindNews = (resource: Resource, after: Status) =>
  (after.topics ?? []).flatMap(({ name, leftBehind = [] }) =>
    leftBehind
      .filter((group) => !storedTopic(resource, name)?.leftBehind?.includes(group))
      .map((group) => warningEvent('SubscriptionLeftBehind', leftBehindMessage(name, group))),
  );

/** Lag that pods cannot cure. What `Ready` already tells of is left to it. */
function lagNews(before: Status, after: Status): PlannedEvent[] {
  return (after.eventTypes ?? []).flatMap(({ name, reason, message }) => {
    const isNew = storedEventType(before, name)?.reason !== reason;
    return isNew && INCURABLE.has(reason) && find(after, 'Ready')?.reason !== reason
      ? [warningEvent(reason, `event type "${name}": ${message}`)]
      : [];
  });
}

/** The events for a change of status. */
export function eventsForStatusChange(resource: Resource, after: Status): PlannedEvent[] {
  const before = resource.status;
  const changed = (type: Condition['type']) => {
    const [was, is] = [find(before, type), find(after, type)];
    return is?.status === was?.status && is?.message === was?.message ? undefined : is;
  };
  const [ready, ordered] = [changed('Ready'), changed('Ordered')];
  const notes = [...topicNews(resource, after), ...leftBehindNews(resource, after), ...lagNews(before, after)];
  if (ready?.status === 'True') notes.push(normalEvent(ready.reason, ready.message));
  if (ready?.status === 'False' && !ROUTINE.has(ready.reason)) notes.push(warningEvent(ready.reason, ready.message));
  if (ordered?.status === 'False') notes.push(warningEvent('OrderBroken', ordered.message));
  return notes;
}

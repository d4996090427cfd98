/**
 * Watches the topics and keys that an event type read before a hand-over, which status lists as `retired`. A producer
 * that has not followed the change still writes there, and its records are then read by nobody, or read out of order.
 * Such records are reported as `StrayRecords`.
 */
import type { EventTypeState, RetiredInput } from '../../api/event-type-state.ts';
import { hasOffsets } from '../../model/broker-model.ts';
import type { BrokerView, TopicView } from '../../model/broker-view.ts';
import { counted } from '../../model/wording.ts';
import { isAccepted, occurrenceId } from '../acceptance.ts';
import { timestamp } from '../conditions.ts';
import type { EventTypeContext } from '../event-type-context.ts';
import { readersOf } from '../growth/readers.ts';
import type { HandOverContext } from './context.ts';
import { keyChangesPartition, recordsWithKey } from './key-change.ts';

/** A retired topic is watched for as long as Kafka keeps records by default. */
const WATCH_TOPIC_MS = 7 * 24 * 3600_000;
/** A retired key is watched for a shorter time, because that means reading everything that arrives in its partition. */
const WATCH_KEY_MS = 3600_000;
/**
 * Stray records are counted at most this often, because each new count is a write of status, which triggers the next
 * plan.
 */
const RECOUNT_AFTER_MS = 5000;
/** Status must stay small, so it keeps only the newest entries. */
const MAX_RETIRED = 64;

function viewOf(broker: BrokerView, topic: string): TopicView | undefined {
  const view = broker.topics.get(topic);
  return view?.known ? view.value : undefined;
}

const endOffsetsOf = ({ bounds }: TopicView) => (bounds.known ? bounds.value.map((it) => it?.end ?? 0) : []);

const newestOf = (retired: RetiredInput[]) => (retired.length > 0 ? retired.slice(-MAX_RETIRED) : undefined);

/**
 * What must be watched once this hand-over is complete. An input whose records a person has abandoned is not watched.
 */
export function retiredAfterSwitch(handOver: HandOverContext, abandoned: boolean): RetiredInput[] | undefined {
  const { context, broker, from, to } = handOver;
  if (from.cluster !== to.cluster) return undefined;
  const added = (abandoned ? [] : from.topics).flatMap((topic): RetiredInput[] => {
    const view = viewOf(broker, topic);
    const keepsTopic = to.topics.includes(topic);
    if (!view || (keepsTopic && !keyChangesPartition(handOver, view))) return [];
    const key = keepsTopic ? from.key : undefined;
    const until = timestamp(context.observed.now + (key === undefined ? WATCH_TOPIC_MS : WATCH_KEY_MS));
    // The group's offsets say where its unread records begin. They are copied to status, because they will expire.
    const committed = context.input.value?.group.committed.get(topic);
    const offsets = endOffsetsOf(view).map((end, partition) => Math.min(end, committed?.[partition] ?? end));
    return [{ topic, id: view.id, group: from.group, key, offsets, until }];
  });
  const isReadAgain = ({ topic, key }: RetiredInput) =>
    to.topics.includes(topic) && (key === undefined || key === to.key);
  const kept = (context.stored?.retired ?? []).filter((it) => !isReadAgain(it));
  return newestOf([...kept, ...added]);
}

/**
 * Adds the topics of an edit that was undone, or replaced by another, before its hand-over was complete. Producers may
 * already have moved to those topics.
 */
export function retiredAfterCancelledEdit(
  { observed, stored }: EventTypeContext,
  state: EventTypeState,
): RetiredInput[] | undefined {
  const { reads, handOver, retired = [] } = state;
  if (!stored?.handOver || !reads || stored.handOver.to === handOver?.to) return state.retired;
  const watched = [...(handOver?.marks ?? []), ...retired].map(({ topic }) => topic);
  const dropped = stored.handOver.marks.filter(
    ({ topic }) => !reads.topics.includes(topic) && !watched.includes(topic),
  );
  const until = timestamp(observed.now + WATCH_TOPIC_MS);
  return newestOf([...retired, ...dropped.map((it) => ({ ...it, group: reads.group, until }))]);
}

function countStrayRecords(
  context: EventTypeContext,
  { topic, group, key, offsets }: RetiredInput,
  view: TopicView,
): number {
  const found =
    key === undefined
      ? context.observed.inquiries.ask({ ask: 'Backlog', groupId: group, topic, from: offsets })
      : recordsWithKey(context, topic, view, key, offsets);
  return found.known ? found.value.records : 0;
}

/**
 * Reports stray records on one retired input. Returns the entry as status must store it, or nothing once the watch has
 * ended.
 */
function watch(context: EventTypeContext, broker: BrokerView, retired: RetiredInput): RetiredInput[] {
  const { observed, eventType, incidents, timers } = context;
  const { resource } = observed;
  const { topic, group, key, until } = retired;
  if (broker.topics.get(topic)?.known === false) return [retired];
  const view = viewOf(broker, topic);
  const isSameTopic = view !== undefined && [view.id, ''].includes(retired.id);
  if (!isSameTopic) return [];
  const isReadAgain =
    key === undefined
      ? readersOf(observed, broker.cluster.id, topic).some(({ groupId }) => groupId === group)
      : eventType.key === undefined || eventType.next?.key === key;
  if (isReadAgain || timers.hasReached(Date.parse(until))) return [];

  // Accepting `id` accepts the records so far. Accepting `endWatchId` also accepts all that come later.
  const id = occurrenceId(retired);
  const endWatchId = occurrenceId(topic, group, key, until);
  if (isAccepted(resource, endWatchId)) {
    incidents.withdraw(id);
    return [];
  }
  // Pulsar's positions cannot say where the accepted records end, so there the watch ends in either case.
  if (isAccepted(resource, id)) return hasOffsets(observed.driver) ? [{ ...retired, offsets: endOffsetsOf(view) }] : [];

  const known = incidents.all.find((it) => it.id === id);
  const records = countStrayRecords(context, retired, view);
  if (records <= (known?.records ?? 0)) return [retired];
  if (known && !timers.hasReached(Date.parse(known.time) + RECOUNT_AFTER_MS)) return [retired];
  const what =
    key === undefined
      ? `arrived on topic "${topic}" after the spec had left it, and nobody reads them: send them again to its present topic`
      : `with its old key arrived on topic "${topic}" after the change, and are read in no order with the others: check what was processed`;
  const message = `${counted(records, 'record')} ${what}, and correct their producer. If they are meant for other consumers, accept the id ${endWatchId} instead, which ends the watch. Then run`;
  incidents.raise({ id, reason: 'StrayRecords', eventType: eventType.name, records, message });
  return [retired];
}

/** Checks every retired input of the event type, and returns those that status must keep. */
export function watchRetired(context: EventTypeContext): RetiredInput[] | undefined {
  const { observed, stored } = context;
  const broker = observed.broker.value;
  if (!broker || broker.cluster.id !== stored?.reads?.cluster) return stored?.retired;
  const retired = (stored.retired ?? []).flatMap((it) => watch(context, broker, it));
  return retired.length > 0 ? retired : undefined;
}

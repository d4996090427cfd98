/** After a hand-over, a producer that has not followed writes records that nobody reads, or that are read out of order. */
import type { EventTypeState, Retired } from '../../api/event-type-state.ts';
import { hasOffsets } from '../../model/broker-model.ts';
import type { BrokerView, TopicView } from '../../model/broker-view.ts';
import { counted } from '../../model/wording.ts';
import { isAccepted, occurrenceId } from '../acceptance.ts';
import { timestamp } from '../conditions.ts';
import type { EventTypeContext } from '../event-type-context.ts';
import { readersOf } from '../growth/readers.ts';
import { movesKey, recordsWithKey } from './key-change.ts';
import type { Transfer } from './transfer.ts';

/** As long as Kafka keeps records by default. */
const WATCH_TOPIC_MS = 7 * 24 * 3600_000;
/** Watching for a key means reading all that arrives in its partition. */
const WATCH_KEY_MS = 3600_000;
/** Each new count is a write of status, which brings the next plan. */
const RECOUNT_AFTER_MS = 5000;
const MOST_RETIRED = 64;

function viewOf(broker: BrokerView, topic: string): TopicView | undefined {
  const view = broker.topics.get(topic);
  return view?.known ? view.value : undefined;
}

const endsOf = ({ bounds }: TopicView) => (bounds.known ? bounds.value.map((it) => it?.end ?? 0) : []);

/** What must be watched once this hand-over is complete. What a person has abandoned is not. */
export function retiredBy(transfer: Transfer, abandoned: boolean): Retired[] | undefined {
  const { situation, broker, from, to } = transfer;
  if (from.cluster !== to.cluster) return undefined;
  const left = (abandoned ? [] : from.topics).flatMap((topic): Retired[] => {
    const view = viewOf(broker, topic);
    const key = to.topics.includes(topic) ? from.key : undefined;
    if (!view || (to.topics.includes(topic) && !movesKey(transfer, view))) return [];
    const until = timestamp(situation.observed.now + (key === undefined ? WATCH_TOPIC_MS : WATCH_KEY_MS));
    // The group's own offsets say where its unread records begin, until they expire.
    const committed = situation.source.value?.group.committed.get(topic);
    const offsets = endsOf(view).map((end, partition) => Math.min(end, committed?.[partition] ?? end));
    return [{ topic, id: view.id, group: from.group, key, offsets, until }];
  });
  const isReadAgain = ({ topic, key }: Retired) => to.topics.includes(topic) && (key === undefined || key === to.key);
  const retired = [...(situation.stored?.retired ?? []).filter((it) => !isReadAgain(it)), ...left];
  return retired.length > 0 ? retired.slice(-MOST_RETIRED) : undefined;
}

/** Producers may already have followed an edit that was undone, or replaced by another, before its hand-over was complete. */
export function retiredUnread({ observed, stored }: EventTypeContext, state: EventTypeState): Retired[] | undefined {
  const { reads, handOver, retired = [] } = state;
  if (!stored?.handOver || !reads || stored.handOver.to === handOver?.to) return state.retired;
  const known = [...reads.topics, ...[...(handOver?.marks ?? []), ...retired].map(({ topic }) => topic)];
  const until = timestamp(observed.now + WATCH_TOPIC_MS);
  const dropped = stored.handOver.marks.filter(({ topic }) => !known.includes(topic));
  const all = [...retired, ...dropped.map((it) => ({ ...it, group: reads.group, until }))];
  return all.length > 0 ? all.slice(-MOST_RETIRED) : undefined;
}

function countStrays(situation: EventTypeContext, { topic, group, key, offsets }: Retired, view: TopicView): number {
  const found =
    key === undefined
      ? situation.observed.inquiries.ask({ ask: 'Backlog', groupId: group, topic, from: offsets })
      : recordsWithKey(situation, topic, view, key, offsets);
  return found.known ? found.value.records : 0;
}

/** Gives the entry as status must store it, or nothing once there is no more to watch. */
function watch(situation: EventTypeContext, broker: BrokerView, retired: Retired): Retired[] {
  const { observed, eventType, incidents, timers } = situation;
  const { resource } = observed;
  const { topic, group, key, until } = retired;
  if (broker.topics.get(topic)?.known === false) return [retired];
  const view = viewOf(broker, topic);
  const isReadAgain =
    key === undefined
      ? readersOf(observed, broker.cluster.id, topic).some(({ groupId }) => groupId === group)
      : eventType.key === undefined || eventType.next?.key === key;
  if (!view || ![view.id, ''].includes(retired.id) || isReadAgain || timers.reached(Date.parse(until))) return [];

  const id = occurrenceId(retired);
  const forGood = occurrenceId(topic, group, key, until);
  if (isAccepted(resource, forGood)) {
    incidents.withdraw(id);
    return [];
  }
  // Pulsar's positions cannot say where the accepted records end.
  if (isAccepted(resource, id)) return hasOffsets(observed.driver) ? [{ ...retired, offsets: endsOf(view) }] : [];

  const known = incidents.all.find((it) => it.id === id);
  const records = countStrays(situation, retired, view);
  if (records <= (known?.records ?? 0)) return [retired];
  if (known && !timers.reached(Date.parse(known.time) + RECOUNT_AFTER_MS)) return [retired];
  const what =
    key === undefined
      ? `arrived on topic "${topic}" after the spec had left it, and nobody reads them: send them again to its present topic`
      : `with its old key arrived on topic "${topic}" after the change, and are read in no order with the others: check what was processed`;
  const message = `${counted(records, 'record')} ${what}, and correct their producer. If they are meant for other consumers, accept the id ${forGood} instead, which ends the watch. Then run`;
  incidents.raise({ id, reason: 'StrayRecords', eventType: eventType.name, records, message });
  return [retired];
}

export function watchRetired(situation: EventTypeContext): Retired[] | undefined {
  const { observed, stored } = situation;
  const broker = observed.broker.value;
  if (!broker || broker.cluster.id !== stored?.reads?.cluster) return stored?.retired;
  const retired = (stored.retired ?? []).flatMap((it) => watch(situation, broker, it));
  return retired.length > 0 ? retired : undefined;
}

/** Decides whose producers are checked, which records count for each event type, and when keys may move for good reason. */
import { milliseconds } from '../../api/duration.ts';
import { acceptedBy } from '../../api/event-types-file.ts';
import { topicsOf, type EventType, type Resource } from '../../api/resource.ts';
import { storedEventType } from '../../api/status.ts';
import type { TopicFacts } from '../../model/broker-facts.ts';
import type { Observation } from '../../model/observation.ts';
import { storedTopic } from '../topics/topic-context.ts';

/** The default of `producerRefresh`. A shorter value does not shorten the wait here, since a false alarm costs more. */
export const MIN_SETTLING_MS = 11 * 60_000;

/** An event type that reads a topic in order, with what is needed to tell its records from the others. */
export interface OrderedReader {
  eventType: string;
  topic: string;
  /** The values of the `event-type` header that it handles. */
  accepts: string[];
  /** The key of a Global event type. It is `undefined` for PerKey. */
  globalKey: string | undefined;
  /** The keys that it had before a hand-over. `StrayRecords` reports the records that still use them. */
  formerKeys: string[];
  /** An event type that needs no order reads the topic too, so a record without the header may be meant for that one. */
  sharesWithUnordered: boolean;
}

/** While the key or the ordering changes, producers are expected to differ, and the hand-over has checks of its own. */
const changesKeys = ({ key, ordering, next }: EventType) =>
  next !== undefined && (next.key !== key || next.ordering !== ordering);

function isChecked(eventType: EventType): boolean {
  const { checkProducers, ordering, key } = eventType;
  if (!checkProducers || changesKeys(eventType)) return false;
  // Without a key, a Global event type has a topic of one partition, or else `GlobalNeedsKey` is reported.
  return ordering === 'PerKey' || key !== undefined;
}

export function orderedReadersOf({ spec, status }: Resource): OrderedReader[] {
  const unorderedTopics = spec.eventTypes.filter(({ ordering }) => ordering === 'None').flatMap(topicsOf);
  return spec.eventTypes.filter(isChecked).flatMap((eventType) => {
    const retired = storedEventType(status, eventType.name)?.retired ?? [];
    return topicsOf(eventType).map((topic) => ({
      eventType: eventType.name,
      topic,
      accepts: acceptedBy(eventType),
      globalKey: eventType.key,
      formerKeys: retired.flatMap((it) => (it.topic === topic ? (it.key ?? []) : [])),
      sharesWithUnordered: unorderedTopics.includes(topic),
    }));
  });
}

/**
 * The time until which producers may disagree about the topic's partition count, because it has grown or was created
 * again. Until then, a key in two partitions says nothing about their partitioners.
 */
export function settlesAt(
  { resource, relatedResources, now }: Pick<Observation, 'resource' | 'relatedResources' | 'now'>,
  topic: string,
  actual: TopicFacts,
): number {
  const declared = [resource, ...relatedResources].flatMap(({ spec }) => spec.topics.filter((it) => it.name === topic));
  const settlingMs = Math.max(MIN_SETTLING_MS, ...declared.map((it) => milliseconds(it.producerRefresh)));
  const { id, partitions, growth, history } = storedTopic(resource, topic) ?? {};
  const isRecreated = Boolean(id) && id !== actual.id;
  const hasGrown = partitions !== undefined && partitions !== actual.partitions.length;
  const isGrowing = growth !== undefined && growth.phase !== 'Failed';
  if (isRecreated || hasGrown || isGrowing) return now + settlingMs;
  return history?.boundary ? Date.parse(history.boundary.time) + settlingMs : -Infinity;
}

/** Finds the topic, ordering and key of an event type in the list that the operator mounts into the pod. */
import { acceptedBy, ANY_EVENT_TYPE, type ListedEventType } from '../../api/event-types-file.ts';
import type { RecordRoute } from './route.ts';

const isAddressedBy = (name: string) => (it: ListedEventType) =>
  acceptedBy(it).includes(name) || (it.name === name && acceptedBy(it).includes(ANY_EVENT_TYPE));

/** If several event types accept the name on one topic, the strictest ordering satisfies them all. */
const STRICTEST_FIRST = ['Global', 'PerKey', 'None'];

/**
 * Returns the route for the event type `name`. If `topic` is not given, the route uses the only topic that carries the
 * name, or else `defaultTopic` if that carries it. Otherwise the route has no topic.
 */
export function listedRoute(
  listed: ListedEventType[],
  name: string,
  topic?: string,
  defaultTopic?: string,
): RecordRoute | undefined {
  const readers = listed.filter(isAddressedBy(name));
  if (readers.length === 0) return undefined;
  const topics = [...new Set(readers.flatMap((it) => it.topics))];
  const chosen = topic ?? (topics.length === 1 ? topics[0] : topics.find((it) => it === defaultTopic));
  if (chosen === undefined) return { name };
  const [reader] = readers
    .filter((it) => it.topics.includes(chosen))
    .sort((a, b) => STRICTEST_FIRST.indexOf(a.ordering) - STRICTEST_FIRST.indexOf(b.ordering));
  return reader && { name, topic: chosen, ordering: reader.ordering, key: reader.key };
}

/**
 * Finds the event type that would skip a record with its own name. That happens if the event type has `accepts`, and
 * its own name is not listed there.
 */
export const eventTypeSkippingOwnName = (listed: ListedEventType[], name: string, topic: string) =>
  listed.some(isAddressedBy(name)) ? undefined : listed.find((it) => it.name === name && it.topics.includes(topic));

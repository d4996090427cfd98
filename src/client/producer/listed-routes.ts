/** Where the pod's resource wants the records of an event type. */
import { acceptedBy, ANY_EVENT_TYPE, type ListedEventType } from '../../api/event-types-file.ts';
import type { Route } from './route.ts';

const isAddressedBy = (name: string) => (it: ListedEventType) =>
  acceptedBy(it).includes(name) || (it.name === name && acceptedBy(it).includes(ANY_EVENT_TYPE));

/** Where several event types accept the name on one topic, the strictest ordering serves them all. */
const STRICTEST_FIRST = ['Global', 'PerKey', 'None'];

/** Without `topic`, it is the only one that carries the name, or else `usualTopic` if that does. Otherwise the route has none. */
export function listedRoute(
  listed: ListedEventType[],
  name: string,
  topic?: string,
  usualTopic?: string,
): Route | undefined {
  const readers = listed.filter(isAddressedBy(name));
  if (readers.length === 0) return undefined;
  const topics = [...new Set(readers.flatMap((it) => it.topics))];
  const chosen = topic ?? (topics.length === 1 ? topics[0] : topics.find((it) => it === usualTopic));
  if (chosen === undefined) return { name };
  const [reader] = readers
    .filter((it) => it.topics.includes(chosen))
    .sort((a, b) => STRICTEST_FIRST.indexOf(a.ordering) - STRICTEST_FIRST.indexOf(b.ordering));
  return reader && { name, topic: chosen, ordering: reader.ordering, key: reader.key };
}

/** An event type with `accepts` skips a record that carries its own name, unless that is listed too. */
export const skipperOf = (listed: ListedEventType[], name: string, topic: string) =>
  listed.some(isAddressedBy(name)) ? undefined : listed.find((it) => it.name === name && it.topics.includes(topic));

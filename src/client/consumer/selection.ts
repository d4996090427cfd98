/** Decides by the `event-type` header whether a record is this consumer's. It skips only what someone has given to others. */
import { acceptedBy, ANY_EVENT_TYPE, BARRIER_EVENT_TYPE } from '../../api/event-types-file.ts';
import type { Settings } from './settings.ts';

const MOST_TYPES_LOGGED = 20;

/** `unclaimed` is a type that nobody has been given. Skipping it could lose every record, over one name that differs. */
export type Verdict = 'handle' | 'skip' | 'unclaimed';

export type Selection = (topic: string, eventType: string | undefined) => Verdict;

export const quoted = (eventType: string) => JSON.stringify(eventType.slice(0, 100));

export function selectionOf({ accepts, podEventType, pod, eventTypes, log }: Settings): Selection {
  const own = new Set(accepts ?? [podEventType ?? ANY_EVENT_TYPE]);
  const logged = new Set<string>();

  function isOthers(topic: string, eventType: string): boolean {
    const readers = pod.eventTypes().filter((it) => it.topics.includes(topic) && acceptedBy(it).includes(eventType));
    // The file changes before the pods do. What it now gives to this event type is for this pod's successor.
    const isOwnNow = pod
      .eventTypes()
      .some(
        (it) => it.name === podEventType && acceptedBy(it).some((type) => [eventType, ANY_EVENT_TYPE].includes(type)),
      );
    return !isOwnNow && (readers.length > 0 || eventTypes.some((it) => it.topic === topic && it.name === eventType));
  }

  return (topic, eventType) => {
    if (eventType === BARRIER_EVENT_TYPE) return 'skip';
    if (eventType === undefined || own.has(eventType) || own.has(ANY_EVENT_TYPE)) return 'handle';
    if (accepts === undefined && !isOthers(topic, eventType)) return 'unclaimed';
    if (logged.size < MOST_TYPES_LOGGED && !logged.has(eventType)) {
      logged.add(eventType);
      log.info(
        `skipping the records of event type ${quoted(eventType)}, since this consumer handles ${[...own].join(', ')}`,
      );
    }
    return 'skip';
  };
}

/**
 * Decides from the `event-type` header whether this consumer handles a record. It skips a record only if the spec or
 * the options say that the record is not for this consumer.
 */
import { acceptedBy, ANY_EVENT_TYPE, BARRIER_EVENT_TYPE } from '../../api/event-types-file.ts';
import type { ConsumerSettings } from './settings.ts';

/** Producers can send any number of event types, so only this many are logged and remembered. */
const MAX_TYPES_LOGGED = 20;

/**
 * `unclaimed` means that no consumer has been given the event type. Skipping such records could lose all of them
 * because of one misspelt name.
 */
export type SelectionVerdict = 'handle' | 'skip' | 'unclaimed';

export type RecordSelector = (topic: string, eventType: string | undefined) => SelectionVerdict;

/** A header can be of any length, so messages quote only its start. */
const MAX_QUOTED_CHARACTERS = 100;

export const quoted = (eventType: string) => JSON.stringify(eventType.slice(0, MAX_QUOTED_CHARACTERS));

export function createSelector({ accepts, podEventType, pod, eventTypes, log }: ConsumerSettings): RecordSelector {
  const ownTypes = new Set(accepts ?? [podEventType ?? ANY_EVENT_TYPE]);
  const logged = new Set<string>();

  function belongsToOthers(topic: string, eventType: string): boolean {
    const readers = pod.eventTypes().filter((it) => it.topics.includes(topic) && acceptedBy(it).includes(eventType));
    // The file changes before the pods are replaced. A type that the file has newly given to this pod's event type must
    // not be skipped, because this pod's replacement will handle it.
    const isOwnNow = pod
      .eventTypes()
      .some(
        (it) => it.name === podEventType && acceptedBy(it).some((type) => [eventType, ANY_EVENT_TYPE].includes(type)),
      );
    return !isOwnNow && (readers.length > 0 || eventTypes.some((it) => it.topic === topic && it.name === eventType));
  }

  return (topic, eventType) => {
    if (eventType === BARRIER_EVENT_TYPE) return 'skip';
    if (eventType === undefined || ownTypes.has(eventType) || ownTypes.has(ANY_EVENT_TYPE)) return 'handle';
    if (accepts === undefined && !belongsToOthers(topic, eventType)) return 'unclaimed';
    if (logged.size < MAX_TYPES_LOGGED && !logged.has(eventType)) {
      logged.add(eventType);
      log.info(
        `skipping the records of event type ${quoted(eventType)}, since this consumer handles ${[...ownTypes].join(', ')}`,
      );
    }
    return 'skip';
  };
}

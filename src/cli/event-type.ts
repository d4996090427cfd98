/** Finds the one event type that a command is about, and tells which records are meant for it. */
import { acceptedBy, ANY_EVENT_TYPE, BARRIER_EVENT_TYPE } from '../api/event-types-file.ts';
import { topicsOf, type EventType, type Resource } from '../api/resource.ts';
import { usageError } from './exit.ts';
import type { Kubectl } from './kubectl.ts';

/** The name argument and the flag `--event-type`. */
export interface EventTypeChoice {
  name: string;
  eventType: string;
}

export interface ChosenEventType {
  resource: Resource;
  eventType: EventType;
}

/** Returns the event type as it runs. While it is being renamed, both of its names are accepted. */
export async function findEventType(kubectl: Kubectl, choice: EventTypeChoice): Promise<ChosenEventType> {
  const [resource] = choice.name === '' ? [] : await kubectl.findResources({ name: choice.name });
  if (!resource) throw usageError('the name is empty: name an OrderedConsumerGroup');
  const { eventTypes } = resource.spec;
  const eventType =
    eventTypes.find(({ name }) => name === choice.eventType) ??
    eventTypes.find(({ next }) => next?.name === choice.eventType);
  if (eventType) return { resource, eventType };
  const cure = eventTypes.length > 0 ? `use one of ${eventTypes.map(({ name }) => name).join(', ')}` : 'it has none';
  throw usageError(`"${resource.metadata.name}" has no event type "${choice.eventType}": ${cure}`);
}

/**
 * Whether the Node library skips a record with this `event-type` header. Without `accepts`, it does not skip a type
 * that no event type claims, but stops at it.
 */
export function isSkipped({ resource, eventType }: ChosenEventType, topic: string, header: string | undefined) {
  if (header === undefined) return false;
  if (header === BARRIER_EVENT_TYPE) return true;
  if (acceptedBy(eventType).some((it) => it === header || it === ANY_EVENT_TYPE)) return false;
  if (eventType.accepts) return true;
  return resource.spec.eventTypes.some((it) => topicsOf(it).includes(topic) && acceptedBy(it).includes(header));
}

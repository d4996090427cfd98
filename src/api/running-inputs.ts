/**
 * Works out what each event type is really reading.
 *
 * An edit of an event type's topics, group, key or ordering does not take effect at once, because the old pods must
 * first finish their records. This is called a hand-over. Until it is complete, the operator uses the input that status
 * records, and keeps the edit in `next`. Scaling, growth and the checks for conflicts therefore all see what really
 * runs.
 */
import { isDeepStrictEqual } from 'node:util';
import type { EventTypeInput } from './event-type-state.ts';
import { groupIdOf, topicsOf, type EventType, type Resource } from './resource.ts';
import type { EventTypeSpec } from './spec.ts';
import { storedEventType, type EventTypeStatus } from './status.ts';

/** Describes what an event type reads, in the form that status stores. */
export function inputOf(resource: Resource, eventType: EventTypeSpec, cluster: string): EventTypeInput {
  const { ordering, key, accepts } = eventType;
  const topics = topicsOf(eventType).toSorted();
  const group = groupIdOf(resource, eventType);
  return {
    cluster,
    group,
    topics,
    ordering,
    ...(key !== undefined && { key }),
    ...(accepts && { accepts: accepts.toSorted() }),
  };
}

function commonPrefixLength(one: string, other: string): number {
  const length = Array.from(one).findIndex((character, index) => character !== other[index]);
  return length < 0 ? one.length : length;
}

/**
 * Finds the status entry of each declared event type, even after a rename. Entries are matched by name, then by
 * consumer group, and then by a shared topic. Any new event types that remain are paired with the remaining entries by
 * the longest common prefix of their names, so that an edit that might be a rename never drops a backlog.
 */
function matchStatusEntries(resource: Resource, declared: EventTypeSpec[]): Map<EventTypeSpec, EventTypeStatus> {
  const unmatched = new Set(resource.status.eventTypes?.filter(({ reads }) => reads));
  const matches = new Map<EventTypeSpec, EventTypeStatus>();
  const isNew = (it: EventTypeSpec) => !matches.has(it) && !storedEventType(resource.status, it.name);
  const matchers: ((it: EventTypeSpec, entry: EventTypeStatus) => boolean)[] = [
    (it, { name }) => it.name === name,
    (it, { reads }) => groupIdOf(resource, it) === reads?.group,
    (it, { reads }) => topicsOf(it).some((topic) => reads?.topics.includes(topic)),
  ];
  for (const matcher of matchers) {
    for (const eventType of declared.filter((it) => !matches.has(it))) {
      const entry = [...unmatched].find((it) => matcher(eventType, it));
      if (!entry) continue;
      matches.set(eventType, entry);
      unmatched.delete(entry);
    }
  }
  const pairs = declared.filter(isNew).flatMap((eventType) =>
    Array.from(unmatched, (entry) => ({
      eventType,
      entry,
      sharedPrefix: commonPrefixLength(eventType.name, entry.name),
    })),
  );
  for (const { eventType, entry } of pairs.sort((a, b) => b.sharedPrefix - a.sharedPrefix)) {
    if (!matches.has(eventType) && unmatched.delete(entry)) matches.set(eventType, entry);
  }
  return matches;
}

function withRecordedInput(resource: Resource, declared: EventTypeSpec, { name, reads }: EventTypeStatus): EventType {
  if (!reads) return declared;
  if (name === declared.name && isDeepStrictEqual(reads, inputOf(resource, declared, reads.cluster))) return declared;
  const { group: groupId, topics, ordering, key, accepts } = reads;
  return { ...declared, name, groupId, topic: undefined, topics, ordering, key, accepts, next: declared };
}

/**
 * Returns the resource with each event type as it runs. It is safe to call this on its own result, for example after
 * status has changed, because it always starts from the spec as the user wrote it.
 */
export function withRunningInputs(resource: Resource): Resource {
  const declared = resource.spec.eventTypes.map((it) => it.next ?? it);
  const entries = matchStatusEntries(resource, declared);
  const eventTypes = declared.map((eventType) => {
    const entry = entries.get(eventType);
    return entry ? withRecordedInput(resource, eventType, entry) : eventType;
  });
  return { ...resource, spec: { ...resource.spec, eventTypes } };
}

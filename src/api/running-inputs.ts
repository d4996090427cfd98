/**
 * An edit of what an event type reads does not take effect at once. Until the hand-over is complete, the operator goes by
 * what status says that the pods read, and the edit waits in `next`. So scaling, growth and conflicts all see what really runs.
 */
import { isDeepStrictEqual } from 'node:util';
import type { Input } from './event-type-state.ts';
import { groupIdOf, topicsOf, type EventType, type Resource } from './resource.ts';
import type { EventTypeSpec } from './spec.ts';
import { storedEventType, type EventTypeStatus } from './status.ts';

export function inputOf(resource: Resource, eventType: EventTypeSpec, cluster: string): Input {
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

function commonPrefix(one: string, other: string): number {
  const length = Array.from(one).findIndex((character, index) => character !== other[index]);
  return length < 0 ? one.length : length;
}

/**
 * An event type that appears while another disappears is taken for that one if they share their group or a topic. Those
 * that are left are paired too, by their names, so that no backlog is dropped in an edit that might be a rename.
 */
function formerEntries(resource: Resource, declared: EventTypeSpec[]): Map<EventTypeSpec, EventTypeStatus> {
  const unmatched = new Set(resource.status.eventTypes?.filter(({ reads }) => reads));
  const matches = new Map<EventTypeSpec, EventTypeStatus>();
  const isNew = (it: EventTypeSpec) => !matches.has(it) && !storedEventType(resource.status, it.name);
  const likenesses: ((it: EventTypeSpec, entry: EventTypeStatus) => boolean)[] = [
    (it, { name }) => it.name === name,
    (it, { reads }) => groupIdOf(resource, it) === reads?.group,
    (it, { reads }) => topicsOf(it).some((topic) => reads?.topics.includes(topic)),
  ];
  for (const isAlike of likenesses) {
    for (const eventType of declared.filter((it) => !matches.has(it))) {
      const entry = [...unmatched].find((it) => isAlike(eventType, it));
      if (!entry) continue;
      matches.set(eventType, entry);
      unmatched.delete(entry);
    }
  }
  const pairs = declared
    .filter(isNew)
    .flatMap((eventType) =>
      Array.from(unmatched, (entry) => ({ eventType, entry, likeness: commonPrefix(eventType.name, entry.name) })),
    );
  for (const { eventType, entry } of pairs.sort((a, b) => b.likeness - a.likeness)) {
    if (!matches.has(eventType) && unmatched.delete(entry)) matches.set(eventType, entry);
  }
  return matches;
}

function asItRuns(resource: Resource, declared: EventTypeSpec, { name, reads }: EventTypeStatus): EventType {
  if (!reads) return declared;
  if (name === declared.name && isDeepStrictEqual(reads, inputOf(resource, declared, reads.cluster))) return declared;
  const { group: groupId, topics, ordering, key, accepts } = reads;
  return { ...declared, name, groupId, topic: undefined, topics, ordering, key, accepts, next: declared };
}

/** Calling it again, as after status has changed, starts from the spec as it was written. */
export function withRunningInputs(resource: Resource): Resource {
  const declared = resource.spec.eventTypes.map((it) => it.next ?? it);
  const former = formerEntries(resource, declared);
  const eventTypes = declared.map((it) => {
    const entry = former.get(it);
    return entry ? asItRuns(resource, it, entry) : it;
  });
  return { ...resource, spec: { ...resource.spec, eventTypes } };
}

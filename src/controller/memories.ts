import QuickLRU from 'quick-lru';
import { groupIdOf, topicsOf } from '../api/resource.ts';
import type { Sightings } from '../plan/group/census.ts';
import { SELF_ASSIGNED } from '../plan/group/self-assigned.ts';
import type { Applied, Memory, Observation } from '../plan/observation.ts';
import type { Plan } from '../plan/plan.ts';

export interface Writable extends Memory {
  applied: Map<string, Applied>;
  kept: Map<string, { mark: string; renewAt: number }>;
  configured: Map<string, { count: number; at: number }>;
}

/** A plan that cannot see a group drops its timers. That its consumer is self-assigned outlasts this, since an idle one cannot show it again. */
function timersAfter({ resource, broker, memory }: Observation, { since }: Plan): Memory['since'] {
  const timers = new Map(since);
  for (const eventType of resource.spec.eventTypes) {
    if (broker.value?.groups.get(groupIdOf(resource, eventType))?.known) continue;
    const lasting = [...(memory.since.get(eventType.name) ?? [])].filter(([state]) => state.startsWith(SELF_ASSIGNED));
    timers.set(eventType.name, new Map([...(since.get(eventType.name) ?? []), ...lasting]));
  }
  return timers;
}

/** The groups whose last renewal still holds. A consumer may change the kind of its group, and so how offsets expire. */
function idleGroups({ resource, broker }: Observation): string[] {
  return resource.spec.eventTypes.flatMap((eventType) => {
    const groupId = groupIdOf(resource, eventType);
    const group = broker.value?.groups.get(groupId);
    const read = group?.known ? group.value.members.flatMap(({ topics }) => topics) : [];
    return topicsOf(eventType).some((topic) => read.includes(topic)) ? [] : groupId;
  });
}

/** What this process has learned of each resource. */
export class Memories {
  readonly #byResource = new Map<string, Writable>();
  /** They outlive their resource, so that one which replaces it knows the member that it left behind. */
  readonly #sightings = new QuickLRU<string, Sightings>({ maxSize: 10_000 });

  of(key: string): Writable {
    const memory = this.#byResource.get(key) ?? {
      applied: new Map(),
      since: new Map(),
      kept: new Map(),
      configured: new Map(),
      sightings: this.#sightings,
    };
    this.#byResource.set(key, memory);
    return memory;
  }

  learn(key: string, observed: Observation, planned: Plan): void {
    const memory = Object.assign(this.of(key), { since: timersAfter(observed, planned) });
    for (const [claim, seen] of planned.sightings) {
      if (seen.size > 0) this.#sightings.set(claim, seen);
      else this.#sightings.delete(claim);
    }
    const idle = idleGroups(observed);
    for (const groupId of memory.kept.keys()) {
      if (!idle.includes(groupId)) memory.kept.delete(groupId);
    }
  }

  forget(key: string): void {
    this.#byResource.delete(key);
  }
}

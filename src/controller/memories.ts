import QuickLRU from 'quick-lru';
import { isWorkload } from '../api/kubernetes.ts';
import { groupIdOf, topicsOf } from '../api/resource.ts';
import type { Sightings } from '../plan/group/census.ts';
import { grantOf } from '../plan/group/claimants.ts';
import { SELF_ASSIGNED } from '../plan/group/self-assigned.ts';
import type { Applied, Memory, Observation } from '../plan/observation.ts';
import type { Plan } from '../plan/plan.ts';

export interface Writable extends Memory {
  applied: Map<string, Applied>;
  created: Map<string, string>;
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
  readonly #grants = new QuickLRU<string, true>({ maxSize: 100_000 });

  of(key: string): Writable {
    const memory = this.#byResource.get(key) ?? {
      applied: new Map(),
      since: new Map(),
      kept: new Map(),
      configured: new Map(),
      created: new Map(),
      grants: this.#grants,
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
    for (const action of planned.tasks.flatMap(({ actions }) => actions)) {
      const isWrite = action.do === 'Create' || action.do === 'Update';
      if (isWrite && isWorkload(action.child)) this.#grants.set(grantOf(action.child), true);
    }
    for (const { name, createdId } of observed.resource.status.topics ?? []) {
      const topic = observed.broker.value?.topics.get(name);
      if (topic?.known && topic.value && topic.value.id === createdId) memory.created.delete(name);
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

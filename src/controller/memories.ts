import QuickLRU from 'quick-lru';
import type { Sightings } from '../plan/group/census.ts';
import type { Applied, Memory, Observation } from '../plan/observation.ts';
import type { Plan } from '../plan/plan.ts';

export interface Writable extends Memory {
  applied: Map<string, Applied>;
  kept: Map<string, { mark: string; renewAt: number }>;
  configured: Map<string, { count: number; at: number }>;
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

  learn(key: string, { broker }: Observation, { since, sightings }: Plan): void {
    const memory = Object.assign(this.of(key), { since });
    for (const [claim, seen] of sightings) {
      if (seen.size > 0) this.#sightings.set(claim, seen);
      else this.#sightings.delete(claim);
    }
    for (const groupId of memory.kept.keys()) {
      const group = broker.value?.groups.get(groupId);
      if (!group?.known || group.value.members.length > 0) memory.kept.delete(groupId);
    }
  }

  forget(key: string): void {
    this.#byResource.delete(key);
  }
}

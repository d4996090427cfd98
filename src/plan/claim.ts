/** Workloads and pods state what they read, so that two never share a group where one of them must be alone. */
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { KubeObject } from '../api/kubernetes.ts';
import { CLAIM_ANNOTATION } from '../api/names.ts';
import { groupIdOf, topicsOf, type Resource } from '../api/resource.ts';
import type { EventTypeSpec } from '../api/spec.ts';

const claimSchema = z.object({
  cluster: z.string(),
  group: z.string(),
  topics: z.array(z.string()),
  alone: z.boolean(),
});

export type Claim = z.output<typeof claimSchema>;

export function claimFor(resource: Resource, eventType: EventTypeSpec, cluster: string): Claim {
  const topics = topicsOf(eventType).toSorted();
  return { cluster, group: groupIdOf(resource, eventType), topics, alone: eventType.ordering === 'Global' };
}

/** Anyone can write an annotation, so one that is not ours counts as none. */
export function claimOf({ metadata }: KubeObject): Claim | undefined {
  try {
    return claimSchema.parse(JSON.parse(metadata.annotations?.[CLAIM_ANNOTATION] ?? ''));
  } catch {
    return undefined;
  }
}

const withSortedTopics = (claim: Claim) => ({ ...claim, topics: claim.topics.toSorted() });

/** Compares by value, so that the way in which another release wrote the annotation does not matter. */
export function hasClaim(object: KubeObject, claim: Claim): boolean {
  const stated = claimOf(object);
  return stated !== undefined && isDeepStrictEqual(withSortedTopics(stated), withSortedTopics(claim));
}

/** The pods' revision is a digest of this. Any change to it would replace every pod. */
export const storedClaim = ({ cluster, group, topics, alone }: Claim) => ({ cluster, group, topics, alone });

export function overlaps(one: Claim, other: Claim): boolean {
  const shared = one.topics.some((topic) => other.topics.includes(topic));
  return one.cluster === other.cluster && one.group === other.group && shared;
}

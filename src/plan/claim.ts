/**
 * A claim is an annotation on a workload and its pods that says which cluster, consumer group and topics they read, and
 * whether they must be the only consumer there (`alone`, for Global ordering). The operator compares claims so that it
 * never starts a second consumer beside one that must be alone.
 */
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

/** Anyone can write an annotation, so one that is not a valid claim is ignored. */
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

/**
 * The pods' revision includes a digest of this object, so any change to its keys or their order would replace every
 * pod.
 */
export const storedClaim = ({ cluster, group, topics, alone }: Claim) => ({ cluster, group, topics, alone });

/** Whether two claims are for the same group on the same cluster, and have a topic in common. */
export function overlaps(one: Claim, other: Claim): boolean {
  const shareTopic = one.topics.some((topic) => other.topics.includes(topic));
  return one.cluster === other.cluster && one.group === other.group && shareTopic;
}

/**
 * Decides which changes to an OrderedConsumerGroup need a reconcile, of the resource itself or of its neighbours. Those
 * are the resources that may conflict with it over a topic, a consumer group or a scale target.
 */
import { isDeepStrictEqual } from 'node:util';
import type { Resource } from '../api/resource.ts';
import { durablePart } from '../plan/checkpoint.ts';

/** The parts of a resource that the plans of other resources read, as a text that can be compared. */
function partSeenByNeighbours(resource: Resource | undefined): string {
  const { metadata, status } = resource ?? {};
  return [
    metadata?.uid,
    metadata?.generation,
    metadata?.deletionTimestamp,
    status?.clusterId,
    status?.firstSeenTime,
    JSON.stringify(status?.topics?.flatMap(({ history, growth }) => history?.serial ?? growth ?? [])),
    JSON.stringify(status?.eventTypes?.map(({ reads }) => reads)),
  ].join();
}

/** Whether the change matters to the resources that `neighboursOf` finds for this one. */
export function affectsNeighbours(before: Resource | undefined, after: Resource | undefined): boolean {
  return partSeenByNeighbours(before) !== partSeenByNeighbours(after);
}

/** Whether the change only stores new lag figures. Most writes of status do, and no plan depends on the stored figures. */
export function isLagUpdate(before: Resource, after: Resource): boolean {
  const withoutLag = (resource: Resource) => [
    partSeenByNeighbours(resource),
    resource.metadata.annotations,
    resource.status.conditions,
    resource.status.topics,
    resource.status.pods,
    durablePart(resource.status),
  ];
  if (before.status.lagUpdateTime === after.status.lagUpdateTime) return false;
  return isDeepStrictEqual(withoutLag(before), withoutLag(after));
}

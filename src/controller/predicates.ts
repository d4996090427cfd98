/** Decides which changes to an OrderedConsumerGroup need a reconcile, of the resource itself or of its neighbours. */
import { isDeepStrictEqual } from 'node:util';
import type { Resource } from '../api/resource.ts';
import { durablePart } from '../plan/checkpoint.ts';

/** The parts of a resource that the plans of other resources read. */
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

export function affectsNeighbours(before: Resource | undefined, after: Resource | undefined): boolean {
  return partSeenByNeighbours(before) !== partSeenByNeighbours(after);
}

/** Most status writes only store new lag figures, and no plan depends on those. */
export function isLagUpdate(before: Resource, after: Resource): boolean {
  const withoutLag = (it: Resource) => [
    partSeenByNeighbours(it),
    it.metadata.annotations,
    it.status.conditions,
    it.status.topics,
    it.status.pods,
    durablePart(it.status),
  ];
  return (
    before.status.lagUpdateTime !== after.status.lagUpdateTime &&
    isDeepStrictEqual(withoutLag(before), withoutLag(after))
  );
}

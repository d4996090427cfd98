/** Finds the event types that read a topic, in this resource and in the other resources on the same cluster. */
import { allVersions, groupIdOf, topicsOf, type Resource } from '../../api/resource.ts';
import type { EventTypeSpec } from '../../api/spec.ts';
import type { Observation } from '../../model/observation.ts';

export type ResourceWithNeighbours = Pick<Observation, 'resource' | 'relatedResources'>;

export interface TopicReader {
  resource: Resource;
  eventType: EventTypeSpec;
  groupId: string;
}

export const resourcesOnCluster = (
  { resource, relatedResources }: ResourceWithNeighbours,
  clusterId: string | undefined,
) => [resource, ...relatedResources.filter(({ status }) => status.clusterId === clusterId)];

export function readersOf(resources: ResourceWithNeighbours, clusterId: string, topic: string): TopicReader[] {
  return resourcesOnCluster(resources, clusterId).flatMap((resource) =>
    resource.spec.eventTypes
      .filter((eventType) => topicsOf(eventType).includes(topic))
      .map((eventType) => ({ resource, eventType, groupId: groupIdOf(resource, eventType) })),
  );
}

/**
 * Whether the order of the topic's records matters. A topic that this resource does not read is an output with unknown
 * readers, and is assumed to need order. Another resource can add a need for order, but never remove one.
 */
export function needsOrder(resources: ResourceWithNeighbours, clusterId: string, topic: string): boolean {
  const readersIn = ({ spec }: Resource) => allVersions(spec).filter((it) => topicsOf(it).includes(topic));
  const isOutput = readersIn(resources.resource).length === 0;
  if (isOutput) return true;
  const readers = resourcesOnCluster(resources, clusterId).flatMap(readersIn);
  return readers.some(({ ordering }) => ordering !== 'None');
}

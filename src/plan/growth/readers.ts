/** The event types that read a topic. */
import { allVersions, groupIdOf, topicsOf, type Resource } from '../../api/resource.ts';
import type { EventTypeSpec } from '../../api/spec.ts';
import type { Observation } from '../../model/observation.ts';

export type Neighbourhood = Pick<Observation, 'resource' | 'neighbours'>;

export interface TopicReader {
  resource: Resource;
  eventType: EventTypeSpec;
  groupId: string;
}

export const onCluster = ({ resource, neighbours }: Neighbourhood, clusterId: string | undefined) => [
  resource,
  ...neighbours.filter(({ status }) => status.clusterId === clusterId),
];

/** In any resource on this cluster. */
export function readersOf(around: Neighbourhood, clusterId: string, topic: string): TopicReader[] {
  return onCluster(around, clusterId).flatMap((resource) =>
    resource.spec.eventTypes
      .filter((eventType) => topicsOf(eventType).includes(topic))
      .map((eventType) => ({ resource, eventType, groupId: groupIdOf(resource, eventType) })),
  );
}

/** Nobody knows what reads an output topic, so that is taken to need order. Another resource can only add to the need. */
export function needsOrder(around: Neighbourhood, clusterId: string, topic: string): boolean {
  const readersIn = ({ spec }: Resource) => allVersions(spec).filter((it) => topicsOf(it).includes(topic));
  const isOutput = readersIn(around.resource).length === 0;
  return (
    isOutput ||
    onCluster(around, clusterId)
      .flatMap(readersIn)
      .some(({ ordering }) => ordering !== 'None')
  );
}

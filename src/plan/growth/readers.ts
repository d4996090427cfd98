/** The event types that read a topic, and when its growth stops them. */
import { groupIdOf, topicsOf, type Resource } from '../../api/resource.ts';
import type { EventTypeSpec } from '../../api/spec.ts';
import type { GrowthStatus } from '../../api/status.ts';
import { waiting, type Finding } from '../finding.ts';
import type { Observation } from '../observation.ts';
import type { Timers } from '../timers.ts';

export type Neighbourhood = Pick<Observation, 'resource' | 'neighbours'>;

export interface Reader {
  resource: Resource;
  eventType: EventTypeSpec;
  groupId: string;
}

const onCluster = ({ resource, neighbours }: Neighbourhood, clusterId: string | undefined) => [
  resource,
  ...neighbours.filter(({ status }) => status.clusterId === clusterId),
];

/** In any resource on this cluster. */
export function readersOf(around: Neighbourhood, clusterId: string, topic: string): Reader[] {
  return onCluster(around, clusterId).flatMap((resource) =>
    resource.spec.eventTypes
      .filter((eventType) => topicsOf(eventType).includes(topic))
      .map((eventType) => ({ resource, eventType, groupId: groupIdOf(resource, eventType) })),
  );
}

/** It goes by the clock too, so that the readers stop before the hold runs out even while the broker cannot be asked. */
function stopsReaders({ phase, parked, renewTime = '' }: GrowthStatus, holdable: boolean, timers: Timers): boolean {
  switch (phase) {
    case 'Pausing':
      return true;
    case 'Refreshing':
    case 'Draining':
      return !holdable || timers.reached(Date.parse(renewTime));
    case 'Releasing':
      return parked === true;
    case 'Failed':
      return false;
  }
}

/** Why the event type must have no pods now, if so. It follows what status has recorded, whichever resource's. */
export function stopFor(observed: Observation, eventType: EventTypeSpec, timers: Timers): Finding | undefined {
  const { resource } = observed;
  const holdable = eventType.readCommitted && observed.platform.readsCommitted(resource.spec);
  const topic = onCluster(observed, resource.status.clusterId)
    .flatMap(({ status }) => status.topics ?? [])
    .find(
      ({ name, growth }) =>
        topicsOf(eventType).includes(name) &&
        growth?.groups.includes(groupIdOf(resource, eventType)) &&
        stopsReaders(growth, holdable, timers),
    );
  return (
    topic &&
    waiting(
      'Growing',
      `stopped ${holdable ? 'for a moment' : 'until it reads with read_committed again'}, while topic "${topic.name}" grows in order`,
    )
  );
}

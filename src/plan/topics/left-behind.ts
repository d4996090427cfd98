/**
 * Tracks the Pulsar subscriptions that an event type once used and that nothing reads any more, which status lists as
 * `leftBehind`. Pulsar keeps records for every subscription, so such a subscription fills the disk.
 */
import { allVersions, groupIdOf, topicsOf } from '../../api/resource.ts';
import type { TopicStatus } from '../../api/status.ts';
import type { BrokerView, TopicView } from '../../model/broker-view.ts';
import type { Observation } from '../../model/observation.ts';
import { readersOf } from '../growth/readers.ts';
import { storedTopic } from './topic-context.ts';

export function subscriptionStatusOf(
  observed: Observation,
  broker: BrokerView,
  name: string,
  actual: TopicView | undefined,
): Pick<TopicStatus, 'groups' | 'leftBehind'> {
  const { resource } = observed;
  const own = allVersions(resource.spec)
    .filter((it) => topicsOf(it).includes(name))
    .map((it) => groupIdOf(resource, it));
  const inUse = readersOf(observed, broker.cluster.id, name).map(({ groupId }) => groupId);
  const former = (storedTopic(resource, name)?.groups ?? []).filter((id) => !inUse.includes(id) && !own.includes(id));
  const existing = (actual?.groups ?? []).filter(({ id }) => own.includes(id) || former.includes(id));
  const idsOf = (groups: { id: string }[]) => (groups.length > 0 ? groups.map(({ id }) => id) : undefined);
  return {
    groups: idsOf(existing),
    leftBehind: idsOf(existing.filter(({ id, attached }) => former.includes(id) && !attached)),
  };
}

export const leftBehindMessage = (topic: string, group: string) =>
  `no event type reads topic "${topic}" as "${group}" any more, and that subscription's backlog grows: delete it once nobody needs it`;

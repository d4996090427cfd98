/** Where a broker keeps records for every group, one that no event type reads any more fills the disk. */
import { allVersions, groupIdOf, topicsOf } from '../../api/resource.ts';
import type { TopicStatus } from '../../api/status.ts';
import type { BrokerView, TopicView } from '../../model/broker-view.ts';
import type { Observation } from '../../model/observation.ts';
import { readersOf } from '../growth/readers.ts';
import { storedTopic } from './topic-context.ts';

export function groupsOn(
  observed: Observation,
  broker: BrokerView,
  name: string,
  actual: TopicView | undefined,
): Pick<TopicStatus, 'groups' | 'leftBehind'> {
  const { resource } = observed;
  const own = allVersions(resource.spec)
    .filter((it) => topicsOf(it).includes(name))
    .map((it) => groupIdOf(resource, it));
  const read = readersOf(observed, broker.cluster.id, name).map(({ groupId }) => groupId);
  const former = (storedTopic(resource, name)?.groups ?? []).filter((id) => !read.includes(id) && !own.includes(id));
  const existing = (actual?.groups ?? []).filter(({ id }) => own.includes(id) || former.includes(id));
  const orNone = (groups: { id: string }[]) => (groups.length > 0 ? groups.map(({ id }) => id) : undefined);
  return {
    groups: orNone(existing),
    leftBehind: orNone(existing.filter(({ id, attached }) => former.includes(id) && !attached)),
  };
}

export const leftBehindMessage = (topic: string, group: string) =>
  `no event type reads topic "${topic}" as "${group}" any more, and that subscription's backlog grows: delete it once nobody needs it`;

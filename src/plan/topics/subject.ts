import { addressOf, type Resource } from '../../api/resource.ts';
import type { TopicSpec } from '../../api/spec.ts';
import type { TopicStatus } from '../../api/status.ts';
import type { BrokerView, Observation, TopicView } from '../observation.ts';
import type { Settings } from '../settings.ts';
import type { Followed } from '../growth/follow.ts';

/** A topic that exists and that the resource manages. */
export interface Subject {
  observed: Observation;
  broker: BrokerView;
  topic: TopicSpec;
  declared: Settings;
  actual: TopicView;
  /** What status says of this very topic, on this cluster. */
  stored: TopicStatus | undefined;
  followed: Followed;
}

/** Whether the spec still means the cluster that status speaks of. One that was rebuilt has a new id at the old address. */
export const staysOn = ({ spec, status }: Resource, clusterId: string | undefined) =>
  status.clusterId === clusterId || status.servers === addressOf(spec);

export const storedTopic = ({ status }: Resource, name: string) => status.topics?.find((it) => it.name === name);

export const replicationOf = ({ partitions }: TopicView) =>
  Math.min(...partitions.map(({ replicas }) => replicas.length));

/**
 * Whether every live replica is in sync. During a reassignment a partition lists its old and new replicas together, and
 * one of them is always behind, so only a settled topic's replica counts can be taken at face value.
 */
export function isSettled({ actual, broker }: Subject): boolean {
  const alive = new Set(broker.cluster.brokers.map(({ id }) => id));
  return actual.partitions.every(
    ({ leader, replicas, inSync }) =>
      leader !== undefined && replicas.every((id) => inSync.includes(id) || !alive.has(id)),
  );
}

/**
 * What the planner knows about one topic that the resource manages, and the small questions that several decisions ask
 * of it.
 */
import { addressOf } from '../../api/brokers/index.ts';
import type { Resource } from '../../api/resource.ts';
import type { TopicView } from '../../model/broker-view.ts';
import type { ManagedTopic } from '../../model/managed-topic.ts';
import type { Observation } from '../../model/observation.ts';
import type { GrowthContext } from '../growth/context.ts';

export interface TopicContext extends ManagedTopic {
  observed: Observation;
  growthContext: GrowthContext;
  /** Set when the plan is made for `kubectl ocg plan`, before the operator has seen the edit. */
  isPreview?: boolean | undefined;
}

/**
 * Whether the spec still means the cluster that status describes. A cluster that was rebuilt has a new id at the old
 * address.
 */
export const isSameCluster = ({ spec, status }: Resource, clusterId: string | undefined) =>
  status.clusterId === clusterId || status.servers === addressOf(spec);

export const storedTopic = ({ status }: Resource, name: string) => status.topics?.find((it) => it.name === name);

/** The number of replicas of the topic's least replicated partition. */
export const replicationOf = ({ partitions }: TopicView) =>
  Math.min(...partitions.map(({ replicas }) => replicas.length));

/**
 * Whether every live replica is in sync. During a reassignment a partition lists its old and new replicas together, and
 * one of them is always behind, so only a settled topic's replica counts can be taken at face value.
 */
export function isSettled({ actual, broker }: ManagedTopic): boolean {
  const alive = new Set(broker.cluster.brokers.map(({ id }) => id));
  return actual.partitions.every(
    ({ leader, replicas, inSync }) =>
      leader !== undefined && replicas.every((id) => inSync.includes(id) || !alive.has(id)),
  );
}

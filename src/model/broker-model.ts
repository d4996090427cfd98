/** The two ways in which a broker can track its consumers, and what follows from each for the planner. */

/**
 * `Log`, as in Kafka: each partition is read by one member of a group, which commits a numeric offset.
 * `Subscriptions`, as in Pulsar: members share a topic's messages, and the broker keeps what a subscription has yet to acknowledge.
 */
export type BrokerModel = 'Log' | 'Subscriptions';

interface HasModel {
  model: BrokerModel;
}

const trait =
  (byModel: Record<BrokerModel, boolean>) =>
  ({ model }: HasModel) =>
    byModel[model];

/**
 * Whether consumers can share a partition. If so, the partition count neither limits the pods nor needs to be declared.
 */
export const sharesPartitions = trait({ Log: false, Subscriptions: true });

/** Whether a group's position is an offset for each partition, which expires while the group is idle. */
export const hasOffsets = trait({ Log: true, Subscriptions: false });

/** Whether a group's position can be set from outside while the group has members. */
export const canSetPositionWithMembers = trait({ Log: false, Subscriptions: true });

/** Whether a topic keeps every record that some group has not read yet. */
export const keepsRecordsForGroups = trait({ Log: false, Subscriptions: true });

/** Whether a dead member stays in its group until it is evicted or its session times out. */
export const keepsDeadMembers = trait({ Log: true, Subscriptions: false });

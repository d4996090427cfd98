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

/** Consumers share a topic however many partitions it has, so partitions neither limit the pods nor need to be declared. */
export const sharesPartitions = trait({ Log: false, Subscriptions: true });

/** A group's position is an offset for each partition, and it expires while the group is idle. */
export const hasOffsets = trait({ Log: true, Subscriptions: false });

/** A group can be given a position while it has members. */
export const positionsWhileRunning = trait({ Log: false, Subscriptions: true });

/** A topic keeps every record that some group has not read. */
export const keepsRecordsForGroups = trait({ Log: false, Subscriptions: true });

/** A dead member stays in its group until it is evicted or its session times out. */
export const keepsDeadMembers = trait({ Log: true, Subscriptions: false });

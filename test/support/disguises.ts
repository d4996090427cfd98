/** The highest request versions of other services, as they have published them or their users have reported them. */
const KEYS = {
  Produce: 0,
  Fetch: 1,
  ListOffsets: 2,
  Metadata: 3,
  OffsetCommit: 8,
  OffsetFetch: 9,
  FindCoordinator: 10,
  JoinGroup: 11,
  Heartbeat: 12,
  LeaveGroup: 13,
  SyncGroup: 14,
  DescribeGroups: 15,
  CreateTopics: 19,
  InitProducerId: 22,
  OffsetForLeaderEpoch: 23,
  AddPartitionsToTxn: 24,
  AddOffsetsToTxn: 25,
  EndTxn: 26,
  TxnOffsetCommit: 28,
  DescribeConfigs: 32,
  CreatePartitions: 37,
  IncrementalAlterConfigs: 44,
};

const byKey = (versions) => Object.fromEntries(Object.entries(versions).map(([name, max]) => [KEYS[name], max]));

/** Where a version was not reported, it is taken low. */
export const REDPANDA = {
  hiddenKeys: ['min.insync.replicas', 'unclean.leader.election.enable'],
  versions: byKey({
    ...{ Produce: 7, Fetch: 11, ListOffsets: 4, Metadata: 8, OffsetCommit: 8, OffsetFetch: 7, FindCoordinator: 3 },
    ...{ JoinGroup: 5, Heartbeat: 3, LeaveGroup: 4, SyncGroup: 3, DescribeGroups: 4, OffsetForLeaderEpoch: 4 },
    ...{ CreateTopics: 6, DescribeConfigs: 4, CreatePartitions: 3, IncrementalAlterConfigs: 0 },
    ...{ InitProducerId: 3, AddPartitionsToTxn: 3, AddOffsetsToTxn: 1, EndTxn: 3, TxnOffsetCommit: 3 },
  }),
};

/** Its group requests are those of an early report, which are the lowest that we speak. */
export const EVENT_HUBS = {
  versions: byKey({
    ...{ Produce: 7, Fetch: 6, ListOffsets: 2, Metadata: 5, OffsetCommit: 3, OffsetFetch: 3, FindCoordinator: 1 },
    ...{ JoinGroup: 2, Heartbeat: 1, LeaveGroup: 1, SyncGroup: 1, DescribeGroups: 1 },
    ...{ CreateTopics: 2, DescribeConfigs: 1, CreatePartitions: 0, InitProducerId: 0 },
  }),
};

/** The reasons for which a person must act. */
import type { Explanations } from './explanation.ts';

export const STALLED_REASONS = {
  AccessDenied: {
    cause:
      'The broker refuses the login, the certificate or an operation; its address is not allowed; or the operator may not read a Secret.',
    cure: 'Correct the Secret, grant the [ACL](security.md#acls) or [right](pulsar.md#rights) that is named, or extend `allowedAddresses`.',
  },
  BrokerRefused: {
    cause:
      'The broker calls a request invalid, such as an unknown config key, or [lacks one that a feature needs](brokers.md).',
    cure: 'Correct what its text names.',
  },
  CheckpointRefused: {
    cause: 'The API server refuses the ConfigMap that [outlives status](changes.md#restoring-a-resource).',
    cure: 'Allow one more ConfigMap in the namespace.',
  },
  ConfigConflict: {
    cause: "Another controller keeps reverting a topic's config.",
    cure: 'Leave the topic to [one of the two](migrating.md#topics).',
  },
  CrossesGrowth: {
    cause: 'A group would read both sides of a [growth](topics.md#reading-across-a-growth) in no order. No pod starts.',
    cure: 'Use a new group with `startFrom: Latest`, or accept.',
  },
  DataLost: {
    cause: 'A topic that is managed or read was deleted.',
    cure: 'Restore what you can, then accept.',
  },
  GlobalKeyCompacted: {
    cause: 'Compaction would keep only the last record with a Global key.',
    cure: 'Set `cleanup.policy: delete`, or use another topic. If records waited meanwhile, accept.',
  },
  GlobalNeedsKey: {
    cause: "A Global event type's topic has several partitions. Under Durable, its pod stops.",
    cure: 'Set `key`, or use a topic of one partition.',
  },
  GroupConflict: {
    cause: 'An older resource reads the topic as the same group. This one runs no pods for it.',
    cure: 'Use another `groupId`, or remove one.',
  },
  GroupIdRequired: {
    cause: 'A [rename](changes.md#renaming-an-event-type) would change the group.',
    cure: 'Set `groupId` to one of the two in the message.',
  },
  GrowthLapsed: {
    cause: 'The hold of an ordered growth ended too early.',
    cure: 'Check what was processed, then accept, or set `growth: Unordered`.',
  },
  GrowthRefused: {
    cause: 'More partitions would reorder keys.',
    cure: 'Set `partitions` back, or choose a [`growth`](topics.md#partitions).',
  },
  HandOverBlocked: {
    cause: 'A [hand-over](changes.md#changing-what-an-event-type-reads) cannot finish by itself.',
    cure: 'Resume the event type, undo the edit, or accept.',
  },
  InvalidSecret: {
    cause: 'A Secret lacks the key, or holds something unusable.',
    cure: 'Store what the message asks for.',
  },
  TopicNotOwned: {
    cause: 'Without a login, it would make a topic keep less that it did not create.',
    cure: 'Undo it, or have the namespace [trusted](security.md#shared-clusters).',
  },
  InvalidSpec: {
    cause: 'A fault that the API server cannot see.',
    cure: 'Correct the field that is named.',
  },
  KeysOverlapped: {
    cause: 'A key was written to two partitions at once, in a growth or a change of `key`.',
    cure: 'Check what was processed, then accept.',
  },
  NameTaken: {
    cause: "Someone else's object has the name of a workload or its files.",
    cure: 'Delete it, or rename the event type.',
  },
  NodesNotRead: {
    cause: '`failoverAfter` is set, but the operator may not read Nodes.',
    cure: "Set the chart's `readNodes`, or remove `failoverAfter`.",
  },
  OffsetOutOfRange: {
    cause: 'An offset lay past the end of the log, so the group reads from the start.',
    cure: 'Check where it came from, then accept.',
  },
  OffsetsLost: {
    cause: 'The offsets of a group that has read before are gone. No pod starts.',
    cure: 'Set them, or accept a replay from the start.',
  },
  OffsetsMoved: {
    cause: 'Someone moved a stopped group past unread records. No pod starts.',
    cure: 'Move the offsets back, or accept.',
  },
  OtherAutoscaler: {
    cause: 'An HPA targets the workload, so the operator does not scale it.',
    cure: 'Delete the HPA or its ScaledObject, or set `scaling.mode: External`.',
  },
  PartitionsAdded: {
    cause: 'Someone else added partitions, which moved keys.',
    cure: 'Check what was processed since. Then set `partitions` to match, or accept.',
  },
  PartitionsRequired: {
    cause: 'A new topic has no size.',
    cure: 'Set `partitions`.',
  },
  PodsRefused: {
    cause: 'A quota or a policy refuses the pods.',
    cure: 'See `kubectl describe` of the workload.',
  },
  RecordsAtRisk: {
    cause: 'A change of topic config would delete unread records, so it is held.',
    cure: 'Let the group catch up, undo the change, or accept.',
  },
  RecordsLost: {
    cause: 'Records were deleted before the group had committed them.',
    cure: 'Restore what you can, raise the retention, then accept.',
  },
  SelfAssigned: {
    cause: 'The consumer uses `assign()`, but the spec has `failoverAfter` or a `minReplicas` above 1.',
    cure: 'Use `subscribe()`, remove `failoverAfter`, or lower `minReplicas`.',
  },
  StrayRecords: {
    cause: 'Records arrived on a topic, or with a key, that the event type has left.',
    cure: 'Correct their producer, send them again, then accept.',
  },
  TargetConflict: {
    cause: '`scaleTargetRef` names a workload that the operator makes, or that an older event type scales.',
    cure: 'Name another, or remove one.',
  },
  TooFewBrokers: {
    cause: 'The cluster has fewer brokers, or bookies, than `replicationFactor`.',
    cure: 'Add brokers, or lower it.',
  },
  TooManyPartitions: {
    cause: 'The topic has more partitions than declared.',
    cure: 'Set `partitions` to match.',
  },
  TopicConflict: {
    cause: 'An older resource manages the topic.',
    cure: 'Remove it from `topics` in one of them.',
  },
  WorkloadRefused: {
    cause: 'The API server refuses the workload.',
    cure: "Correct the template's field that is named.",
  },
  WrongSubscriptionType: {
    cause: 'On Pulsar, a consumer is attached with a type that keeps less order.',
    cure: 'Stop it, or make it use `OCG_SUBSCRIPTION_TYPE`.',
  },
} satisfies Explanations;

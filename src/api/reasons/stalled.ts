/** The reasons that make a resource `Stalled`, which means that a person must act. */
import type { Explanations } from './explanation.ts';

export const STALLED_REASONS = {
  AccessDenied: {
    cause:
      'The broker refuses the login, the certificate or an operation, or its address is not allowed. The reason is also given when the operator may not read a Secret, or may not scale the workload that `scaleTargetRef` names.',
    cure: "Depending on the message, correct the Secret, grant the [ACL](security.md#acls) or [Pulsar right](pulsar.md#rights), extend `allowedAddresses`, let the operator's ServiceAccount read the Secret, or add the workload's kind to the chart's `rbac.scalable`.",
  },
  BrokerRefused: {
    cause:
      'The broker rejects a request as invalid, for example because of an unknown config key, or it [does not support a request that a feature needs](brokers.md).',
    cure: "Correct what the broker's error in the message names.",
  },
  CheckpointRefused: {
    cause:
      "The API server refuses the ConfigMap that [keeps the resource's state across a restore](recovery.md#restoring-a-resource).",
    cure: 'Allow one more ConfigMap in the namespace.',
  },
  ConfigConflict: {
    cause:
      "Another controller keeps reverting a topic's config, so the operator has stopped setting it. It tries again after an hour, or when the spec changes.",
    cure: 'Let [only one of the two](migrating.md#topics) manage the topic.',
  },
  CrossesGrowth: {
    cause:
      'A group has yet to read records from before a topic [gained partitions](partitions.md#reading-across-a-growth), and would read the old and new records of a key in no order. No pod starts.',
    cure: 'Use a new group with `startFrom: Latest`, or accept the reordering.',
  },
  DataLost: {
    cause: 'A topic that the resource manages or reads was deleted, and its records and offsets are lost.',
    cure: 'Restore what you can, and then accept the loss.',
  },
  GlobalKeyCompacted: {
    cause:
      'The topic of a Global event type is compacted, or the spec would make it so. All records of that event type share one key, so compaction would keep only the last.',
    cure: 'Set `cleanup.policy: delete`, or use another topic. If records were waiting while the topic was compacted, accept their loss.',
  },
  GlobalKeyMissing: {
    cause: 'Producers write the records of a Global event type without its `key`, so they may go to any partition.',
    cure: '[Send each record with that key](producers.md#globalkeymissing). The report then clears by itself.',
  },
  GlobalNeedsKey: {
    cause:
      'A Global event type has no `key`, and its topic has several partitions, which have no common order. Under the Durable profile, its pod is stopped.',
    cure: 'Set `key`, or use a topic with one partition.',
  },
  GroupConflict: {
    cause:
      'An older resource reads the same topic with the same consumer group. This resource runs no pods for the event type.',
    cure: 'Use another `groupId`, or remove one of the two.',
  },
  GroupIdRequired: {
    cause:
      '[Renaming an event type](changes.md#renaming-an-event-type), or removing its `groupId`, would change its consumer group. It keeps running as before.',
    cure: 'Set `groupId` to one of the two groups in the message: the old one to continue from its offsets, or the new one to start afresh.',
  },
  GrowthLapsed: {
    cause:
      'The barrier of an ordered growth ended too early. Consumers could read the new partitions before they had finished the old ones, so keys may have been reordered.',
    cure: 'Check what was processed. Then accept the reordering, or set `growth: Unordered`.',
  },
  GrowthRefused: {
    cause:
      "Adding the declared partitions would reorder keys, and the topic's `growth` does not allow that or cannot prevent it.",
    cure: 'Set `partitions` back, or choose a suitable [`growth`](partitions.md#when-a-topic-may-grow).',
  },
  HandOverBlocked: {
    cause:
      'A [hand-over](changes.md#how-a-hand-over-works) cannot finish by itself, for example because the event type is paused, its pods are stuck, or the old cluster cannot be checked.',
    cure: 'Resume the event type, undo the edit, or accept that the unread records are left behind.',
  },
  InvalidSecret: {
    cause: "A Secret lacks the key that the spec names, or the key's value cannot be used.",
    cure: 'Store the value that the message asks for.',
  },
  TopicNotOwned: {
    cause:
      'The spec would make a topic keep fewer records, but the resource did not create that topic and has no login that shows a right to change it.',
    cure: "Undo the change, make it with the broker's own tools, or have the namespace [trusted](tenants.md#protect-topics-on-a-broker-without-logins).",
  },
  InvalidSpec: {
    cause: "The spec has a mistake that the API server's validation cannot detect.",
    cure: 'Correct the field that the message names.',
  },
  KeysOverlapped: {
    cause:
      'During a growth or a change of `key`, the records of a key were written to two partitions at the same time, so they may have been processed out of order.',
    cure: 'Check what was processed, and then accept the reordering.',
  },
  NameTaken: {
    cause:
      'An object that does not belong to this resource has the name that the operator needs for a workload or for its client files.',
    cure: 'Delete that object, or rename the event type.',
  },
  NodesNotRead: {
    cause: '`failoverAfter` is set, but the operator may not read Nodes, so it cannot tell when a node is unreachable.',
    cure: "Set the chart's `readNodes`, or remove `failoverAfter`.",
  },
  OffsetOutOfRange: {
    cause:
      'A committed offset was past the end of its partition, so the group reads from the start again and may repeat records.',
    cure: 'Find out where the offset came from, and then accept the replay.',
  },
  OffsetsLost: {
    cause: 'A group that has read the topic before no longer has offsets on it. No pod starts.',
    cure: 'Set the offsets, or accept a replay from the start.',
  },
  OffsetsMoved: {
    cause: "While the event type had no pods, someone moved its group's offsets past unread records. No pod starts.",
    cure: 'Move the offsets back, or accept that those records are skipped.',
  },
  OtherAutoscaler: {
    cause: 'A HorizontalPodAutoscaler also targets the workload, so the operator does not scale it.',
    cure: 'Delete the HPA or its ScaledObject, or set `scaling.mode: External`.',
  },
  PartitionsAdded: {
    cause: 'Someone else added partitions to a topic, so the new records of a key may overtake its old ones.',
    cure: 'Check what has been processed since. Then set `partitions` to the new count, or accept the reordering, as the message says.',
  },
  PartitionsRequired: {
    cause: 'A topic does not exist yet, and the spec does not say how many partitions to create it with.',
    cure: "Set the topic's `partitions`.",
  },
  PodsRefused: {
    cause: "The API server refuses the workload's pods because of a quota or a policy.",
    cure: 'Run `kubectl describe` on the workload to see the refusal.',
  },
  RecordsAtRisk: {
    cause:
      "A change of a topic's config could delete records that a group has not read, so the operator has postponed it.",
    cure: 'Let the group catch up, undo the change, or accept the loss.',
  },
  RecordsLost: {
    cause: 'Records were deleted before the group had committed them.',
    cure: "Restore what you can, raise the topic's retention, and then accept the loss.",
  },
  SelfAssigned: {
    cause:
      'The consumer uses `assign()`, so it commits without joining the group. `failoverAfter` then cannot tell whether it still runs, and with a `minReplicas` above 1 several pods may read the same partition.',
    cure: 'Use `subscribe()` in the application, remove `failoverAfter`, or set `minReplicas` and `maxReplicas` to 1.',
  },
  SplitKeys: {
    cause:
      'Producers write the same key to several partitions, so its records are read in no order. Java and librdkafka do that with their default settings.',
    cure: '[Use one partitioner in all producers](producers.md#splitkeys). The report then clears by itself.',
  },
  StrayRecords: {
    cause: 'Records arrived on a topic that the event type no longer reads, or with a key that it no longer uses.',
    cure: 'Correct their producer. Send the records again if nobody reads them, or else check what was processed. Then accept the incident.',
  },
  TargetConflict: {
    cause:
      '`scaleTargetRef` names a workload that the operator creates, or one that an older event type already scales.',
    cure: 'Name another workload of your own, or remove one of the two event types.',
  },
  TooFewBrokers: {
    cause: "The cluster has fewer brokers, or on Pulsar fewer bookies, than the topic's `replicationFactor` needs.",
    cure: 'Add brokers or bookies, or lower `replicationFactor`.',
  },
  TooManyPartitions: {
    cause: 'The topic has more partitions than the spec declares, and a broker cannot remove partitions.',
    cure: "Set `partitions` to the topic's actual count.",
  },
  TopicConflict: {
    cause: 'An older resource already manages the topic.',
    cure: 'Remove the topic from `topics` in one of the two resources.',
  },
  WorkloadRefused: {
    cause: 'The API server refuses the workload that the operator built from the pod template.',
    cure: 'Correct the field of the template that the message names.',
  },
  WrongSubscriptionType: {
    cause: 'On Pulsar, a consumer is attached with a subscription type that does not keep the declared ordering.',
    cure: 'Stop that consumer, or make it use the type in `OCG_SUBSCRIPTION_TYPE`.',
  },
} satisfies Explanations;

/** The reasons that may pass by themselves. */
import type { Explanations } from './explanation.ts';

export const WAITING_REASONS = {
  CreatingTopic: {
    cause: 'A topic is being made or changed.',
    cure: 'See `kubectl ocg doctor` for replicas that are behind.',
  },
  ChangingTopic: {
    cause: 'A topic is being made or changed.',
    cure: 'See `kubectl ocg doctor` for replicas that are behind.',
  },
  Reassigning: {
    cause: 'A topic is being made or changed.',
    cure: 'See `kubectl ocg doctor` for replicas that are behind.',
  },
  Growing: {
    cause: 'A topic [grows in order](topics.md#growing-in-order).',
    cure: 'See what the message waits for.',
  },
  OtherReassignment: {
    cause: "Someone else is moving the topic's replicas.",
    cure: 'Let that finish.',
  },
  Starting: {
    cause: 'Pods are not ready yet.',
    cure: 'See `kubectl describe pod`.',
  },
  RollingOut: {
    cause: 'Pods are not ready yet.',
    cure: 'See `kubectl describe pod`.',
  },
  HandingOver: {
    cause: 'An old pod, workload or member has yet to go.',
    cure: 'See why the one that is named does not end.',
  },
  Draining: {
    cause: 'The old pods are finishing before a [hand-over](changes.md#changing-what-an-event-type-reads).',
    cure: 'Move the producers, or accept.',
  },
  RetentionNear: {
    cause: "Unread records have used half of the topic's retention.",
    cure: 'Raise the retention, or let the consumers catch up.',
  },
  OpenTransaction: {
    cause: 'Records wait behind the transaction that is named.',
    cure: 'Have its producer commit or abort it.',
  },
  ReconcileFailed: {
    cause: 'An error keeps the operator from serving the resource.',
    cure: "See the operator's log.",
  },
  ApiUnavailable: {
    cause: 'The API server fails a write.',
    cure: 'Check the control plane and its webhooks.',
  },
  BrokerUnreachable: {
    cause: 'No connection to the broker.',
    cure: 'Check `bootstrapServers` or `adminUrl`, `tls`, `sasl.tokenUrl`, the network and the advertised listeners.',
  },
  BrokerUnavailable: {
    cause: 'The cluster is electing, loading or overloaded.',
    cure: 'Check the brokers.',
  },
  NoLeader: {
    cause: 'The cluster is electing, loading or overloaded.',
    cure: 'Check the brokers.',
  },
  SecretMissing: {
    cause: 'A Secret does not exist.',
    cure: "Create it in the resource's namespace.",
  },
  TargetMissing: {
    cause: 'The workload of `scaleTargetRef` does not exist, or its kind has no `/scale`.',
    cure: 'Create it, or correct the reference.',
  },
  TopicMissing: {
    cause: 'A topic that is read does not exist.',
    cure: 'Create it, or list it under `topics`.',
  },
  WaitingForTopic: {
    cause: 'A topic that is read does not exist.',
    cure: 'Create it, or list it under `topics`.',
  },
  GroupInUse: {
    cause:
      'Offsets cannot be set while the group has members on other topics, or another client has moved them and is still in it.',
    cure: 'Stop them once, or use another `groupId`.',
  },
  ForeignMember: {
    cause: 'Another consumer is in a Global group.',
    cure: 'Stop the client that is named.',
  },
  SecondPod: {
    cause: 'A Global event type has two pods.',
    cure: 'Delete the copy, and turn on `admissionPolicy`.',
  },
  NodeSilent: {
    cause: 'A Global pod may still run on a silent node.',
    cure: 'Once the node is off, add the taint in the message.',
  },
  CrashLoop: {
    cause: 'A pod keeps exiting.',
    cure: 'See `kubectl logs --previous`.',
  },
  Unschedulable: {
    cause: 'A pod fits no node, or lacks its image or config.',
    cure: 'See `kubectl describe pod`.',
  },
  PodCannotStart: {
    cause: 'A pod fits no node, or lacks its image or config.',
    cure: 'See `kubectl describe pod`.',
  },
  NotJoined: {
    cause: 'Ready pods neither join the group nor commit.',
    cure: 'Make the application use `OCG_GROUP_ID` and `OCG_TOPIC`, or name its own in the spec.',
  },
  NotCommitting: {
    cause: 'Records wait, and the group has never committed.',
    cure: 'Make the application [commit](consumers.md#commit-after-processing). With librdkafka, it must store its offsets.',
  },
} satisfies Explanations;

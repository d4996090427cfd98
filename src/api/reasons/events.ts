/** The reasons that occur only in Kubernetes events, and never in status. */
import type { Explanations } from './explanation.ts';

export const EVENT_REASONS = {
  TopicCreated: {
    cause: 'The operator created a topic that is listed under `topics`.',
  },
  TopicConfigured: {
    cause: "The operator changed a topic's config to match the spec or the profile.",
  },
  TopicGrown: {
    cause:
      'The operator added partitions to a topic, or let consumers read the new partitions at the end of an ordered growth. The event is a warning if the growth may have reordered keys.',
  },
  WorkloadCreated: {
    cause: 'The operator created the Deployment or StatefulSet of an event type.',
  },
  WorkloadAdopted: {
    cause: "The operator took back one of the resource's workloads that had no owner, as happens after a restore.",
  },
  WorkloadDeleted: {
    cause: 'The operator deleted a workload that the spec no longer calls for. Its topics and offsets are kept.',
  },
  ScaledUp: {
    cause: 'The operator raised the number of pods of an event type. The message says why.',
  },
  ScaledDown: {
    cause: 'The operator lowered the number of pods of an event type. The message says why.',
  },
  RollbackUndone: {
    cause:
      "Someone ran `kubectl rollout undo` on one of the operator's workloads, and the operator put the resource's template back.",
    cure: '[Put the old template into the resource](rollouts.md#roll-back).',
  },
  DisruptionBudgetLifted: {
    cause:
      'A pod has been missing for five minutes, so the operator removed the disruption budget, which would block every drain.',
    cure: 'Find out why the pod is not ready. The budget comes back by itself.',
  },
  ScaleUndone: {
    cause: "Someone else scaled one of the operator's workloads, and the operator set the number of pods back.",
    cure: 'To change the number of pods, edit `scaling` or `paused` in the resource.',
  },
  OffsetsRestored: {
    cause: "Some of a group's offsets had disappeared or were past the end of the log, and the operator put them back.",
  },
  OffsetMoveDone: {
    cause: 'A [replay or a skip](replay.md) has moved the offsets of a group.',
  },
  OffsetMoveFailed: {
    cause: 'The operator gave up a [replay or a skip](replay.md), and the pods may start again.',
    cure: 'Remove the cause that the message names, and run the command again.',
  },
  GrowthPartlyChecked: {
    cause: 'So much was written during a growth that the operator could not check all of it for `KeysOverlapped`.',
    cure: 'Make sure that each key had only one producer during the growth.',
  },
  NullKeys: {
    cause: 'Producers write records without a key for a PerKey event type. Those records have no order.',
    cure: '[Give each record a key](producers.md#nullkeys), or use `ordering: None`.',
  },
  ProducersNotChecked: {
    cause: "The operator may not read a topic's records, so it cannot [check the producers](producers.md).",
    cure: 'Grant it Read on the topic, or set `checkProducers: false` on the event type.',
  },
  SubscriptionLeftBehind: {
    cause: 'On Pulsar, the subscription of a removed event type still exists, and its backlog keeps growing.',
    cure: 'Once nobody needs the subscription, delete it with `pulsar-admin topics unsubscribe`.',
  },
  FailedOver: {
    cause:
      'The node of a Global pod was unreachable for longer than `failoverAfter`, so the operator force-deleted the pod to let a new one start.',
    cure: 'Make sure that the node is off, so that the old process cannot resume.',
  },
  OrderBroken: {
    cause: 'The `Ordered` condition became false.',
    cure: 'Look up the reason of that condition on this page.',
  },
} satisfies Explanations;

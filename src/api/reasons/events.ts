/** The reasons that occur only in Kubernetes events. */
import type { Explanations } from './explanation.ts';

export const EVENT_REASONS = {
  TopicCreated: {
    cause: 'The operator did that.',
  },
  TopicConfigured: {
    cause: 'The operator did that.',
  },
  TopicGrown: {
    cause: 'The operator did that.',
  },
  WorkloadCreated: {
    cause: 'The operator did that.',
  },
  WorkloadAdopted: {
    cause: 'The operator did that.',
  },
  WorkloadDeleted: {
    cause: 'The operator did that.',
  },
  ScaledUp: {
    cause: 'The operator did that.',
  },
  ScaledDown: {
    cause: 'The operator did that.',
  },
  ScaleUndone: {
    cause: 'Someone scaled a workload, and it is back.',
    cure: 'Edit `scaling` or `paused`.',
  },
  OffsetsRestored: {
    cause: 'Offsets had gone, or lay past the end of the log, and were put back.',
  },
  GrowthPartlyChecked: {
    cause: 'Too much was written during a growth to check all of it for `KeysOverlapped`.',
    cure: 'Make sure that each key had one producer.',
  },
  SubscriptionLeftBehind: {
    cause: "On Pulsar, a removed event type's subscription collects messages.",
    cure: '`pulsar-admin topics unsubscribe`, once nobody needs it.',
  },
  FailedOver: {
    cause: '`failoverAfter` released a pod.',
    cure: 'Make sure that its node is off.',
  },
  OrderBroken: {
    cause: '`Ordered` became false.',
    cure: "See that condition's reason.",
  },
} satisfies Explanations;

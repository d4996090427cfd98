/** The states of an event type that leave the resource Ready. */
import type { Explanations } from './explanation.ts';

export const STATE_REASONS = {
  Active: {
    cause: 'All is well.',
  },
  KeepingUp: {
    cause: 'All is well.',
  },
  Asleep: {
    cause: 'All is well.',
  },
  Paused: {
    cause: 'All is well.',
  },
  LagUnknown: {
    cause: 'Offsets cannot be read, so the size stays.',
    cure: 'Check the brokers.',
  },
  Behind: {
    cause: 'Records are late, and pods are being added.',
    cure: 'If it is often so, raise `minReplicas`.',
  },
  AtMaximum: {
    cause: 'Late at the largest size.',
    cure: 'Raise `maxReplicas`, add partitions, or make the consumer faster.',
  },
  HotPartition: {
    cause: 'One partition holds most of the backlog.',
    cure: 'See `kubectl ocg keys`.',
  },
  StuckPartition: {
    cause: 'A partition does not move.',
    cure: 'See what the consumer does with the record at the offset that is named.',
  },
  SlowDownstream: {
    cause: 'More pods processed no more.',
    cure: 'Look at what they share, such as a database.',
  },
  NotAssigned: {
    cause: 'The group has members, but none is given one of the partitions.',
    cure: 'Make the application subscribe to the topic, in a group of its own.',
  },
  WaitingForPods: {
    cause: 'Pods stay out of the group.',
    cure: 'See their logs.',
  },
} satisfies Explanations;

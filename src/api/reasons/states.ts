/** The states of an event type that leave the resource Ready. */
import type { Explanations } from './explanation.ts';

export const STATE_REASONS = {
  Active: {
    cause:
      'The one pod of a Global event type runs, and no record is known to wait longer than `targetLag`. The message says whether the pod has joined its group.',
  },
  KeepingUp: {
    cause: 'No record is known to wait longer than `targetLag`.',
  },
  Asleep: {
    cause: 'There is no backlog, so the event type is scaled to zero. The next record starts a pod.',
  },
  Paused: {
    cause: 'The spec sets `paused`, so the event type runs no pods. Its offsets are kept.',
  },
  LagUnknown: {
    cause: "The operator has no current reading of the group's offsets, so it leaves the number of pods as it is.",
    cure: 'If this lasts, check the brokers.',
  },
  Behind: {
    cause: 'Records wait longer than `targetLag`, and the operator is adding pods.',
    cure: 'If this happens often, raise `minReplicas`.',
  },
  AtMaximum: {
    cause:
      'Records wait longer than `targetLag`, and the event type already has as many pods as it may. For a Global event type, that is one.',
    cure: 'Raise `maxReplicas`, add partitions, or make the consumer faster. For a Global event type, make the consumer faster or raise `targetLag`.',
  },
  HotPartition: {
    cause: 'Most of the backlog is in one partition, which only one pod can read.',
    cure: 'Find the busiest keys with `kubectl ocg keys`. Spread them out, or make the consumer faster.',
  },
  StuckPartition: {
    cause: "Records wait in a partition, but the group's position there does not advance. More pods would not help.",
    cure: 'Find out what the consumer does with the record at the offset in the message, and check that it commits.',
  },
  SlowDownstream: {
    cause: 'The operator added pods, but together they processed no more records than before.',
    cure: 'Look for a bottleneck that the pods share, such as a database.',
  },
  NotAssigned: {
    cause: 'The group has members, but a partition with waiting records is assigned to none of them.',
    cure: 'Make the application subscribe to the topic, with a `groupId` that no other application uses.',
  },
  WaitingForPods: {
    cause: 'Records wait longer than `targetLag`, and some pods have not joined the group.',
    cure: 'Read the logs of those pods.',
  },
} satisfies Explanations;

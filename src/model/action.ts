import type { GrowthHistory } from '../api/growth-history.ts';
import type { Child, Pod, Workload } from '../api/kubernetes.ts';
import type { TargetRef } from '../api/own-workload.ts';
import type { ConditionReason, Reason } from '../api/reasons/index.ts';
import type { ConfigChanges, GroupMember, GroupOffsets, Growth, NewTopic, ReplicaAssignment } from './broker-facts.ts';
import type { Finding } from './finding.ts';

/** Becomes a Kubernetes event. */
export interface PlannedEvent {
  type: 'Normal' | 'Warning';
  reason: Reason | ConditionReason;
  message: string;
}

export const normalEvent = (reason: Reason | ConditionReason, message: string): PlannedEvent => ({
  type: 'Normal',
  reason,
  message,
});
export const warningEvent = (reason: Reason | ConditionReason, message: string): PlannedEvent => ({
  type: 'Warning',
  reason,
  message,
});

export type BrokerAction =
  /** If the cluster refuses the topic's config, it is made with only the `declared` part. */
  | { do: 'CreateTopic'; topic: NewTopic; declared: NewTopic['config'] }
  | { do: 'Configure'; topic: string; changes: ConfigChanges }
  | { do: 'Grow'; topic: string; partitions: number }
  | { do: 'Barrier'; step: 'rehearse' | 'place' | 'release'; growth: Growth }
  /** An `optional` one is tried once, and may fail: status and the checkpoint have a copy. */
  | { do: 'SaveHistory'; topic: string; history: GrowthHistory; optional?: true }
  | { do: 'Reassign'; topic: string; assignments: ReplicaAssignment[]; trial?: true }
  | { do: 'Throttle'; broker: number; bytesPerSecond: number | null }
  /** With `besideMembers`, these are first offsets, for a group whose members all read other topics. */
  | { do: 'Commit'; groupId: string; offsets: GroupOffsets; besideMembers?: boolean }
  /** Once done, `mark` is remembered for the group. */
  | { do: 'KeepOffsets'; groupId: string; topics: string[]; mark: string }
  | { do: 'Evict'; groupId: string; member: GroupMember };

/** An action on a child that exists fails if the child has changed since it was observed. */
export type KubeAction =
  | { do: 'Create'; child: Child }
  /** It has no owner, so it is written over any that has its name. */
  | { do: 'NoteSleep'; child: Child }
  | { do: 'Adopt'; observed: Child }
  | { do: 'Update'; child: Child; observed: Child }
  | { do: 'Scale'; observed: Workload; replicas: number; why: string }
  | { do: 'Delete'; observed: Child }
  /** With `force`, the pod leaves the API without its node's word that it has stopped. */
  | { do: 'DeletePod'; observed: Pod; force: boolean };

/** On a workload that the user owns. */
export type TargetAction =
  | { do: 'ScaleTarget'; namespace: string; ref: TargetRef; replicas: number }
  | { do: 'Wake'; namespace: string; ref: TargetRef };

/** One write, and the event that tells of it once it is done. */
export type Action = (BrokerAction | KubeAction | TargetAction) & { note?: PlannedEvent };

/** What one concern needs: actions, which become one task, and what there is to say meanwhile. */
export interface Step {
  actions?: Action[];
  finding?: Finding;
}

/** Actions to take in order, stopping at the first that fails. Tasks do not depend on each other. */
export interface Task {
  /** The event type that it serves, if any. */
  eventType?: string;
  actions: Action[];
}

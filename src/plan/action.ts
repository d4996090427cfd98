import type { Assignment, ConfigChanges, GroupOffsets, Growth, Member, NewTopic } from '../api/facts.ts';
import type { Child, Pod, Workload } from '../api/kubernetes.ts';
import type { TargetRef } from '../api/own-workload.ts';
import type { Finding } from './finding.ts';
import type { GrowthHistory } from '../api/growth-history.ts';

/** Becomes a Kubernetes event. */
export interface Note {
  type: 'Normal' | 'Warning';
  reason: string;
  message: string;
}

export const normal = (reason: string, message: string): Note => ({ type: 'Normal', reason, message });
export const warning = (reason: string, message: string): Note => ({ type: 'Warning', reason, message });

export type BrokerAction =
  /** If the cluster refuses the topic's config, it is made with only the `declared` part. */
  | { do: 'CreateTopic'; topic: NewTopic; declared: NewTopic['config'] }
  | { do: 'Configure'; topic: string; changes: ConfigChanges }
  | { do: 'Grow'; topic: string; partitions: number }
  | { do: 'Hold'; step: 'rehearse' | 'place' | 'release'; growth: Growth }
  /** An `optional` one is tried once, and may fail: status and the checkpoint have a copy. */
  | { do: 'SaveHistory'; topic: string; history: GrowthHistory; optional?: true }
  | { do: 'Reassign'; topic: string; assignments: Assignment[]; trial?: true }
  | { do: 'Throttle'; broker: number; bytesPerSecond: number | null }
  /** With `besideMembers`, these are first offsets, for a group whose members all read other topics. */
  | { do: 'Commit'; groupId: string; offsets: GroupOffsets; besideMembers?: boolean }
  /** Once done, `mark` is remembered for the group. */
  | { do: 'KeepOffsets'; groupId: string; topics: string[]; mark: string }
  | { do: 'Evict'; groupId: string; member: Member };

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
export type Action = (BrokerAction | KubeAction | TargetAction) & { note?: Note };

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

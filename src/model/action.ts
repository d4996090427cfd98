/** The writes that a plan can ask for. The planner returns them as plain data, and the controller carries them out. */
import type { GrowthHistory } from '../api/growth-history.ts';
import type { Child, DisruptionBudget, Pod, Workload } from '../api/kubernetes.ts';
import type { ConditionReason, Reason } from '../api/reasons/index.ts';
import type { TargetRef } from '../api/workload-fields.ts';
import type { ConfigChanges, GroupMember, GroupOffsets, Growth, NewTopic, ReplicaAssignment } from './broker-facts.ts';
import type { Finding } from './finding.ts';

/** A Kubernetes event that the controller should record. */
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
  /** If the cluster refuses the topic's config, the topic is created with only the `declared` part of it. */
  | { do: 'CreateTopic'; topic: NewTopic; declared: NewTopic['config'] }
  | { do: 'Configure'; topic: string; changes: ConfigChanges }
  | { do: 'Grow'; topic: string; partitions: number }
  /** Acts on the barrier of an ordered growth. `Barriers` describes each step. */
  | { do: 'Barrier'; step: 'rehearse' | 'place' | 'release'; growth: Growth }
  /** An `optional` save is tried once and may fail, because status and the checkpoint also have a copy. */
  | { do: 'SaveHistory'; topic: string; history: GrowthHistory; optional?: true }
  /**
   * A `trial` assigns a partition the replicas that it already has, to find out whether the cluster allows
   * reassignments.
   */
  | { do: 'Reassign'; topic: string; assignments: ReplicaAssignment[]; trial?: true }
  /** A rate of `null` removes the broker's replication throttle. */
  | { do: 'Throttle'; broker: number; bytesPerSecond: number | null }
  /** `besideMembers` sets the first offsets of a group that has members, all of which read other topics. */
  | { do: 'Commit'; groupId: string; offsets: GroupOffsets; besideMembers?: boolean; metadata?: string | undefined }
  /** Keeps an idle group's offsets from expiring. Afterwards, `mark` is stored in `ReconcileState.offsetRenewals`. */
  | { do: 'KeepOffsets'; groupId: string; topics: string[]; mark: string }
  | { do: 'Evict'; groupId: string; member: GroupMember };

/** A write to Kubernetes. An action on an existing child fails if the child has changed since it was observed. */
export type KubeAction =
  | { do: 'Create'; child: Child }
  /**
   * Records that a user's workload was scaled to zero. The marker has no owner, so it overwrites any of the same name.
   */
  | { do: 'MarkScaledToZero'; child: Child }
  | { do: 'Adopt'; observed: Child }
  | { do: 'Update'; child: Child; observed: Child }
  | { do: 'Scale'; observed: Workload; replicas: number; why: string }
  | { do: 'ClearMinReadySeconds'; observed: Workload }
  | { do: 'Delete'; observed: Child }
  /** Creates the budget if `state` is `Enforced`, and otherwise deletes it. Then it notes the state on the workload. */
  | {
      do: 'SetDisruptionBudget';
      observed: Workload;
      budget: DisruptionBudget;
      state: 'Enforced' | 'Lifted' | undefined;
    }
  /** With `force`, the pod is removed from the API without waiting for its node to confirm that it has stopped. */
  | { do: 'DeletePod'; observed: Pod; force: boolean };

/** A write to a workload that the user owns and that `scaleTargetRef` names. */
export type TargetAction =
  | { do: 'ScaleTarget'; namespace: string; ref: TargetRef; replicas: number }
  /** Scales the workload to one pod if it is still at zero. */
  | { do: 'ScaleTargetUpFromZero'; namespace: string; ref: TargetRef };

/** One write, with the event to record once it has succeeded. */
export type Action = (BrokerAction | KubeAction | TargetAction) & { event?: PlannedEvent };

/**
 * The result of planning one aspect of a resource: actions, which become one task, and a finding to report meanwhile.
 */
export interface Step {
  actions?: Action[];
  finding?: Finding;
}

/** Actions that run in order and stop at the first failure. Tasks do not depend on each other. */
export interface Task {
  /** The event type that the task belongs to, if any. */
  eventType?: string;
  actions: Action[];
}

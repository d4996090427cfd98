import type { GroupOffsets, NewTopic } from '../api/facts.ts';
import type { Child, Workload } from '../api/kubernetes.ts';

/** Becomes a Kubernetes event. */
export interface Note {
  type: 'Normal' | 'Warning';
  reason: string;
  message: string;
}

export const normal = (reason: string, message: string): Note => ({ type: 'Normal', reason, message });
export const warning = (reason: string, message: string): Note => ({ type: 'Warning', reason, message });

export type BrokerAction =
  { do: 'CreateTopic'; topic: NewTopic } | { do: 'Commit'; groupId: string; offsets: GroupOffsets };

/** An action on a child that exists fails if the child has changed since it was observed. */
export type KubeAction =
  | { do: 'Create'; child: Child }
  | { do: 'Update'; child: Child; observed: Child }
  | { do: 'Scale'; observed: Workload; replicas: number }
  | { do: 'Delete'; observed: Child };

/** One write, and the event that tells of it once it is done. */
export type Action = (BrokerAction | KubeAction) & { note?: Note };

/** Actions to take in order, stopping at the first that fails. Tasks do not depend on each other. */
export interface Task {
  /** The event type that it serves, if any. */
  eventType?: string;
  actions: Action[];
}

import type { Pod } from '../../src/api/kubernetes.ts';
import { loopback } from '../ports.ts';

export type ContainerStatus = NonNullable<NonNullable<Pod['status']>['containerStatuses']>[number];

export function timestamp(): string {
  return new Date().toISOString().replace(/\.\d+/, '');
}

export function phaseOf(containers: ContainerStatus[]): string {
  if (containers.every(({ state }) => state?.terminated)) {
    return containers.every(({ state }) => state?.terminated?.exitCode === 0) ? 'Succeeded' : 'Failed';
  }
  const neverRan = ({ state, lastState }: ContainerStatus) => state?.waiting && !lastState?.terminated;
  return containers.some(neverRan) ? 'Pending' : 'Running';
}

/** A strategic merge patch for a pod's status, which leaves the conditions of others in place. */
export function statusPatch(containers: ContainerStatus[], startTime: string, readyChanged: string) {
  const ready = containers.every((container) => container.ready);
  const readiness = {
    status: ready ? 'True' : 'False',
    reason: ready ? null : 'ContainersNotReady',
    lastTransitionTime: readyChanged,
  };
  return {
    phase: phaseOf(containers),
    startTime,
    hostIP: loopback,
    podIP: loopback,
    containerStatuses: containers,
    conditions: [
      { type: 'Initialized', status: 'True', lastTransitionTime: startTime },
      { type: 'ContainersReady', ...readiness },
      { type: 'Ready', ...readiness },
    ],
  };
}

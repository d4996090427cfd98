/** Pod specs are most of what a cache would hold, and no plan reads them. */
import type { Pod, Workload } from '../api/kubernetes.ts';

export function slimWorkload(workload: Workload): Workload {
  return { ...workload, spec: { replicas: workload.spec?.replicas, selector: {}, template: {} } };
}

export function slimPod(pod: Pod): Pod {
  const { phase, conditions, containerStatuses, initContainerStatuses } = pod.status ?? {};
  return {
    ...pod,
    spec: { nodeName: pod.spec?.nodeName, containers: [] },
    status: { phase, conditions, containerStatuses, initContainerStatuses },
  };
}

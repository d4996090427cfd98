/** Pod specs are most of what a cache would hold, and no plan reads them. */
import type { Autoscaler, Node, Pod, Workload } from '../api/kubernetes.ts';
import { consumerIn } from '../plan/pods.ts';

const CONSUMER_MARK = [{ name: 'OCG_ORDERING' }];

export function slimWorkload(workload: Workload): Workload {
  return { ...workload, spec: { replicas: workload.spec?.replicas, selector: {}, template: {} } };
}

export function slimPod(pod: Pod): Pod {
  const { phase, conditions, containerStatuses, initContainerStatuses, podIP, hostIP } = pod.status ?? {};
  const consumer = consumerIn(pod);
  return {
    ...pod,
    spec: { nodeName: pod.spec?.nodeName, containers: consumer ? [{ name: consumer.name, env: CONSUMER_MARK }] : [] },
    status: { phase, conditions, containerStatuses, initContainerStatuses, podIP, hostIP },
  };
}

/** Keeps only the condition that the control plane sets when a node stops reporting. */
export function slimNode({ metadata: { name, uid, resourceVersion }, status }: Node): Node {
  const conditions = status?.conditions?.filter((it) => it.type === 'Ready' && it.status === 'Unknown');
  return { metadata: { name, uid, resourceVersion }, status: { conditions } };
}

export function slimAutoscaler({ metadata: { namespace, name, uid, resourceVersion }, spec }: Autoscaler): Autoscaler {
  return {
    metadata: { namespace, name, uid, resourceVersion },
    spec: { scaleTargetRef: spec.scaleTargetRef, maxReplicas: 0 },
  };
}

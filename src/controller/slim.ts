/** Pod specs are most of what a cache would hold, and plans read only a few variables of them. */
import type { Autoscaler, Node, Pod, Workload } from '../api/kubernetes.ts';
import { consumerIn, READ_BACK } from '../plan/pods.ts';

function slimContainers(spec: Pod['spec']) {
  const consumer = consumerIn(spec);
  const env = consumer?.env?.filter(({ name }) => READ_BACK.some((it) => it === name));
  return consumer ? [{ name: consumer.name, env }] : [];
}

export function slimWorkload(workload: Workload): Workload {
  const template = { spec: { containers: slimContainers(workload.spec?.template.spec) } };
  return { ...workload, spec: { replicas: workload.spec?.replicas, selector: {}, template } };
}

export function slimPod(pod: Pod): Pod {
  const { phase, conditions, containerStatuses, initContainerStatuses, podIP, podIPs, hostIP } = pod.status ?? {};
  return {
    ...pod,
    spec: { nodeName: pod.spec?.nodeName, containers: slimContainers(pod.spec) },
    status: { phase, conditions, containerStatuses, initContainerStatuses, podIP, podIPs, hostIP },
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

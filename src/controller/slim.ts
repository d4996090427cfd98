/**
 * Cuts Kubernetes objects down to the fields that plans read, before they are cached. Pod specs would otherwise take most
 * of the cache's memory, although plans read only a few environment variables from them.
 */
import type { Autoscaler, Node, Pod, Workload } from '../api/kubernetes.ts';
import { CLAIM_ANNOTATION, REVISION_ANNOTATION } from '../api/names.ts';
import { isDispatcher } from '../plan/children/dispatcher.ts';
import { consumerContainerOf, READ_BACK_VARIABLES } from '../plan/pods.ts';
import { isRecreate } from '../plan/rollout/strategy.ts';

const TEMPLATE_ANNOTATIONS = [CLAIM_ANNOTATION, REVISION_ANNOTATION];

function slimContainers(spec: Pod['spec']) {
  const consumer = consumerContainerOf(spec);
  if (!consumer) return [];
  const env = consumer.env?.filter(({ name }) => READ_BACK_VARIABLES.some((it) => it === name));
  return [{ name: consumer.name, env, ...(isDispatcher(consumer) && { image: consumer.image }) }];
}

export function slimWorkload(workload: Workload): Workload {
  const { metadata, spec } = workload.spec?.template ?? {};
  // The planner keeps the exact text of the template's claim, so that an upgrade replaces no pod.
  const kept = Object.entries(metadata?.annotations ?? {}).filter(([key]) => TEMPLATE_ANNOTATIONS.includes(key));
  const template = { metadata: { annotations: Object.fromEntries(kept) }, spec: { containers: slimContainers(spec) } };
  const strategy = isRecreate(workload) && { strategy: { type: 'Recreate' } };
  const { replicas, minReadySeconds } = workload.spec ?? {};
  return { ...workload, spec: { replicas, minReadySeconds, selector: {}, template, ...strategy } };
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

/** Keeps only the reference to the workload. `maxReplicas` is there because the type requires it. */
export function slimAutoscaler({ metadata: { namespace, name, uid, resourceVersion }, spec }: Autoscaler): Autoscaler {
  return {
    metadata: { namespace, name, uid, resourceVersion },
    spec: { scaleTargetRef: spec.scaleTargetRef, maxReplicas: 0 },
  };
}

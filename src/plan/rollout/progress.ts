/**
 * Reports a workload whose pods are not yet as it asks: refused by the API server, slow to start, or still being
 * replaced.
 */
import type { Pod, Workload } from '../../api/kubernetes.ts';
import { stalled, waiting, type Finding } from '../../model/finding.ts';
import { isActivePod, isReady, podProblemOf, revisionOf } from '../pods.ts';
import type { Timers } from '../timers.ts';

/** A StatefulSet's controller creates its pod at once, so a pod that is still missing after this long was refused. */
const POD_APPEARS_WITHIN_MS = 10_000;

/** Scaling up from zero is routine and may have to wait for a new node, so it is reported only after this long. */
const FIRST_POD_READY_WITHIN_MS = 120_000;

/** A Deployment reports refused pods in its status. A StatefulSet does not, and just stays without its pod. */
export function podsRefused(workload: Workload, pods: Pod[], timers: Timers): Finding | undefined {
  const command = `kubectl describe ${workload.kind.toLowerCase()} ${workload.metadata.name}`;
  const finding = stalled('PodsRefused', `the API server refuses its pods, by quota or policy: see ${command}`);
  if (workload.kind === 'StatefulSet') {
    if (!workload.spec?.replicas || pods.length > 0) return undefined;
    return timers.hasLasted(finding.reason, POD_APPEARS_WITHIN_MS) ? finding : undefined;
  }
  const isRefused = workload.status?.conditions?.some((it) => it.type === 'ReplicaFailure' && it.status === 'True');
  return isRefused ? finding : undefined;
}

/** Reports a workload that has asked for pods and has had no ready one for too long, as after scaling up from zero. */
export function slowStart(replicas: number, ready: number, timers: Timers): Finding | undefined {
  const finding = waiting('Starting', 'it has asked for pods, and none is ready: see kubectl describe pod');
  return replicas > 0 && ready === 0 && timers.hasLasted(finding.reason, FIRST_POD_READY_WITHIN_MS)
    ? finding
    : undefined;
}

/**
 * Returns a finding until all pods have the current template and `needed` of them are ready. Pods above that number
 * come and go with the load and are not waited for, because routine scaling is not a rollout.
 */
export function unfinishedRollout(
  workload: Workload,
  pods: Pod[],
  revision: string,
  needed: number,
): Finding | undefined {
  const staying = pods.filter(isActivePod);
  const current = staying.filter((pod) => revisionOf(pod) === revision);
  const ready = current.filter(isReady).length;
  const isComplete = current.length === staying.length && ready >= needed;
  if (isComplete && ready > 0) return undefined;
  const problem = current.map(podProblemOf).find(Boolean);
  if (problem || isComplete) return problem;
  return current.length < staying.length
    ? waiting('RollingOut', 'replacing its pods with those of the new template')
    : waiting('Starting', `waiting for the pods of ${workload.kind} ${workload.metadata.name} to be ready`);
}

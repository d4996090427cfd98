/** What the pods of one event type say about it. */
import type { Pod, Workload } from '../api/kubernetes.ts';
import { REVISION_ANNOTATION } from '../api/names.ts';
import { stalled, waiting, type Finding } from '../model/finding.ts';
import type { Timers } from './timers.ts';

/** A pod that is being deleted may still run, so only its phase can tell that it does not. */
export const mayRun = ({ status }: Pod) => status?.phase !== 'Succeeded' && status?.phase !== 'Failed';

export const isLeaving = ({ metadata }: Pod | Workload) => metadata.deletionTimestamp !== undefined;

const conditionOf = ({ status }: Pod, type: string) => status?.conditions?.find((condition) => condition.type === type);

export const isReady = (pod: Pod) => !isLeaving(pod) && conditionOf(pod, 'Ready')?.status === 'True';

export const revisionOf = (pod: Pod) => pod.metadata.annotations?.[REVISION_ANNOTATION];

/** The container that the operator has equipped, wherever an injector has put it. */
export const consumerIn = (spec: Pod['spec']) =>
  spec?.containers.find(({ env }) => env?.some(({ name }) => name === 'OCG_ORDERING'));

/** The variables that a plan reads back from pods and workloads. */
export const READ_BACK = ['OCG_ORDERING', 'OCG_KEY', 'OCG_ACCEPTS', 'OCG_GROUP_INSTANCE_ID'] as const;

/** The value that the consumer gets. The kubelet reads `$$` as one `$`. */
export function variableOf(spec: Pod['spec'], name: (typeof READ_BACK)[number]): string | undefined {
  const variable = consumerIn(spec)?.env?.find((it) => it.name === name);
  return variable?.value?.replaceAll('$$', '$');
}

/** Every address that is the pod's alone. A pod on the host's network shares the node's. */
export function ownAddresses({ status }: Pod): string[] {
  const addresses = [status?.podIP, ...(status?.podIPs ?? []).map(({ ip }) => ip)];
  return status?.podIP === status?.hostIP ? [] : addresses.filter((it) => it !== undefined);
}

/** Names one run of the pod's consumer, if it is running. */
export function processOf(pod: Pod): string | undefined {
  const status = pod.status?.containerStatuses?.find(({ name }) => name === consumerIn(pod.spec)?.name);
  return status?.state?.running && `${pod.metadata.uid ?? ''}/${status.restartCount}`;
}

/** How long each ready pod took to become so, in seconds, oldest pod first. After a restart, that is no longer known. */
export function startsOf(pods: Pod[]): number[] {
  const createdAt = ({ metadata }: Pod) => Date.parse(metadata.creationTimestamp ?? '');
  return pods
    .filter((pod) => isReady(pod) && !pod.status?.containerStatuses?.some(({ restartCount }) => restartCount > 0))
    .sort((one, other) => createdAt(one) - createdAt(other))
    .map((pod) => (Date.parse(conditionOf(pod, 'Ready')?.lastTransitionTime ?? '') - createdAt(pod)) / 1000)
    .filter((seconds) => seconds >= 0);
}

const STARTING = new Set(['ContainerCreating', 'PodInitializing']);

/** Why a pod is not coming up, if Kubernetes knows. Messages of containers stay out: they may hold anything. */
export function troubleOf(pod: Pod): Finding | undefined {
  const { name } = pod.metadata;
  // An evicted pod stays until someone deletes it, but its workload has replaced it.
  if (isReady(pod) || isLeaving(pod) || !mayRun(pod)) return undefined;
  if (conditionOf(pod, 'PodScheduled')?.reason === 'Unschedulable') {
    return waiting('Unschedulable', `pod ${name} fits on no node: see kubectl describe pod ${name}`);
  }
  const containers = [...(pod.status?.initContainerStatuses ?? []), ...(pod.status?.containerStatuses ?? [])];
  for (const { state, ready, restartCount } of containers) {
    const reason = state?.waiting?.reason;
    if (reason === 'CrashLoopBackOff' || (!ready && restartCount > 1)) {
      return waiting('CrashLoop', `pod ${name} keeps exiting: see kubectl logs --previous ${name}`);
    }
    if (reason && !STARTING.has(reason)) {
      return waiting('PodCannotStart', `pod ${name} cannot start (${reason}): see kubectl describe pod ${name}`);
    }
  }
  return undefined;
}

/** A Deployment tells of a refusal in its status. A StatefulSet just stays without its pod. */
export function refusalOf(workload: Workload, pods: Pod[], timers: Timers): Finding | undefined {
  const where = `kubectl describe ${workload.kind.toLowerCase()} ${workload.metadata.name}`;
  const finding = stalled('PodsRefused', `the API server refuses its pods, by quota or policy: see ${where}`);
  if (workload.kind === 'StatefulSet') {
    return workload.spec?.replicas && pods.length === 0 && timers.lasted(finding.reason, 10_000) ? finding : undefined;
  }
  const refused = workload.status?.conditions?.some((it) => it.type === 'ReplicaFailure' && it.status === 'True');
  return refused ? finding : undefined;
}

/** Waking from zero is routine, and may have to wait for a new node. */
const WAKES_WITHIN_MS = 120_000;

/** For a workload that may be at zero: it has asked for pods, and for too long none has been ready. */
export function slowStart(replicas: number, ready: number, timers: Timers): Finding | undefined {
  const finding = waiting('Starting', 'it has asked for pods, and none is ready: see kubectl describe pod');
  return replicas > 0 && ready === 0 && timers.lasted(finding.reason, WAKES_WITHIN_MS) ? finding : undefined;
}

/**
 * Whether the pods are those of the present template, and enough of them are ready. Pods above `needed` come and go with
 * the load, and do not count: routine scaling is not a rollout.
 */
export function rollout(workload: Workload, pods: Pod[], revision: string, needed: number): Finding | undefined {
  const staying = pods.filter((pod) => mayRun(pod) && !isLeaving(pod));
  const current = staying.filter((pod) => revisionOf(pod) === revision);
  const ready = current.filter(isReady).length;
  const complete = current.length === staying.length && ready >= needed;
  if (complete && ready > 0) return undefined;
  const trouble = current.map(troubleOf).find(Boolean);
  if (trouble || complete) return trouble;
  return current.length < staying.length
    ? waiting('RollingOut', 'replacing its pods with those of the new template')
    : waiting('Starting', `waiting for the pods of ${workload.kind} ${workload.metadata.name} to be ready`);
}

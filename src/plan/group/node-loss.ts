/** A pod on a silent node may still be running, so nothing replaces it unless a person or `failoverAfter` says so. */
import { milliseconds } from '../../api/duration.ts';
import type { Pod } from '../../api/kubernetes.ts';
import { warningEvent, type Step } from '../../model/action.ts';
import { stalled, waiting, type Finding } from '../../model/finding.ts';
import type { Observation } from '../../model/observation.ts';
import { claimOf, hasClaim } from '../claim.ts';
import type { EventTypeContext } from '../event-type-context.ts';
import { mayRun } from '../pods.ts';
import { isSelfAssigned } from './self-assigned.ts';

const nodeOf = (pod: Pod) => pod.spec?.nodeName ?? '';

export const silentSince = ({ silentNodes }: Observation, pod: Pod) => silentNodes?.get(nodeOf(pod));

export function onSilentNode(observed: Observation, pod: Pod, ending = ''): Finding | undefined {
  if (silentSince(observed, pod) === undefined) return undefined;
  const taint = `kubectl taint node ${nodeOf(pod)} node.kubernetes.io/out-of-service=nodeshutdown:NoExecute`;
  const message = `pod ${pod.metadata.name} may still be running on the silent node ${nodeOf(pod)}: once the node is off, release the pod with ${taint}${ending}`;
  return waiting('NodeSilent', message);
}

export function nodeLoss(situation: EventTypeContext): Step {
  const { observed, eventType, source, timers } = situation;
  if (!observed.silentNodes && eventType.failoverAfter !== undefined) {
    const message =
      "failoverAfter needs the operator to read Nodes: set the chart's readNodes, or remove failoverAfter";
    return { finding: stalled('NodesNotRead', message) };
  }
  // After a rename, the pod in the way has other labels.
  const inherited = source.value?.census.pods.filter(
    ({ metadata }) => metadata.namespace === observed.resource.metadata.namespace,
  );
  const pod = [...situation.pods, ...(inherited ?? [])].find(
    (it) => mayRun(it) && claimOf(it)?.alone && silentSince(observed, it) !== undefined,
  );
  if (!pod) return {};
  const { failoverAfter } = eventType;
  // The group of a pod that reads something else now is not watched.
  if (failoverAfter === undefined || (source.value && !hasClaim(pod, source.value.claim)))
    return { finding: onSilentNode(observed, pod) };

  const finding = onSilentNode(
    observed,
    pod,
    `, or wait for ${failoverAfter} of silence and for the broker to drop its member`,
  );
  // An empty group says nothing about a consumer that never joins it.
  if (source.value && (source.value.group.neverJoined || isSelfAssigned(situation, source.value))) return { finding };
  const due = timers.reached((silentSince(observed, pod) ?? Infinity) + milliseconds(failoverAfter));
  const census = source.value?.census;
  if (!due || !census || census.present.length + census.dead.length > 0) return { finding };
  const message = `Released pod ${pod.metadata.name}: node ${nodeOf(pod)} has been silent for ${failoverAfter}, and the broker has dropped its member`;
  return {
    actions: [{ do: 'DeletePod', observed: pod, force: true, note: warningEvent('FailedOver', message) }],
    finding,
  };
}

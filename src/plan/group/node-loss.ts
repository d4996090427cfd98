/**
 * Handles a Global pod on a silent node, which is a node that has stopped reporting to the API server. The pod may
 * still be running, so nothing replaces it unless a person or `failoverAfter` says so.
 */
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

/** A finding if the pod is on a silent node. `otherCure` is appended to its message. */
export function onSilentNode(observed: Observation, pod: Pod, otherCure = ''): Finding | undefined {
  if (silentSince(observed, pod) === undefined) return undefined;
  const taint = `kubectl taint node ${nodeOf(pod)} node.kubernetes.io/out-of-service=nodeshutdown:NoExecute`;
  const message = `pod ${pod.metadata.name} may still be running on the silent node ${nodeOf(pod)}: once the node is off, release the pod with ${taint}${otherCure}`;
  return waiting('NodeSilent', message);
}

export function planNodeLoss(context: EventTypeContext): Step {
  const { observed, eventType, timers } = context;
  const { failoverAfter } = eventType;
  const input = context.input.value;
  if (!observed.silentNodes && failoverAfter !== undefined) {
    const message =
      "failoverAfter needs the operator to read Nodes: set the chart's readNodes, or remove failoverAfter";
    return { finding: stalled('NodesNotRead', message) };
  }
  // After a rename, the old pod has other labels, so it is found only by its claim.
  const { namespace } = observed.resource.metadata;
  const podsByClaim = input?.ownership.pods.filter(({ metadata }) => metadata.namespace === namespace) ?? [];
  const pod = [...context.pods, ...podsByClaim].find(
    (it) => mayRun(it) && claimOf(it)?.alone && silentSince(observed, it) !== undefined,
  );
  if (!pod) return {};
  // If the pod reads something else than the event type now does, its group is not observed, so no failover is safe.
  const hasOtherClaim = input !== undefined && !hasClaim(pod, input.claim);
  if (failoverAfter === undefined || hasOtherClaim) return { finding: onSilentNode(observed, pod) };

  const otherCure = `, or wait for ${failoverAfter} of silence and for the broker to drop its member`;
  const finding = onSilentNode(observed, pod, otherCure);
  // An empty group says nothing about a consumer that never joins it.
  if (input && (input.group.neverJoined || isSelfAssigned(context, input))) return { finding };
  const isDue = timers.hasReached((silentSince(observed, pod) ?? Infinity) + milliseconds(failoverAfter));
  const isGroupEmpty = input?.ownership.live.length === 0 && input.ownership.dead.length === 0;
  if (!isDue || !isGroupEmpty) return { finding };
  const message = `Released pod ${pod.metadata.name}: node ${nodeOf(pod)} has been silent for ${failoverAfter}, and the broker has dropped its member`;
  return {
    actions: [{ do: 'DeletePod', observed: pod, force: true, event: warningEvent('FailedOver', message) }],
    finding,
  };
}

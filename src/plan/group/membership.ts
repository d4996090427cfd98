/** Looks after the members of an event type's group while it runs. */
import { keyOf } from '../../api/resource.ts';
import { isWeaker } from '../../api/spec.ts';
import { storedEventType } from '../../api/status.ts';
import type { Step } from '../action.ts';
import { breaksOrder, stalled, waiting, type Finding } from '../finding.ts';
import { isReady } from '../pods.ts';
import type { Situation, Source } from '../situation.ts';
import { foreignMembers } from './gate.ts';
import { silentSince } from './node-loss.ts';

/** An application without a readiness probe is called ready while it starts. */
const JOIN_WITHIN_MS = 45_000;

/**
 * Spares a successor the session timeout. What a silent node last said of its containers proves nothing, and
 * `failoverAfter` relies on the broker's own verdict, so nothing is evicted then.
 */
function evictions({ observed }: Situation, { claim, census }: Source): Step {
  if (!observed.platform.keepsDeadMembers) return {};
  if (census.pods.some((pod) => silentSince(observed, pod) !== undefined)) return {};
  return { actions: census.dead.map((member) => ({ do: 'Evict', groupId: claim.group, member })) };
}

/** A second consumer is reported, and is never a reason to stop ours. */
function company({ observed, eventType }: Situation, { claim, census, group }: Source): Finding | undefined {
  if (!claim.alone || census.pods.length === 0) return undefined;
  if (census.pods.length > 1) {
    const names = census.pods.map(keyOf).sort().slice(0, 3).join(', ');
    const message = `pods ${names} read as one Global group: delete any copy, and turn on the chart's admissionPolicy`;
    return breaksOrder(waiting('SecondPod', message));
  }
  // A rebalance hides topics, and shows dead members as alive until it ends, so it changes no verdict.
  const reported = storedEventType(observed.resource.status, eventType.name)?.reason;
  const sure = !group.rebalancing || reported === 'ForeignMember';
  return sure && census.strangers.length > 0 ? foreignMembers(claim.group, census.strangers) : undefined;
}

/** Where the first consumer to attach decides how a group shares out records, it may choose a way that keeps less order. */
function looseness({ eventType: { ordering } }: Situation, { claim, group }: Source): Finding | undefined {
  const loose = group.members.find(({ keeps = ordering }) => isWeaker(keeps, ordering));
  const message = `consumer "${loose?.clientId ?? ''}" is attached to "${claim.group}" in a way that does not keep ${ordering} order: stop it, or make it use OCG_SUBSCRIPTION_TYPE`;
  return loose && breaksOrder(stalled('WrongSubscriptionType', message));
}

function idleness({ pods, target, timers, advice }: Situation, { claim, census }: Source): Finding | undefined {
  if (!pods.some(isReady) && !target?.value?.ready) return undefined;
  if (census.present.length > 0) {
    // A Global pod's member must be seen while it lives, to be known for dead later.
    if (claim.alone && census.sightings.size === 0) timers.lasted('Unsighted', JOIN_WITHIN_MS, 'closely');
    return advice?.state.reason === 'NotCommitting' ? waiting('NotCommitting', advice.state.message) : undefined;
  }
  const message = `its pods are ready, but none has joined group "${claim.group}": check that the application uses OCG_GROUP_ID and OCG_TOPIC, or that the spec names its own`;
  const overdue = timers.lasted('NotJoined', JOIN_WITHIN_MS, claim.alone ? 'closely' : 'at the end');
  return overdue ? { ...waiting('NotJoined', message), order: 'Unknown' } : undefined;
}

export function membership(situation: Situation, source: Source): Step[] {
  return [
    evictions(situation, source),
    { finding: looseness(situation, source) },
    { finding: company(situation, source) },
    { finding: idleness(situation, source) },
  ];
}

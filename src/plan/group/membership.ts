/** Looks after the members of an event type's group while it runs. */
import { keyOf } from '../../api/resource.ts';
import { isWeaker } from '../../api/spec.ts';
import { storedEventType } from '../../api/status.ts';
import type { Step } from '../../model/action.ts';
import { hasOffsets, keepsDeadMembers } from '../../model/broker-model.ts';
import { breaksOrder, stalled, waiting, type Finding } from '../../model/finding.ts';
import type { EventTypeContext, Source } from '../event-type-context.ts';
import { foreignMembers } from './gate.ts';
import { silentSince } from './node-loss.ts';
import {
  hasReadyPods,
  hasStoppedCommitting,
  isSelfAssigned,
  JOIN_WITHIN_MS,
  needsMembership,
} from './self-assigned.ts';

/** A commit starts no plan, so pods that have not joined are looked at this often, in case they commit without joining. */
const LOOK_FOR_COMMITS_MS = 15_000;

/**
 * Spares a successor the session timeout. What a silent node last said of its containers proves nothing, and
 * `failoverAfter` relies on the broker's own verdict, so nothing is evicted then.
 */
function evictions({ observed }: EventTypeContext, { claim, census }: Source): Step {
  if (!keepsDeadMembers(observed.driver)) return {};
  if (census.pods.some((pod) => silentSince(observed, pod) !== undefined)) return {};
  return { actions: census.dead.map((member) => ({ do: 'Evict', groupId: claim.group, member })) };
}

/** A second consumer is reported, and is never a reason to stop ours. */
function company({ observed, eventType }: EventTypeContext, { claim, census, group }: Source): Finding | undefined {
  if (!claim.alone || census.pods.length === 0) return undefined;
  if (census.pods.length > 1) {
    const names = census.pods.map(keyOf).sort().slice(0, 3).join(', ');
    const message = `pods ${names} read as one Global group: delete any copy, and turn on the chart's admissionPolicy`;
    return breaksOrder(waiting('SecondPod', message));
  }
  // A rebalance hides topics, and shows dead members as alive until it ends, so it changes no verdict.
  const reported = storedEventType(observed.resource.status, eventType.name)?.reason;
  const sure = !group.rebalancing || reported === 'ForeignMember';
  return sure && census.foreignMembers.length > 0 ? foreignMembers(claim.group, census.foreignMembers) : undefined;
}

/** Where the first consumer to attach decides how a group shares out records, it may choose a way that keeps less order. */
function looseness({ eventType: { ordering } }: EventTypeContext, { claim, group }: Source): Finding | undefined {
  const loose = group.members.find(({ keeps = ordering }) => isWeaker(keeps, ordering));
  const message = `consumer "${loose?.clientId ?? ''}" is attached to "${claim.group}" in a way that does not keep ${ordering} order: stop it, or make it use OCG_SUBSCRIPTION_TYPE`;
  return loose && breaksOrder(stalled('WrongSubscriptionType', message));
}

function idleness(situation: EventTypeContext, source: Source): Finding | undefined {
  const { observed, timers, advice } = situation;
  const { claim, census } = source;
  const selfAssigned = isSelfAssigned(situation, source);
  if (!hasReadyPods(situation)) return undefined;
  if (census.present.length > 0) {
    // A Global pod's member must be seen while it lives, to be known for dead later.
    if (claim.alone && census.sightings.size === 0) timers.lasted('Unsighted', JOIN_WITHIN_MS, 'closely');
    return advice?.state.reason === 'NotCommitting' ? waiting('NotCommitting', advice.state.message) : undefined;
  }
  if (selfAssigned) {
    // With nothing to read, a consumer that has stopped cannot be told from an idle one, and loses nothing.
    const isStuck = advice?.state.reason === 'NotCommitting' || advice?.state.reason === 'StuckPartition';
    if (!isStuck || !hasStoppedCommitting(situation, source)) return needsMembership(situation);
  } else if (!timers.lasted('NotJoined', JOIN_WITHIN_MS, claim.alone ? 'closely' : 'at the end')) {
    return undefined;
  }
  if (hasOffsets(observed.driver)) timers.reached(observed.now + LOOK_FOR_COMMITS_MS);
  const message = `its pods are ready, but none has joined group "${claim.group}": check that the application uses OCG_GROUP_ID and OCG_TOPIC, or that the spec names its own`;
  return { ...waiting('NotJoined', message), order: 'Unknown' };
}

export function membership(situation: EventTypeContext, source: Source): Step[] {
  return [
    evictions(situation, source),
    { finding: looseness(situation, source) },
    { finding: company(situation, source) },
    { finding: idleness(situation, source) },
  ];
}

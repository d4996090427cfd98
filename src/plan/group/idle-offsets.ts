/**
 * Renews the offsets of an idle group so that they do not expire. Kafka deletes a group's offsets on a topic that no
 * member has read for `offsets.retention.minutes`, which is seven days by default.
 */
import { isUnderWay } from '../../api/offset-request.ts';
import type { Step } from '../../model/action.ts';
import { hasOffsets } from '../../model/broker-model.ts';
import { shortDigest } from '../children/naming.ts';
import { replicasOf } from '../children/workload.ts';
import type { EventTypeContext, ObservedInput } from '../event-type-context.ts';
import { mayRun } from '../pods.ts';
import { sizeOf } from '../size.ts';
import { membersOnClaim } from './member-ownership.ts';

/**
 * While there are pods, offsets are renewed only after they have not moved for this long. A pod may be about to join,
 * or may commit without being a member, and the renewal must not race with it. But a pod that does neither for this
 * long may go on like that for days, as in a crash loop, and its offsets must outlast that.
 */
const UNMOVED_FOR_MS = 30_000;
/** The time of the next renewal is known only after this one, so another plan must follow to set that timer. */
const FOLLOW_UP_MS = 5000;

/**
 * Whether the event type has no pod and is not about to get one. One that is stopped for a growth does not count,
 * because the growth moves its offsets.
 */
function staysAtZero(
  { eventType, pods, workload, target, recommendation, stored, stoppedForGrowth }: EventTypeContext,
  { limits }: ObservedInput,
): boolean {
  const replicas = target?.value?.replicas ?? replicasOf(workload);
  if (stoppedForGrowth || isUnderWay(stored?.offsetMove)) return false;
  if (replicas > 0 || pods.some(mayRun) || target?.value?.ready) return false;
  return sizeOf(eventType, limits, 0, recommendation).replicas === 0;
}

export function renewIdleOffsets(context: EventTypeContext, input: ObservedInput): Step {
  const { observed, timers } = context;
  const { claim, group } = input;
  const offsets = claim.topics.flatMap((topic) => group.committed.get(topic) ?? []);
  if (!hasOffsets(observed.driver) || offsets.length === 0) return {};
  if (membersOnClaim(claim, group).length > 0) return {};

  // Kafka counts the retention differently once the group has members, so their coming or going calls for a renewal.
  const fingerprint = shortDigest([claim.cluster, claim.topics, group.members.length > 0]);
  const lastRenewal = observed.reconcileState.offsetRenewals.get(claim.group);
  if (lastRenewal?.mark === fingerprint && !timers.hasReached(lastRenewal.renewAt)) return {};
  if (!staysAtZero(context, input) && !timers.hasLasted(`Unmoved ${shortDigest(offsets)}`, UNMOVED_FOR_MS)) return {};
  timers.planAgainAt(observed.now + FOLLOW_UP_MS);
  return { actions: [{ do: 'KeepOffsets', groupId: claim.group, topics: claim.topics, mark: fingerprint }] };
}

/** Kafka drops a group's offsets on a topic that no member has read for `offsets.retention.minutes`, by default seven days. */
import type { Step } from '../../model/action.ts';
import { hasOffsets } from '../../model/broker-model.ts';
import { digest } from '../children/naming.ts';
import { replicasOf } from '../children/workload.ts';
import type { EventTypeContext, Source } from '../event-type-context.ts';
import { mayRun } from '../pods.ts';
import { sizeOf } from '../size.ts';

/**
 * A pod may be about to join, or commit without being a member, and must not be raced. One that does neither for this
 * long may go on so for days, as in a crash loop, and its offsets must outlast that.
 */
const STILL_FOR_MS = 30_000;
/** Only the renewal tells when the next is due, so one more plan must follow it to set that timer. */
const FOLLOW_UP_MS = 5000;

/** Whether it has no pod and is not about to get one. A growth moves the offsets of the readers that it has stopped. */
function isAtRest(
  { eventType, pods, workload, target, advice, stoppedFor }: EventTypeContext,
  { room }: Source,
): boolean {
  const replicas = target?.value?.replicas ?? replicasOf(workload);
  if (stoppedFor || replicas > 0 || pods.some(mayRun) || target?.value?.ready) return false;
  return sizeOf(eventType, room, 0, advice).replicas === 0;
}

export function keepOffsets(situation: EventTypeContext, source: Source): Step {
  const { observed, timers } = situation;
  const { claim, group } = source;
  const offsets = claim.topics.flatMap((topic) => group.committed.get(topic) ?? []);
  if (!hasOffsets(observed.driver) || offsets.length === 0) return {};
  // A member whose topics a rebalance hides may be on ours.
  const isRead = group.members.some(
    ({ topics }) => topics.length === 0 || topics.some((topic) => claim.topics.includes(topic)),
  );
  if (isRead) return {};

  // Kafka counts the retention differently once the group has members, so their coming or going calls for a renewal.
  const mark = digest(JSON.stringify([claim.cluster, claim.topics, group.members.length > 0]), 12);
  const kept = observed.memory.kept.get(claim.group);
  const unmoved = `Unmoved ${digest(JSON.stringify(offsets), 12)}`;
  if (kept?.mark === mark && !timers.reached(kept.renewAt)) return {};
  if (!isAtRest(situation, source) && !timers.lasted(unmoved, STILL_FOR_MS)) return {};
  timers.reached(observed.now + FOLLOW_UP_MS);
  return { actions: [{ do: 'KeepOffsets', groupId: claim.group, topics: claim.topics, mark }] };
}

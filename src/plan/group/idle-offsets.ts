/** Kafka drops the offsets of a group that has been empty for seven days, unless they were committed to last. */
import type { Step } from '../action.ts';
import { digest } from '../children/naming.ts';
import { isReady } from '../pods.ts';
import type { Situation, Source } from '../situation.ts';

/** A member that came and went unseen may have committed the same offsets again, without their retention. */
const RENEW_EVERY_MS = 6 * 3600_000;
/** A ready pod may commit without being a member, and must not be raced. */
const STILL_FOR_MS = 90_000;

export function keepOffsets({ observed, pods, target, timers }: Situation, { claim, group }: Source): Step {
  const offsets = claim.topics.flatMap((topic) => group.committed.get(topic) ?? []);
  if (!observed.platform.hasOffsets || group.members.length > 0 || offsets.length === 0) return {};
  const period = Math.floor(observed.now / RENEW_EVERY_MS);
  timers.reached((period + 1) * RENEW_EVERY_MS);
  const mark = digest(JSON.stringify([claim, offsets, period]), 12);
  if (observed.memory.kept.get(claim.group)?.mark === mark) return {};
  if ((pods.some(isReady) || target?.value?.ready) && !timers.lasted(mark, STILL_FOR_MS)) return {};
  return { actions: [{ do: 'KeepOffsets', groupId: claim.group, topics: claim.topics, mark }] };
}

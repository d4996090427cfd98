/** What must be out of the way before a workload may have pods. */
import type { GroupFacts, Member } from '../api/facts.ts';
import type { Pod, Workload } from '../api/kubernetes.ts';
import { keyOf } from '../api/resource.ts';
import { claimOf, overlaps, type Claim } from './claim.ts';
import { breaksOrder, waiting, type Finding } from './finding.ts';
import { mayRun } from './pods.ts';

/**
 * Any other workload on the claim is in the way, even one without pods. A Global workload is made empty and grown in a
 * later pass, so of two that race, at least one sees the other.
 */
export function predecessor(claim: Claim, claimants: (Workload | Pod)[], own?: Workload): Finding | undefined {
  const found = claimants.find((claimant) => {
    const other = claimOf(claimant);
    if (!other || !overlaps(claim, other) || !(claim.alone || other.alone)) return false;
    return claimant.kind === 'Pod' ? mayRun(claimant) : claimant.metadata.uid !== own?.metadata.uid;
  });
  if (!found) return undefined;
  const what = `${found.kind} ${keyOf(found)}`;
  return waiting('HandingOver', `waiting for ${what} to go, since it reads as group "${claim.group}" too`);
}

/** A member whose topics a rebalance hides may be on any. */
export function membersOn({ topics }: Claim, { members }: GroupFacts): Member[] {
  return members.filter((member) => member.topics.length === 0 || member.topics.some((it) => topics.includes(it)));
}

export function occupant(claim: Claim, group: GroupFacts, instanceId: string): Finding | undefined {
  const members = membersOn(claim, group);
  const stranger = members.find((member) => member.instanceId !== instanceId);
  if (stranger) {
    const who = `client "${stranger.clientId}" at ${stranger.host}`;
    return breaksOrder(waiting('ForeignMember', `${who} is in group "${claim.group}" and is not our pod: stop it`));
  }
  const message = `waiting for the broker to drop the last pod from group "${claim.group}"`;
  return members.length > 0 ? waiting('HandingOver', message) : undefined;
}

/** What must be out of the way before a workload may have pods. */
import type { Member } from '../../api/facts.ts';
import { keyOf } from '../../api/resource.ts';
import type { Action, Step } from '../action.ts';
import { claimOf, holds, overlaps } from '../claim.ts';
import { breaksOrder, waiting, type Checked, type Finding } from '../finding.ts';
import { mayRun } from '../pods.ts';
import type { Situation, Source } from '../situation.ts';
import { onSilentNode } from './node-loss.ts';
import { startOffsets, uncommittable } from './start-offsets.ts';

const MEMBERS_NAMED = 3;

/**
 * Any other workload on the claim is in the way, even one without pods. A Global workload is made empty and grown in a
 * later pass, so of two that race, at least one sees the other.
 */
function predecessor({ observed, workload }: Situation, { claim }: Source): Finding | undefined {
  const found = observed.claimants.filter((claimant) => {
    const other = claimOf(claimant);
    if (!other || !overlaps(claim, other) || !(claim.alone || other.alone)) return false;
    return claimant.kind === 'Pod' ? mayRun(claimant) : claimant.metadata.uid !== workload?.metadata.uid;
  });
  const [first] = found;
  if (!first) return undefined;
  return (
    found.map((it) => (it.kind === 'Pod' ? onSilentNode(observed, it) : undefined)).find(Boolean) ??
    waiting(
      'HandingOver',
      `waiting for ${first.kind} ${keyOf(first)} to go, since it reads as group "${claim.group}" too`,
    )
  );
}

export function foreignMembers(groupId: string, strangers: Member[]): Finding {
  const clients = [...new Set(strangers.map(({ clientId, host }) => `"${clientId}" at ${host}`))].sort();
  const message = `group "${groupId}" has a member that is not our pod, among the clients ${clients.slice(0, MEMBERS_NAMED).join(', ')}: stop it`;
  return breaksOrder(waiting('ForeignMember', message));
}

function occupant({ claim, census }: Source): Finding | undefined {
  if (claim.alone && census.present.length > 0) return foreignMembers(claim.group, census.present);
  const message = `waiting for the broker to drop the last pod from group "${claim.group}"`;
  return census.dead.length > 0 ? waiting('HandingOver', message) : undefined;
}

/** The writes that must come before the first pod, or what it waits for. */
export function admit(situation: Situation, source: Source): Checked<Action[]> {
  const { claim, group, topics } = source;
  const obstacle = predecessor(situation, source) ?? occupant(source);
  if (obstacle) return { finding: obstacle };
  const offsets = startOffsets(situation.eventType.startFrom, topics, group, situation.workload !== undefined);
  if (offsets.finding) return offsets;
  if (offsets.value.size === 0) return { value: [] };
  if (group.members.length === 0 || situation.observed.platform.positionsWhileRunning)
    return { value: [{ do: 'Commit', groupId: claim.group, offsets: offsets.value }] };
  const finding = uncommittable(claim.group, topics, group);
  return finding ? { finding } : { value: [] };
}

/** Where a group can be given a position while it runs, one that is missing is made at once, as after someone has deleted it. */
export function restorePositions({ observed, eventType, workload }: Situation, { claim, topics, group }: Source): Step {
  const offsets =
    workload && observed.platform.positionsWhileRunning
      ? startOffsets(eventType.startFrom, topics, group, true).value
      : undefined;
  return offsets?.size && workload && holds(workload, claim)
    ? { actions: [{ do: 'Commit', groupId: claim.group, offsets }] }
    : {};
}

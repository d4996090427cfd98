/** What must be out of the way before a workload may have pods. */
import { isPod, isWorkload } from '../../api/kubernetes.ts';
import { keyOf } from '../../api/resource.ts';
import type { Action, Step } from '../../model/action.ts';
import type { GroupMember } from '../../model/broker-facts.ts';
import { positionsWhileRunning } from '../../model/broker-model.ts';
import { breaksOrder, waiting, type Checked, type Finding } from '../../model/finding.ts';
import { eventTypeOf } from '../children/naming.ts';
import { claimOf, hasClaim, overlaps, type Claim } from '../claim.ts';
import type { EventTypeContext, Source } from '../event-type-context.ts';
import { mayRun } from '../pods.ts';
import { onSilentNode } from './node-loss.ts';
import { dueOffsets, startOffsets, uncommittable } from './start-offsets.ts';

const MEMBERS_NAMED = 3;

/**
 * Any other workload on the claim is in the way, even one without pods. A Global workload is made empty and grown in a
 * later pass, so of two that race, at least one sees the other.
 */
export function predecessor({ observed, workload }: EventTypeContext, claim: Claim): Finding | undefined {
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

/** After a hand-over, the old pods may read as another group, or under another name, and must end all the same. */
function formerSelf({ observed, eventType, workload }: EventTypeContext, { claim }: Source): Finding | undefined {
  const { children, pods, resource } = observed;
  const others = new Set(resource.spec.eventTypes.map(({ name }) => name).filter((name) => name !== eventType.name));
  const found = [...pods.filter(mayRun), ...children.filter(isWorkload)].find((it) => {
    const former = claimOf(it);
    if (!former || it === workload || hasClaim(it, claim) || others.has(eventTypeOf(it) ?? '')) return false;
    const isRelated = former.group === claim.group || former.topics.some((topic) => claim.topics.includes(topic));
    return eventTypeOf(it) === eventType.name || isRelated;
  });
  if (!found) return undefined;
  const silent = isPod(found) ? onSilentNode(observed, found) : undefined;
  return silent ?? waiting('HandingOver', `waiting for ${found.kind ?? ''} ${found.metadata.name} to go`);
}

export function foreignMembers(groupId: string, strangers: GroupMember[]): Finding {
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
export function admit(situation: EventTypeContext, source: Source): Checked<Action[]> {
  const obstacle = predecessor(situation, source.claim) ?? formerSelf(situation, source) ?? occupant(source);
  return obstacle ? { finding: obstacle } : firstOffsets(situation, source);
}

/** Without them, a client that defaults to `latest` would skip records. */
export function firstOffsets(situation: EventTypeContext, { claim, group, topics }: Source): Checked<Action[]> {
  const { eventType, workload, stored } = situation;
  const readBefore = workload !== undefined || stored?.reads !== undefined;
  const due = dueOffsets(situation);
  if (due.finding) return due;
  const offsets = startOffsets(eventType.startFrom, topics, group, readBefore, due.value);
  if (offsets.finding) return offsets;
  if (offsets.value.size === 0) return { value: [] };
  if (group.members.length === 0 || positionsWhileRunning(situation.observed.driver))
    return { value: [{ do: 'Commit', groupId: claim.group, offsets: offsets.value }] };
  const finding = uncommittable(claim.group, topics, group);
  return finding ? { finding } : { value: [] };
}

/** Where a group can be given a position while it runs, one that is missing is made at once, as after someone has deleted it. */
export function restorePositions(
  { observed, eventType, workload }: EventTypeContext,
  { claim, topics, group }: Source,
): Step {
  const offsets =
    workload && positionsWhileRunning(observed.driver)
      ? startOffsets(eventType.startFrom, topics, group, true).value
      : undefined;
  return offsets?.size && workload && hasClaim(workload, claim)
    ? { actions: [{ do: 'Commit', groupId: claim.group, offsets }] }
    : {};
}

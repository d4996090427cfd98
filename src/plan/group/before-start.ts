/**
 * What must happen before a workload gets its first pod. Earlier pods and other consumers that it must not run beside
 * have to be gone, and its group must have offsets to start from.
 */
import { isPod, isWorkload } from '../../api/kubernetes.ts';
import { keyOf } from '../../api/resource.ts';
import type { Action, Step } from '../../model/action.ts';
import { canSetPositionWithMembers } from '../../model/broker-model.ts';
import { waiting, type Checked, type Finding } from '../../model/finding.ts';
import { eventTypeOf } from '../children/naming.ts';
import { claimOf, hasClaim, overlaps, type Claim } from '../claim.ts';
import type { EventTypeContext, ObservedInput } from '../event-type-context.ts';
import { mayRun } from '../pods.ts';
import { foreignMemberFinding } from './member-ownership.ts';
import { onSilentNode } from './node-loss.ts';
import { commitBlockedByMembers, handOverStarts, startOffsets } from './start-offsets.ts';

/**
 * Finds another workload or pod with an overlapping claim, where either side must be alone. Even a workload without
 * pods counts. A Global workload is created empty and scaled up in a later plan, so of two that race, at least one sees
 * the other.
 */
export function conflictingClaimant({ observed, workload }: EventTypeContext, claim: Claim): Finding | undefined {
  const conflicting = observed.claimants.filter((claimant) => {
    const other = claimOf(claimant);
    if (!other || !overlaps(claim, other) || !(claim.alone || other.alone)) return false;
    return claimant.kind === 'Pod' ? mayRun(claimant) : claimant.metadata.uid !== workload?.metadata.uid;
  });
  const [first] = conflicting;
  if (!first) return undefined;
  const silent = conflicting.map((it) => (it.kind === 'Pod' ? onSilentNode(observed, it) : undefined)).find(Boolean);
  const message = `waiting for ${first.kind} ${keyOf(first)} to go, since it reads as group "${claim.group}" too`;
  return silent ?? waiting('HandingOver', message);
}

/**
 * Finds pods or a workload from before a hand-over. They must end first, even if they have another group or another
 * name.
 */
function remainsOfOldInput(
  { observed, eventType, workload }: EventTypeContext,
  { claim }: ObservedInput,
): Finding | undefined {
  const { children, pods, resource } = observed;
  const otherEventTypes = new Set(
    resource.spec.eventTypes.map(({ name }) => name).filter((name) => name !== eventType.name),
  );
  const found = [...pods.filter(mayRun), ...children.filter(isWorkload)].find((object) => {
    const former = claimOf(object);
    if (!former || object === workload || hasClaim(object, claim) || otherEventTypes.has(eventTypeOf(object) ?? ''))
      return false;
    const isRelated = former.group === claim.group || former.topics.some((topic) => claim.topics.includes(topic));
    return eventTypeOf(object) === eventType.name || isRelated;
  });
  if (!found) return undefined;
  const silent = isPod(found) ? onSilentNode(observed, found) : undefined;
  return silent ?? waiting('HandingOver', `waiting for ${found.kind ?? ''} ${found.metadata.name} to go`);
}

/**
 * Finds a member that must leave the group before the first pod starts. That is the member of a pod that has ended or,
 * for a Global event type, any member on its topics.
 */
function remainingMember({ claim, ownership }: ObservedInput): Finding | undefined {
  if (claim.alone && ownership.live.length > 0) return foreignMemberFinding(claim.group, ownership.live);
  const message = `waiting for the broker to drop the last pod from group "${claim.group}"`;
  return ownership.dead.length > 0 ? waiting('HandingOver', message) : undefined;
}

/** The actions that must come before the first pod, or what the start is waiting for. */
export function prepareStart(context: EventTypeContext, input: ObservedInput): Checked<Action[]> {
  const obstacle =
    conflictingClaimant(context, input.claim) ?? remainsOfOldInput(context, input) ?? remainingMember(input);
  return obstacle ? { finding: obstacle } : commitStartOffsets(context, input);
}

/**
 * Commits the offsets that the group lacks. Without them, a client whose `auto.offset.reset` is `latest` would skip
 * records.
 */
export function commitStartOffsets(
  context: EventTypeContext,
  { claim, group, topics }: ObservedInput,
): Checked<Action[]> {
  const { eventType, workload, stored } = context;
  const hasReadBefore = workload !== undefined || stored?.reads !== undefined;
  const starts = handOverStarts(context);
  if (starts.finding) return starts;
  const offsets = startOffsets(eventType.startFrom, topics, group, hasReadBefore, starts.value);
  if (offsets.finding) return offsets;
  if (offsets.value.size === 0) return { value: [] };
  if (group.members.length === 0 || canSetPositionWithMembers(context.observed.driver)) {
    return { value: [{ do: 'Commit', groupId: claim.group, offsets: offsets.value }] };
  }
  const finding = commitBlockedByMembers(claim.group, topics, group);
  return finding ? { finding } : { value: [] };
}

/**
 * Where a group can be given a position while it runs, as on Pulsar, a missing position is created at once. That is
 * needed after someone has deleted a subscription.
 */
export function restorePositions(
  { observed, eventType, workload }: EventTypeContext,
  { claim, topics, group }: ObservedInput,
): Step {
  if (!workload || !canSetPositionWithMembers(observed.driver)) return {};
  const offsets = startOffsets(eventType.startFrom, topics, group, true).value;
  if (!offsets?.size || !hasClaim(workload, claim)) return {};
  return { actions: [{ do: 'Commit', groupId: claim.group, offsets }] };
}

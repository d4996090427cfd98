/** Gathers, for one event type, all that stands between an edit or a mishap and the loss or reordering of its records. */
import { eventTypeStateSchema, type EventTypeState } from '../api/event-type-state.ts';
import type { Step } from '../model/action.ts';
import { waiting } from '../model/finding.ts';
import { hasClaim } from './claim.ts';
import type { EventTypeContext, Source } from './event-type-context.ts';
import { guardOffsets } from './group/moved-offsets.ts';
import { countOvertaken } from './group/overtaken.ts';
import { isSelfAssigned } from './group/self-assigned.ts';
import { crossingOf } from './growth/crossing.ts';
import { planHandOver, type HandOverPlan } from './hand-over/hand-over.ts';
import { retiredUnread, watchRetired } from './hand-over/retired.ts';
import type { Restraints } from './restraints.ts';
import { reportCompaction, retentionNear } from './topics/retention.ts';

export interface Safeguards {
  steps: Step[];
  /** Warnings, which come after all that is said of the pods. */
  warnings: Step[];
  restraints: Restraints;
  /** What status must store, and under which name. */
  name: string;
  state: EventTypeState;
}

/** Once the group has offsets on a topic, where it was to start matters only until its new workload is made. */
function pendingStarts({ stored, workload }: EventTypeContext, { claim, group }: Source): EventTypeState['startAt'] {
  const isWatched = workload !== undefined && hasClaim(workload, claim);
  const pending = stored?.startAt?.filter(({ topic, unset }) => !group.committed.has(topic) || (unset && !isWatched));
  return pending?.length ? pending : undefined;
}

function guardSource(situation: EventTypeContext, source: Source) {
  const { state, startBlockedBy, ...offsets } = guardOffsets(situation, source);
  const crossing = crossingOf(situation, source);
  reportCompaction(situation, source);
  const { advice } = situation;
  const isBlocked = advice?.state.reason === 'OpenTransaction';
  return {
    steps: [offsets, { finding: crossing }],
    warnings: [
      { finding: retentionNear(situation, source) },
      { finding: isBlocked ? waiting('OpenTransaction', advice.state.message) : undefined },
    ],
    startBlockedBy: startBlockedBy ?? crossing,
    state: { ...state, cleared: countOvertaken(situation, source), startAt: pendingStarts(situation, source) },
  };
}

/** What is known of the old group's offsets says nothing of another group or cluster. */
function stateAfter(situation: EventTypeContext, state: EventTypeState, handOver: HandOverPlan): EventTypeState {
  const [from, to] = [situation.stored?.reads, handOver.state.reads];
  const isOtherGroup = handOver.switched && (from?.group !== to?.group || from?.cluster !== to?.cluster);
  const kept = isOtherGroup ? { retired: state.retired } : state;
  const after = { ...kept, ...handOver.state };
  return { ...after, retired: retiredUnread(situation, after) };
}

export function safeguard(situation: EventTypeContext): Safeguards {
  const { source, stored, incidents, eventType } = situation;
  const guarded = source.value && guardSource(situation, source.value);
  const state = { ...eventTypeStateSchema.parse(stored ?? {}), ...guarded?.state, retired: watchRetired(situation) };
  const handOver = planHandOver(situation);
  const reports = incidents.of(eventType.name).map((it) => ({ finding: incidents.findingOf(it) }));
  return {
    steps: [...reports, { actions: handOver.actions, finding: handOver.finding }, ...(guarded?.steps ?? [])],
    warnings: guarded?.warnings ?? [],
    restraints: {
      frozenBy: handOver.finding,
      // Pods that started now would only be replaced at once.
      startBlockedBy: handOver.blocksStart || handOver.switched ? handOver.finding : guarded?.startBlockedBy,
      needsPod: handOver.needsPod,
      // A workload of the user's may be a StatefulSet whose pods divide the partitions by their ordinals.
      cannotShare: source.value && !eventType.scaleTargetRef && isSelfAssigned(situation, source.value),
    },
    name: handOver.name,
    state: stateAfter(situation, state, handOver),
  };
}

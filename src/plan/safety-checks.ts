/**
 * Runs, for one event type, every check that keeps an edit or an accident from losing or reordering its records. The
 * result says what to report, what the workload may not do, and what status must remember for the next checks.
 */
import { eventTypeStateSchema, type EventTypeState } from '../api/event-type-state.ts';
import type { Step } from '../model/action.ts';
import { waiting } from '../model/finding.ts';
import { hasClaim } from './claim.ts';
import type { EventTypeContext, ObservedInput } from './event-type-context.ts';
import { reportDeletedUnread } from './group/deleted-unread.ts';
import { checkOffsets } from './group/moved-offsets.ts';
import { isSelfAssigned } from './group/self-assigned.ts';
import { checkCrossesGrowth } from './growth/crosses-growth.ts';
import { planHandOver, type HandOverPlan } from './hand-over/hand-over.ts';
import { retiredAfterCancelledEdit, watchRetired } from './hand-over/retired.ts';
import { reportCompaction, retentionNear } from './topics/retention.ts';
import type { WorkloadConstraints } from './workload-constraints.ts';

export interface SafetyChecks {
  steps: Step[];
  /** These are reported after all findings about the pods, so that they do not hide one. */
  warnings: Step[];
  constraints: WorkloadConstraints;
  /** The name under which status stores the event type. It changes when the hand-over of a rename is complete. */
  name: string;
  state: EventTypeState;
}

/**
 * The entries of `startAt` that status must keep. Once the group has offsets on a topic, the place where it was meant
 * to start matters only until the new workload has been created.
 */
function pendingStarts(
  { stored, workload }: EventTypeContext,
  { claim, group }: ObservedInput,
): EventTypeState['startAt'] {
  const hasNewWorkload = workload !== undefined && hasClaim(workload, claim);
  const pending = stored?.startAt?.filter(
    ({ topic, unset }) => !group.committed.has(topic) || (unset && !hasNewWorkload),
  );
  return pending?.length ? pending : undefined;
}

function checkInput(context: EventTypeContext, input: ObservedInput) {
  const { state, startBlockedBy, ...offsetsStep } = checkOffsets(context, input);
  const crossesGrowth = checkCrossesGrowth(context, input);
  reportCompaction(context, input);
  const { recommendation } = context;
  const waitsForTransaction = recommendation?.state.reason === 'OpenTransaction';
  return {
    steps: [offsetsStep, { finding: crossesGrowth }],
    warnings: [
      { finding: retentionNear(context, input) },
      { finding: waitsForTransaction ? waiting('OpenTransaction', recommendation.state.message) : undefined },
    ],
    startBlockedBy: startBlockedBy ?? crossesGrowth,
    state: { ...state, cleared: reportDeletedUnread(context, input), startAt: pendingStarts(context, input) },
  };
}

/** After a switch to another group or cluster, what status knows of the old group's offsets is dropped. */
function stateAfterHandOver(context: EventTypeContext, state: EventTypeState, handOver: HandOverPlan): EventTypeState {
  const from = context.stored?.reads;
  const to = handOver.state.reads;
  const isOtherGroup = handOver.switched && (from?.group !== to?.group || from?.cluster !== to?.cluster);
  const kept = isOtherGroup ? { retired: state.retired } : state;
  const after = { ...kept, ...handOver.state };
  return { ...after, retired: retiredAfterCancelledEdit(context, after) };
}

export function runSafetyChecks(context: EventTypeContext): SafetyChecks {
  const { input, stored, incidents, eventType } = context;
  const checked = input.value && checkInput(context, input.value);
  const state = { ...eventTypeStateSchema.parse(stored ?? {}), ...checked?.state, retired: watchRetired(context) };
  const handOver = planHandOver(context);
  const reports = incidents.of(eventType.name).map((it) => ({ finding: incidents.findingOf(it) }));
  return {
    steps: [...reports, { actions: handOver.actions, finding: handOver.finding }, ...(checked?.steps ?? [])],
    warnings: checked?.warnings ?? [],
    constraints: {
      frozenBy: handOver.finding,
      // In the plan that completes the hand-over, no pod starts either, because the next plan would replace it at once.
      startBlockedBy: handOver.blocksStart || handOver.switched ? handOver.finding : checked?.startBlockedBy,
      needsPod: handOver.needsPod,
      // A user's own workload is exempt: it may be a StatefulSet whose pods divide the partitions by their ordinals.
      isSelfAssigned: input.value && !eventType.scaleTargetRef && isSelfAssigned(context, input.value),
    },
    name: handOver.name,
    state: stateAfterHandOver(context, state, handOver),
  };
}

/**
 * Detects a group that would read across a past growth of its topic, which status reports as `CrossesGrowth`. A growth
 * keeps order only for the groups that it waited for. A group that is new, or whose offsets were moved back, may still
 * be before the growth's boundary, and would then read a key's old and new partitions side by side. The boundary's
 * `marks` are the offsets in the old partitions below which records were placed by the old partition count.
 */
import type { GrowthBoundary } from '../../api/growth-history.ts';
import type { EventTypeSpec } from '../../api/spec.ts';
import { hasOffsets } from '../../model/broker-model.ts';
import type { TopicView } from '../../model/broker-view.ts';
import {
  breaksOrder,
  findingOfBrokerProblem,
  stalled,
  waiting,
  type Checked,
  type Finding,
} from '../../model/finding.ts';
import type { Observation } from '../../model/observation.ts';
import { counted } from '../../model/wording.ts';
import { acceptCommand, isAccepted, occurrenceId } from '../acceptance.ts';
import { hasPods, type EventTypeContext, type ObservedInput } from '../event-type-context.ts';
import { historyOf, historyProblemOf } from './history.ts';

/** Whether records that this event type needs in order change their partition between the two counts. */
export function movesRecordsOf({ driver }: Observation, { ordering, key }: EventTypeSpec, from: number, to: number) {
  if (key === undefined) return ordering !== 'None';
  const before = driver.partitionOf(key, from);
  return before === undefined || before !== driver.partitionOf(key, to);
}

/** Whether the group has yet to read records from before the growth. */
function isBeforeBoundary(
  { observed, eventType, stored }: EventTypeContext,
  { claim, group }: ObservedInput,
  topic: string,
  { marks }: GrowthBoundary,
): Checked<boolean> {
  const committed = group.committed.get(topic);
  const startsAtLatest = !committed && eventType.startFrom === 'Latest';
  if (startsAtLatest && !stored?.reads) return { value: false };
  if (!hasOffsets(observed.driver)) return { value: !committed && marks.some(Boolean) };

  const from = startsAtLatest ? stored?.startAt?.find((it) => it.topic === topic)?.offsets : undefined;
  const position = committed ?? from;
  if (marks.every((mark, partition) => (position?.[partition] ?? 0) >= mark)) return { value: false };
  const backlog = observed.inquiries.ask({ ask: 'Backlog', groupId: claim.group, topic, from, to: marks });
  return backlog.known ? { value: backlog.value.records > 0 } : { finding: findingOfBrokerProblem(backlog.problem) };
}

function reportOverlap(
  { eventType, incidents }: EventTypeContext,
  topic: string,
  view: TopicView,
  boundary: GrowthBoundary,
): void {
  const { overlappingKeys: keys = 0, from, to } = boundary;
  if (keys === 0) return;
  incidents.raise({
    id: occurrenceId(view.id, topic, to, eventType.name, 'overlap'),
    reason: 'KeysOverlapped',
    eventType: eventType.name,
    records: keys,
    message: `while topic "${topic}" grew from ${from} to ${to} partitions, ${counted(keys, 'key')} were written to an old partition and a new one at once, by producers that learned of it at different times, so their records were reordered: check what was processed, then run`,
  });
}

function checkBoundary(
  context: EventTypeContext,
  input: ObservedInput,
  topic: string,
  boundary: GrowthBoundary,
  acceptanceId: string,
): Finding | undefined {
  const { observed, eventType, stored } = context;
  const { group } = input.claim;
  if (!movesRecordsOf(observed, eventType, boundary.from, boundary.to)) return undefined;
  // For a group that was reading during an unordered growth, the reordering was either asked for or has been reported.
  const wasRewound = stored?.rewindTime !== undefined && stored.rewindTime > boundary.time;
  if (boundary.groups.includes(group) && !boundary.ordered && !wasRewound) return undefined;
  const { value: crosses, finding } = isBeforeBoundary(context, input, topic, boundary);
  if (!crosses) return hasPods(context) ? undefined : finding;

  const message = `group "${group}" has yet to read what topic "${topic}" held before it grew from ${boundary.from} to ${boundary.to} partitions, and would read the old and new records of a key in no order: start a new group with startFrom: Latest or, to read them anyway, run ${acceptCommand(observed.resource, acceptanceId)}`;
  const crossing = stalled('CrossesGrowth', message);
  return hasPods(context) ? breaksOrder(crossing) : crossing;
}

/** Whether the group's last rewind was a replay for which a person had accepted all growths up to this one. */
function wasAcceptedForReplay({ stored }: EventTypeContext, boundary: GrowthBoundary): boolean {
  const { acceptedRewindTime = '', rewindTime } = stored ?? {};
  return acceptedRewindTime === rewindTime && boundary.time < acceptedRewindTime;
}

function checkTopic(
  context: EventTypeContext,
  input: ObservedInput,
  topic: string,
  view: TopicView,
): Finding | undefined {
  const { observed, eventType, stored } = context;
  const { group } = input.claim;
  const known = historyOf(observed, topic);
  const problem = historyProblemOf(known);
  if (problem && !hasPods(context)) return findingOfBrokerProblem(problem);
  const { growth, boundary, earlier = [] } = known.history ?? {};
  if (growth && growth.phase !== 'Failed' && !growth.groups.includes(group)) {
    const where =
      eventType.startFrom === 'Latest' && !stored?.reads ? ', from the records that are the latest then' : '';
    const message = `group "${group}" came after topic "${topic}" began to grow, so it starts once that ends${where}`;
    return waiting('Growing', message);
  }
  if (!boundary) return undefined;

  if (boundary.groups.includes(group) && movesRecordsOf(observed, eventType, boundary.from, boundary.to))
    reportOverlap(context, topic, view, boundary);
  // Accepting this one id covers all the growths of the topic so far.
  const acceptanceId = occurrenceId(view.id, topic, boundary.to, group, stored?.rewindTime);
  if (isAccepted(observed.resource, acceptanceId) || wasAcceptedForReplay(context, boundary)) return undefined;
  return [boundary, ...earlier].map((it) => checkBoundary(context, input, topic, it, acceptanceId)).find(Boolean);
}

/** While this returns a finding, no pod of the event type starts. */
export function checkCrossesGrowth(context: EventTypeContext, input: ObservedInput): Finding | undefined {
  // A move that is under way keeps the pods stopped, and has checked the offsets that it commits.
  if (context.eventType.ordering === 'None' || context.stored?.offsetMove?.phase === 'Moving') return undefined;
  return [...input.topics].map(([topic, view]) => checkTopic(context, input, topic, view)).find(Boolean);
}

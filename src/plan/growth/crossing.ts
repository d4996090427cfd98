/**
 * A growth keeps order only for the groups that it waited for. A group that is still before it, because it is new or was
 * moved back, would read a key's old and new partitions side by side.
 */
import type { Boundary } from '../../api/growth-history.ts';
import type { EventTypeSpec } from '../../api/spec.ts';
import { hasOffsets } from '../../model/broker-model.ts';
import type { TopicView } from '../../model/broker-view.ts';
import { breaksOrder, findingOfBrokerProblem, stalled, waiting, type Finding } from '../../model/finding.ts';
import type { Observation } from '../../model/observation.ts';
import { counted } from '../../model/wording.ts';
import { acceptCommand, isAccepted, occurrenceId } from '../acceptance.ts';
import { hasPods, type EventTypeContext, type Source } from '../event-type-context.ts';
import { historyOf, passingProblem } from './history.ts';

/** Whether records that this event type needs in order change their partition between the two counts. */
export function movesRecordsOf({ driver }: Observation, { ordering, key }: EventTypeSpec, from: number, to: number) {
  if (key === undefined) return ordering !== 'None';
  const before = driver.partitionOf(key, from);
  return before === undefined || before !== driver.partitionOf(key, to);
}

/** Whether the group has yet to read records from before the growth. */
function isBefore(situation: EventTypeContext, { claim, group }: Source, topic: string, { marks }: Boundary) {
  const { observed, eventType, stored } = situation;
  const committed = group.committed.get(topic);
  const startAt = stored?.startAt?.find((it) => it.topic === topic)?.offsets;
  if (!committed && eventType.startFrom === 'Latest' && !stored?.reads) return { value: false };
  if (!hasOffsets(observed.driver)) return { value: !committed && marks.some(Boolean) };

  const from = !committed && eventType.startFrom === 'Latest' ? startAt : undefined;
  if (marks.every((mark, partition) => ((committed ?? from)?.[partition] ?? 0) >= mark)) return { value: false };
  const backlog = observed.inquiries.ask({ ask: 'Backlog', groupId: claim.group, topic, from, to: marks });
  return backlog.known ? { value: backlog.value.records > 0 } : { finding: findingOfBrokerProblem(backlog.problem) };
}

function reportOverlap(
  { eventType, incidents }: EventTypeContext,
  topic: string,
  view: TopicView,
  boundary: Boundary,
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

function crossingAt(situation: EventTypeContext, source: Source, topic: string, boundary: Boundary, id: string) {
  const { observed, eventType, stored } = situation;
  const { group } = source.claim;
  if (!movesRecordsOf(observed, eventType, boundary.from, boundary.to)) return undefined;
  // What an unordered growth does to the groups of its time was asked for, or has been reported.
  const wasRewound = stored?.rewindTime !== undefined && stored.rewindTime > boundary.time;
  if (boundary.groups.includes(group) && !boundary.ordered && !wasRewound) return undefined;
  const { value: crosses, finding } = isBefore(situation, source, topic, boundary);
  if (!crosses) return hasPods(situation) ? undefined : finding;

  const message = `group "${group}" has yet to read what topic "${topic}" held before it grew from ${boundary.from} to ${boundary.to} partitions, and would read the old and new records of a key in no order: start a new group with startFrom: Latest or, to read them anyway, run ${acceptCommand(observed.resource, id)}`;
  return hasPods(situation) ? breaksOrder(stalled('CrossesGrowth', message)) : stalled('CrossesGrowth', message);
}

function crossingOn(situation: EventTypeContext, source: Source, topic: string, view: TopicView): Finding | undefined {
  const { observed, eventType, stored } = situation;
  const { group } = source.claim;
  const known = historyOf(observed, topic);
  const problem = passingProblem(known);
  if (problem && !hasPods(situation)) return findingOfBrokerProblem(problem);
  const { growth, boundary, earlier = [] } = known.history ?? {};
  if (growth && growth.phase !== 'Failed' && !growth.groups.includes(group)) {
    const where =
      eventType.startFrom === 'Latest' && !stored?.reads ? ', from the records that are the latest then' : '';
    const message = `group "${group}" came after topic "${topic}" began to grow, so it starts once that ends${where}`;
    return waiting('Growing', message);
  }
  if (!boundary) return undefined;

  if (boundary.groups.includes(group) && movesRecordsOf(observed, eventType, boundary.from, boundary.to))
    reportOverlap(situation, topic, view, boundary);
  // One acceptance covers all the growths so far.
  const id = occurrenceId(view.id, topic, boundary.to, group, stored?.rewindTime);
  if (isAccepted(observed.resource, id)) return undefined;
  return [boundary, ...earlier].map((it) => crossingAt(situation, source, topic, it, id)).find(Boolean);
}

/** While there is such a finding, no pod starts. */
export function crossingOf(situation: EventTypeContext, source: Source): Finding | undefined {
  if (situation.eventType.ordering === 'None') return undefined;
  return [...source.topics].map(([topic, view]) => crossingOn(situation, source, topic, view)).find(Boolean);
}

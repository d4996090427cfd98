/**
 * A growth keeps order only for the groups that it waited for. A group that is still before it, because it is new or was
 * moved back, would read a key's old and new partitions side by side.
 */
import type { Boundary } from '../../api/growth-history.ts';
import type { EventTypeSpec } from '../../api/spec.ts';
import { acceptCommand, isAccepted, occurrenceId } from '../acceptance.ts';
import { fromBroker, stalled, waiting, type Finding } from '../finding.ts';
import type { Observation, TopicView } from '../observation.ts';
import { hasPods, type Situation, type Source } from '../situation.ts';
import { counted } from '../wording.ts';
import { historyOf } from './history.ts';

/** Whether records that this event type needs in order change their partition between the two counts. */
export function movesRecordsOf({ platform }: Observation, { ordering, key }: EventTypeSpec, from: number, to: number) {
  if (key === undefined) return ordering !== 'None';
  const before = platform.partitionOf(key, from);
  return before === undefined || before !== platform.partitionOf(key, to);
}

/** Whether the group has yet to read records from before the growth. */
function isBefore(situation: Situation, { claim, group }: Source, topic: string, { marks }: Boundary) {
  const { observed, eventType, stored } = situation;
  const committed = group.committed.get(topic);
  const startAt = stored?.startAt?.find((it) => it.topic === topic)?.offsets;
  if (!committed && eventType.startFrom === 'Latest' && !stored?.reads) return { value: false };
  if (!observed.platform.hasOffsets) return { value: !committed && marks.some(Boolean) };

  const from = !committed && eventType.startFrom === 'Latest' ? startAt : undefined;
  if (marks.every((mark, partition) => ((committed ?? from)?.[partition] ?? 0) >= mark)) return { value: false };
  const backlog = observed.inquiries.ask({ ask: 'Backlog', groupId: claim.group, topic, from, to: marks });
  return backlog.known ? { value: backlog.value.records > 0 } : { finding: fromBroker(backlog.problem) };
}

function reportOverlap({ eventType, incidents }: Situation, topic: string, view: TopicView, boundary: Boundary): void {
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

function crossingOn(situation: Situation, source: Source, topic: string, view: TopicView): Finding | undefined {
  const { observed, eventType, stored } = situation;
  const { group } = source.claim;
  const { history, problem } = historyOf(observed, topic);
  // Where the operator may not read the history, it cannot have written one either.
  if (problem && problem.kind !== 'Denied' && !hasPods(situation)) return fromBroker(problem);
  const { growth, boundary } = history ?? {};
  if (growth && growth.phase !== 'Failed' && !growth.groups.includes(group))
    return waiting(
      'Growing',
      `group "${group}" came after topic "${topic}" began to grow, so it starts once that ends`,
    );
  if (!boundary || !movesRecordsOf(observed, eventType, boundary.from, boundary.to)) return undefined;

  const wasThere = boundary.groups.includes(group);
  if (wasThere) reportOverlap(situation, topic, view, boundary);
  // What an unordered growth does to the groups of its time was asked for, or has been reported.
  if (wasThere && !boundary.ordered && !(stored?.rewindTime && stored.rewindTime > boundary.time)) return undefined;
  const id = occurrenceId(view.id, topic, boundary.to, group, stored?.rewindTime);
  if (isAccepted(observed.resource, id)) return undefined;
  const { value: crosses, finding } = isBefore(situation, source, topic, boundary);
  if (!crosses) return hasPods(situation) ? undefined : finding;

  const message = `group "${group}" has yet to read what topic "${topic}" held before it grew from ${boundary.from} to ${boundary.to} partitions, and would read the old and new records of a key in no order: start a new group with startFrom: Latest or, to read them anyway, run ${acceptCommand(observed.resource, id)}`;
  return { ...stalled('CrossesGrowth', message), ...(hasPods(situation) && { order: 'Broken' }) };
}

/** While there is such a finding, no pod starts. */
export function crossingOf(situation: Situation, source: Source): Finding | undefined {
  if (situation.eventType.ordering === 'None') return undefined;
  return [...source.topics].map(([topic, view]) => crossingOn(situation, source, topic, view)).find(Boolean);
}

/**
 * Checks a hand-over in which a Global event type gains, loses or changes its key. A Global pod reads every partition
 * of its topic, in no order between them. So a new key in another partition is safe only if producers begin to use it
 * after the last record with the old key has been handled. The operator cannot make producers wait, but it can tell
 * whether they did.
 */
import type { Answer } from '../../model/broker-facts.ts';
import type { TopicView } from '../../model/broker-view.ts';
import { findingOfBrokerProblem, stalled, waiting, type Checked } from '../../model/finding.ts';
import type { KeyRecords } from '../../model/inquiry.ts';
import { counted } from '../../model/wording.ts';
import { sum } from '../../scaling/vectors.ts';
import { occurrenceId } from '../acceptance.ts';
import { hasPods, type EventTypeContext } from '../event-type-context.ts';
import { commandToAbandon, QUIET_MS, waitForUnread, type HandOverBlocker, type HandOverContext } from './context.ts';

/** The records with this key that the event type's group has not committed, or that arrived a moment ago. */
export function recordsWithKey(
  { observed, input }: EventTypeContext,
  topic: string,
  view: TopicView,
  key: string,
  from: number[] = [],
): Answer<KeyRecords> {
  if (!view.bounds.known) return view.bounds;
  const partition = observed.driver.partitionOf(key, view.partitions.length) ?? 0;
  const bounds = view.bounds.value[partition];
  if (!bounds || !input.value) {
    return { known: false, problem: { kind: 'Unavailable', message: `the offsets of topic "${topic}" are not known` } };
  }
  const committed = Math.max(bounds.start, input.value.group.committed.get(topic)?.[partition] ?? 0);
  const range = { committed, since: observed.now - QUIET_MS, from: from[partition], to: bounds.end };
  return observed.inquiries.ask({ ask: 'KeyRecords', topic, partition, key, ...range });
}

/** Whether the old key and the new key go to different partitions of the topic. */
export function keyChangesPartition({ context, from, to }: HandOverContext, view: TopicView): boolean {
  const partitionOf = (key: string | undefined) =>
    key === undefined ? undefined : context.observed.driver.partitionOf(key, view.partitions.length);
  const before = partitionOf(from.key);
  const after = partitionOf(to.key);
  return before !== undefined && after !== undefined && before !== after;
}

function reportOverlap({ context, acceptanceId }: HandOverContext, topic: string, records: number): void {
  if (records === 0) return;
  context.incidents.raise({
    id: occurrenceId(acceptanceId, 'keys'),
    reason: 'KeysOverlapped',
    eventType: context.eventType.name,
    records,
    message: `${counted(records, 'record')} or more with a new key arrived on topic "${topic}" before those with the old key were finished, and may have overtaken them: check what was processed, then run`,
  });
}

/**
 * In a change between PerKey and Global with a key, producers change their keys too. The partitions then fall into two
 * sides: the Global key's partition, and all the others. The old records lie on one side, below `marks` (the end
 * offsets at the edit). The new records lie on the other side, above `marks`. New records that arrive while old ones
 * are unread raise an incident.
 */
export function checkOrderingChange(
  handOver: HandOverContext,
  topic: string,
  marks: number[],
): Checked<{ oldKeyWaits: boolean }> {
  const { context, from, to, nextInput, status } = handOver;
  const view = nextInput.topics.get(topic);
  if (!view?.bounds.known) return { value: { oldKeyWaits: status.oldKeyWaits === true } };
  const keyPartition = context.observed.driver.partitionOf(from.key ?? to.key ?? '', view.partitions.length);
  const isOldSide = (partition: number) => (partition === keyPartition) === (from.key !== undefined);

  const oldMarks = marks.map((mark, partition) => (isOldSide(partition) ? mark : 0));
  const older = context.observed.inquiries.ask({ ask: 'Backlog', groupId: from.group, topic, to: oldMarks });
  if (!older.known) return { finding: findingOfBrokerProblem(older.problem) };
  const oldKeyWaits = older.value.records > 0;
  if (!oldKeyWaits && status.oldKeyWaits !== true) return { value: { oldKeyWaits } };

  if (to.key === undefined) {
    const arrived = view.bounds.value.map((it, partition) =>
      it && !isOldSide(partition) ? it.stable - (marks[partition] ?? 0) : 0,
    );
    reportOverlap(handOver, topic, sum(arrived));
    return { value: { oldKeyWaits } };
  }
  const newer = recordsWithKey(context, topic, view, to.key, marks);
  if (!newer.known) return { finding: findingOfBrokerProblem(newer.problem) };
  reportOverlap(handOver, topic, newer.value.records);
  return { value: { oldKeyWaits } };
}

/**
 * For a change from one Global key to another: waits until the records with the old key are handled and no more arrive.
 */
export function waitForOldKey(handOver: HandOverContext, topic: string): HandOverBlocker | undefined {
  const { context, from, to, nextInput, status } = handOver;
  const view = nextInput.topics.get(topic);
  if (!view || !keyChangesPartition(handOver, view)) return undefined;
  const oldKey = recordsWithKey(context, topic, view, from.key ?? '');
  const newKey = recordsWithKey(context, topic, view, to.key ?? '');
  if (!oldKey.known) return { finding: findingOfBrokerProblem(oldKey.problem), oldKeyWaits: status.oldKeyWaits };
  if (!newKey.known) return { finding: findingOfBrokerProblem(newKey.problem), oldKeyWaits: status.oldKeyWaits };

  const older = oldKey.value;
  const newer = newKey.value;
  const oldKeyWaits = older.unread > 0 || !older.complete;
  const allNewAreUnread = newer.records > 0 && newer.unread === newer.records;
  if (!hasPods(context) && older.unread > 0 && allNewAreUnread) {
    const message = `records wait under both its old key and its new one, in two partitions, so a pod would read them in no order: to start one anyway, run ${commandToAbandon(handOver)}`;
    return { finding: stalled('HandOverBlocked', message), blocksStart: true, oldKeyWaits };
  }

  // Old records that were unread in the previous plan may have been handled after the first record with the new key.
  const overlapped = oldKeyWaits || status.oldKeyWaits === true || older.lastTime >= newer.firstTime;
  if (overlapped) reportOverlap(handOver, topic, newer.records);

  if (oldKeyWaits) {
    const unread = 'the records with its old key, and producers must not use the new key before that';
    return { ...waitForUnread(handOver, unread), oldKeyWaits };
  }
  const message = `its key changes once no record with the old one has arrived for ${QUIET_MS / 1000} s: pause the producers, and resume them with the new key`;
  return older.records > 0 ? { finding: waiting('Draining', message) } : undefined;
}

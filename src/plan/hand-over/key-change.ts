/**
 * A Global pod reads every partition of its topic, in no order between them. So a new key in another partition is safe only
 * if producers begin to use it after the last record with the old key has been handled. The operator cannot make them
 * wait, but it can tell whether they did.
 */
import type { Answer } from '../../model/broker-facts.ts';
import type { TopicView } from '../../model/broker-view.ts';
import { findingOfBrokerProblem, stalled, waiting, type Checked } from '../../model/finding.ts';
import type { KeyRecords } from '../../model/inquiry.ts';
import { counted } from '../../model/wording.ts';
import { sum } from '../../scaling/vectors.ts';
import { occurrenceId } from '../acceptance.ts';
import { hasPods, type EventTypeContext } from '../event-type-context.ts';
import { awaitUnread, commandToAbandon, QUIET_MS, type Transfer, type Wait } from './transfer.ts';

/** The records with this key that the event type's group has not committed, or that arrived a moment ago. */
export function recordsWithKey(
  { observed, source }: EventTypeContext,
  topic: string,
  view: TopicView,
  key: string,
  from: number[] = [],
): Answer<KeyRecords> {
  if (!view.bounds.known) return view.bounds;
  const partition = observed.driver.partitionOf(key, view.partitions.length) ?? 0;
  const bounds = view.bounds.value[partition];
  if (!bounds || !source.value)
    return { known: false, problem: { kind: 'Unavailable', message: `the offsets of topic "${topic}" are not known` } };
  const committed = Math.max(bounds.start, source.value.group.committed.get(topic)?.[partition] ?? 0);
  const range = { committed, since: observed.now - QUIET_MS, from: from[partition], to: bounds.end };
  return observed.inquiries.ask({ ask: 'KeyRecords', topic, partition, key, ...range });
}

export function movesKey({ situation, from, to }: Transfer, view: TopicView): boolean {
  const [before, after] = [from.key, to.key].map((key) =>
    key === undefined ? undefined : situation.observed.driver.partitionOf(key, view.partitions.length),
  );
  return before !== undefined && after !== undefined && before !== after;
}

function reportOverlap({ situation, id }: Transfer, topic: string, records: number): void {
  if (records === 0) return;
  situation.incidents.raise({
    id: occurrenceId(id, 'keys'),
    reason: 'KeysOverlapped',
    eventType: situation.eventType.name,
    records,
    message: `${counted(records, 'record')} or more with a new key arrived on topic "${topic}" before those with the old key were finished, and may have overtaken them: check what was processed, then run`,
  });
}

/**
 * Between Global with a key and PerKey, producers change their keys too. The old records lie on one side of the Global
 * key's partition, below `marks`, and the new ones on the other side, above them.
 */
export function checkOrderingChange(
  transfer: Transfer,
  topic: string,
  marks: number[],
): Checked<{ oldKeyWaits: boolean }> {
  const { situation, from, to, target, record } = transfer;
  const view = target.topics.get(topic);
  if (!view?.bounds.known) return { value: { oldKeyWaits: record.oldKeyWaits === true } };
  const keyPartition = situation.observed.driver.partitionOf(from.key ?? to.key ?? '', view.partitions.length);
  const isOldSide = (partition: number) => (partition === keyPartition) === (from.key !== undefined);

  const oldMarks = marks.map((mark, partition) => (isOldSide(partition) ? mark : 0));
  const older = situation.observed.inquiries.ask({ ask: 'Backlog', groupId: from.group, topic, to: oldMarks });
  if (!older.known) return { finding: findingOfBrokerProblem(older.problem) };
  const oldKeyWaits = older.value.records > 0;
  if (!oldKeyWaits && record.oldKeyWaits !== true) return { value: { oldKeyWaits } };

  if (to.key === undefined) {
    const arrived = view.bounds.value.map((it, at) => (it && !isOldSide(at) ? it.stable - (marks[at] ?? 0) : 0));
    reportOverlap(transfer, topic, sum(arrived));
    return { value: { oldKeyWaits } };
  }
  const newer = recordsWithKey(situation, topic, view, to.key, marks);
  if (!newer.known) return { finding: findingOfBrokerProblem(newer.problem) };
  reportOverlap(transfer, topic, newer.value.records);
  return { value: { oldKeyWaits } };
}

export function changeKey(transfer: Transfer, topic: string): Wait | undefined {
  const { situation, from, to, target, record } = transfer;
  const view = target.topics.get(topic);
  if (!view || !movesKey(transfer, view)) return undefined;
  const oldKey = recordsWithKey(situation, topic, view, from.key ?? '');
  const newKey = recordsWithKey(situation, topic, view, to.key ?? '');
  if (!oldKey.known) return { finding: findingOfBrokerProblem(oldKey.problem), oldKeyWaits: record.oldKeyWaits };
  if (!newKey.known) return { finding: findingOfBrokerProblem(newKey.problem), oldKeyWaits: record.oldKeyWaits };

  const [older, newer] = [oldKey.value, newKey.value];
  const oldKeyWaits = older.unread > 0 || !older.complete;
  if (!hasPods(situation) && older.unread > 0 && newer.records > 0 && newer.unread === newer.records) {
    const message = `records wait under both its old key and its new one, in two partitions, so a pod would read them in no order: to start one anyway, run ${commandToAbandon(transfer)}`;
    return { finding: stalled('HandOverBlocked', message), blocksStart: true, oldKeyWaits };
  }

  // What was unread at the last look may have been handled after the first record with the new key.
  const overlapped = oldKeyWaits || record.oldKeyWaits === true || older.lastTime >= newer.firstTime;
  if (overlapped) reportOverlap(transfer, topic, newer.records);

  if (oldKeyWaits) {
    const unread = 'the records with its old key, and producers must not use the new key before that';
    return { ...awaitUnread(transfer, unread), oldKeyWaits };
  }
  const message = `its key changes once no record with the old one has arrived for ${QUIET_MS / 1000} s: pause the producers, and resume them with the new key`;
  return older.records > 0 ? { finding: waiting('Draining', message) } : undefined;
}

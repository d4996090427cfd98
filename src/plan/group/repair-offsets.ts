/**
 * Puts back a group's offsets that have been deleted, or that lie past the end of the log. A group with such an offset
 * shows no lag, and would stay at zero pods while records arrive.
 */
import { warningEvent, type Step } from '../../model/action.ts';
import { waiting } from '../../model/finding.ts';
import { counted } from '../../model/wording.ts';
import { occurrenceId } from '../acceptance.ts';
import type { EventTypeContext, ObservedInput } from '../event-type-context.ts';
import { offsetsByTopic, type PartitionProgress } from './partition-progress.ts';

const isBeyondEnd = ({ committed = 0, bounds }: PartitionProgress) => committed > bounds.end;

/** Whether status remembers an offset for the partition that is still within the log. */
const canRestore = ({ stoppedAt = Infinity, bounds }: PartitionProgress) => stoppedAt <= bounds.end;

/**
 * An offset past the end comes from another log, as after mirroring, so nobody knows which of this log's records were
 * handled.
 */
function reportBeyondEnd(
  { eventType, incidents }: EventTypeContext,
  { claim, topics }: ObservedInput,
  beyond: PartitionProgress[],
): void {
  const records = beyond.reduce((total, { bounds }) => total + bounds.end - bounds.start, 0);
  const [first] = beyond;
  if (!first || records === 0) return;
  const { topic, index, committed = 0 } = first;
  // A consumer may commit several such offsets before it notices, and they all count as one incident.
  const earlier = incidents.of(eventType.name).find(({ reason }) => reason === 'OffsetOutOfRange');
  incidents.raise({
    id: earlier?.id ?? occurrenceId(claim.group, topics.get(topic)?.id, index, committed),
    reason: 'OffsetOutOfRange',
    eventType: eventType.name,
    records,
    message: `group "${claim.group}" was at offset ${committed}, past the end of partition ${index} of topic "${topic}", so it reads again from the start, and may repeat records: check where that offset came from, then run`,
  });
}

/** Returns `undefined` if there is nothing for the operator to repair. */
export function repairOffsets(
  context: EventTypeContext,
  input: ObservedInput,
  partitions: PartitionProgress[],
): Step | undefined {
  const { claim, group, ownership } = input;
  const beyondEnd = partitions.filter(isBeyondEnd);
  const deleted = partitions.filter((it) => it.committed === undefined && canRestore(it));
  const broken = [...beyondEnd, ...deleted];
  if (broken.length === 0) return undefined;
  const unrestorable = beyondEnd.filter((it) => !canRestore(it));
  reportBeyondEnd(context, input, unrestorable);

  // A consumer that is running notices a bad offset by itself.
  if (ownership.live.length > 0) return undefined;
  if (group.members.length > 0) {
    const message = `the offsets of group "${claim.group}" are gone or out of range, and cannot be put back while it has other members: stop them once`;
    return { finding: waiting('GroupInUse', message) };
  }
  const sorted = broken.toSorted((a, b) => a.index - b.index);
  const offsets = offsetsByTopic(sorted, (it) => (canRestore(it) ? it.stoppedAt : it.bounds.start));
  const message = `Put back ${counted(broken.length, 'offset')} of group "${claim.group}" that had gone, or lay past the end of the log`;
  return {
    actions: [{ do: 'Commit', groupId: claim.group, offsets, event: warningEvent('OffsetsRestored', message) }],
    finding: waiting('Starting', `putting back the offsets of group "${claim.group}"`),
  };
}

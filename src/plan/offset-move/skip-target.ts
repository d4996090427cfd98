/**
 * Works out the commit that passes over one record. A committed offset passes over all that comes before it, so a record
 * with uncommitted ones before it can be skipped alone only for the Node library, whose commits list finished records.
 */
import { canMarkFinished, isLibraryMetadata, withSkipped } from '../../api/finished-records.ts';
import type { OffsetEffect } from '../../api/offset-request.ts';
import { counted } from '../../model/wording.ts';
import { acceptCommand, isAccepted, occurrenceId } from '../acceptance.ts';
import type { EventTypeContext, ObservedInput } from '../event-type-context.ts';
import { positionIn, storedOffsets, type PartitionProgress } from '../group/partition-progress.ts';
import type { TargetOffsets } from './replay-target.ts';

export type SkipCommit = TargetOffsets & { metadata: string };

export function resolveSkip(
  { observed, eventType }: EventTypeContext,
  input: ObservedInput,
  partitions: PartitionProgress[],
  record: NonNullable<OffsetEffect['skips']>,
): SkipCommit | { refusal: string; isTemporary?: true } {
  const { topic, partition: index, offset } = record;
  const groupId = input.claim.group;
  const partition = partitions.find((it) => it.topic === topic && it.index === index);
  const where = `partition ${index} of topic "${topic}"`;
  if (!partition) return { refusal: `it does not read ${where}: correct --topic or --partition` };
  const position = positionIn(partition);
  if (offset < position)
    return { refusal: `the group is already past offset ${offset}, at offset ${position} of ${where}` };
  if (offset >= partition.bounds.end) return { refusal: `${where} ends before offset ${offset}: correct --offset` };

  const before = Array.from({ length: index + 1 }, (_, it) => (it === index ? offset : 0));
  const earlier = observed.inquiries.ask({ ask: 'Backlog', groupId, topic, to: before });
  const allMetadata = observed.inquiries.ask({ ask: 'CommitMetadata', groupId, topic });
  if (!earlier.known) return { refusal: earlier.problem.message, isTemporary: true };
  if (!allMetadata.known) return { refusal: allMetadata.problem.message, isTemporary: true };

  const usesLibrary = eventType.delivery !== undefined || allMetadata.value.some(isLibraryMetadata);
  const commitAt = (to: number, passesOver: number, skips = record): SkipCommit => ({
    to: storedOffsets(input, [partition], () => to),
    metadata: usesLibrary
      ? withSkipped(allMetadata.value[index] ?? '', partition.committed ?? position, to, offset)
      : '',
    skips,
    repeats: 0,
    passesOver,
  });
  const { records } = earlier.value;
  if (records === 0) return commitAt(offset + 1, 1);
  if (usesLibrary && canMarkFinished(position, offset)) return commitAt(position, 1);

  const id = occurrenceId(groupId, 'skip', input.topics.get(topic)?.id, index, offset);
  if (record.losesEarlier ?? isAccepted(observed.resource, id))
    return commitAt(offset + 1, records + 1, { ...record, losesEarlier: true });
  return {
    refusal: `the group has not committed ${counted(records, 'record')} before it, from offset ${position}, and those would be passed over too: make the consumer commit before it handles the next record or, if you know that they were handled, ask again after you have run ${acceptCommand(observed.resource, id)}`,
  };
}

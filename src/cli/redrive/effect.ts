/** Describes a redrive before it is made: the dead letters, and what sending them back means for order. */
import { counted } from '../../model/wording.ts';
import { formatBytes, formatTimestamp } from '../record-text.ts';
import { formatTable } from '../text.ts';
import type { NotSentReason } from './letters.ts';
import type { RedriveProposal } from './proposal.ts';

const MAX_KEY_BYTES = 64;
const MAX_ERROR_BYTES = 200;

const NOT_SENT_TEXTS: Record<NotSentReason, string> = {
  notDeadLetter: 'without valid dead-letter headers',
  otherTopic: 'from a topic that the event type does not read',
  otherEventType: 'of another event type',
  duplicate: 'that a listed letter already covers',
};

export const describeNotSent = ({ notSent }: RedriveProposal) =>
  (Object.keys(NOT_SENT_TEXTS) as NotSentReason[])
    .filter((reason) => notSent[reason] > 0)
    .map((reason) => `Not sent: ${counted(notSent[reason], 'record')} ${NOT_SENT_TEXTS[reason]}.`);

function letterTable({ letters }: RedriveProposal): string[] {
  const rows = letters.map(({ stored, origin, toPartition, original, error }) => [
    formatTimestamp(stored.timestamp),
    origin.topic,
    toPartition === origin.partition ? String(toPartition) : `${origin.partition}, now ${toPartition}`,
    String(origin.offset),
    `${formatBytes(original.key, MAX_KEY_BYTES)}: ${formatBytes(Buffer.from(error), MAX_ERROR_BYTES)}`,
  ]);
  return formatTable([['FAILED AT', 'TOPIC', 'PARTITION', 'OFFSET', 'KEY AND ERROR'], ...rows]);
}

export function describeRedrive(proposal: RedriveProposal, readsCommitted: boolean): string[] {
  const { letters, targets, batch } = proposal;
  const consequences = [
    'Each is written again as a new record, so it comes after the newer records of its key. Its original order is not restored.',
    'Every other consumer group on the topic receives these records a second time.',
    ...targets
      .filter(({ compacted }) => compacted)
      .map(({ name }) => `Topic "${name}" is compacted, so each record replaces any newer value of its key for good.`),
  ];
  if (!readsCommitted) {
    consequences.push(
      'The consumers do not use read_committed. If this run fails part-way, they receive what it wrote, and the next run repeats that.',
    );
  }
  return [
    ...letterTable(proposal),
    '',
    ...describeNotSent(proposal),
    `This sends ${counted(letters.length, 'dead letter')} back from topic "${batch.deadLetterTopic}".`,
    ...consequences.map((text) => `  - ${text}`),
  ];
}

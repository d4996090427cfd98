/**
 * Formats the report of `kubectl ocg keys` for one topic: the load of each partition, the hottest keys and the
 * findings.
 */
import { counted, formatRanges } from '../../model/wording.ts';
import { formatCount, formatPercent, formatTable } from '../text.ts';
import { formatKey, type KeyDistribution } from './distribution.ts';
import type { KeyFinding } from './findings.ts';

/** The length of the bar for the partition with the most records. */
const BAR_WIDTH = 40;

export function formatKeyReport(topic: string, distribution: KeyDistribution, findings: KeyFinding[]): string[] {
  const { partitions, sampled, distinctKeys, nullKeys, hottestKeys, maxConsumers, busyConsumers } = distribution;
  const title = `topic ${topic}: ${counted(partitions.length, 'partition')}`;
  if (sampled === 0) return [`${title}, and no records to analyse`];

  const maxShare = partitions.reduce((max, { share }) => Math.max(max, share), 0);
  const bar = (share: number) => '█'.repeat(Math.ceil((share / maxShare) * BAR_WIDTH));
  const partitionRows = partitions.map(({ partition, records, share }) => [
    String(partition),
    formatCount(records),
    formatPercent(share),
    bar(share),
  ]);
  const keyRows = hottestKeys.map((key) => [formatPercent(key.share), formatRanges(key.partitions), formatKey(key)]);
  return [
    `${title}; the newest ${formatCount(sampled)} records have ${counted(distinctKeys, 'key')}, and ${formatCount(nullKeys)} have no key`,
    '',
    ...formatTable([['PARTITION', 'RECORDS', 'SHARE', ''], ...partitionRows]),
    ...(keyRows.length > 0 ? ['', ...formatTable([['SHARE', 'PARTITION', 'HOTTEST KEYS'], ...keyRows])] : []),
    '',
    `  With this load, at most ${counted(maxConsumers, 'consumer')} can work, and ${busyConsumers} can be busy all the time.`,
    ...findings.flatMap(({ reason, message, cure }) => ['', `  ${reason}: ${message}`, `  Cure: ${cure}`]),
  ];
}

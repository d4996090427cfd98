import { counted, ranges } from '../../model/wording.ts';
import { columns, grouped, percent } from '../text.ts';
import type { KeyFinding } from './findings.ts';
import { quoted, type Spread } from './spread.ts';

const BAR_WIDTH = 40;

export function linesOf(topic: string, spread: Spread, findings: KeyFinding[]): string[] {
  const { partitions, sampled, distinctKeys, nullKeys, hottestKeys, maxConsumers, busyConsumers } = spread;
  const title = `topic ${topic}: ${counted(partitions.length, 'partition')}`;
  if (sampled === 0) return [`${title}, and no records to judge by`];

  const most = partitions.reduce((largest, { share }) => Math.max(largest, share), 0);
  const bar = (share: number) => '█'.repeat(Math.ceil((share / most) * BAR_WIDTH));
  const loads = partitions.map(({ partition, records, share }) => [
    String(partition),
    grouped(records),
    percent(share),
    bar(share),
  ]);
  const keys = hottestKeys.map((key) => [percent(key.share), ranges(key.partitions), quoted(key)]);
  return [
    `${title}; the newest ${grouped(sampled)} records have ${counted(distinctKeys, 'key')}, and ${grouped(nullKeys)} have none`,
    '',
    ...columns([['PARTITION', 'RECORDS', 'SHARE', ''], ...loads]),
    ...(keys.length > 0 ? ['', ...columns([['SHARE', 'PARTITION', 'HOTTEST KEYS'], ...keys])] : []),
    '',
    `  With this load, at most ${counted(maxConsumers, 'consumer')} can work, and ${busyConsumers} can be busy all the time.`,
    ...findings.flatMap(({ reason, message, cure }) => ['', `  ${reason}: ${message}`, `  Cure: ${cure}`]),
  ];
}

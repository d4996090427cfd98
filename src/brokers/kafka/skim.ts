/** Counts the records that a consumer would get from an offset on. It reads the headers of batches, and no record. */
import type { Skimmed } from '../../api/facts.ts';
import { batchesIn, flags, lengthEndsAt, type Fetched } from './records/batches.ts';

export const skimBytes = 64 * 1024;

export function skimmed(from: number, fetched: Pick<Fetched, 'records' | 'aborted'>): Skimmed {
  const result: Skimmed = { to: from, records: 0 };
  let bytes = 0;
  let offsets = 0;
  for (const { header, end, hidden } of batchesIn(fetched)) {
    bytes += lengthEndsAt + header.length;
    offsets += end - header.baseOffset;
    result.bytesPerOffset = bytes / offsets;
    const start = Math.max(from, header.baseOffset);
    result.to = Math.max(result.to, end);
    const records = hidden ? 0 : Math.min(header.count, end - start);
    if (records <= 0) continue;
    result.records += records;
    const time = header.attributes & (flags.brokerTime | flags.deleteHorizon) ? header.lastTime : header.firstTime;
    result.first ??= { offset: start, ...(time > 0 && { time }) };
  }
  return result;
}

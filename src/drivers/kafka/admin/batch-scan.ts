/** Counts the records that a consumer would get from an offset on. It reads the headers of batches, and no record. */
import { batchesIn, flags, lengthEndsAt, type FetchedPartition } from '../../../kafka/records/batches.ts';
import type { BatchScan } from '../../../model/broker-facts.ts';

export const scanBytes = 64 * 1024;

export function scanBatchHeaders(from: number, fetched: Pick<FetchedPartition, 'records' | 'aborted'>): BatchScan {
  const result: BatchScan = { to: from, records: 0 };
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

/**
 * Counts the records that a consumer would get from an offset on. It reads only batch headers, so nothing is
 * decompressed.
 */
import {
  BATCH_ATTRIBUTES,
  batchesIn,
  LOG_OVERHEAD_BYTES,
  type FetchedPartition,
} from '../../../kafka/records/batches.ts';
import type { BatchScan } from '../../../model/broker-facts.ts';

/** How much one scan fetches. */
export const SCAN_BYTES = 64 * 1024;

export function scanBatchHeaders(from: number, fetched: Pick<FetchedPartition, 'records' | 'aborted'>): BatchScan {
  const result: BatchScan = { to: from, records: 0 };
  let bytes = 0;
  let offsets = 0;
  for (const { header, end, hidden } of batchesIn(fetched)) {
    bytes += LOG_OVERHEAD_BYTES + header.length;
    offsets += end - header.baseOffset;
    result.bytesPerOffset = bytes / offsets;
    const start = Math.max(from, header.baseOffset);
    result.to = Math.max(result.to, end);
    const records = hidden ? 0 : Math.min(header.count, end - start);
    if (records <= 0) continue;
    result.records += records;
    // With LogAppendTime the broker's time is in `lastTime`. With a delete horizon, `firstTime` is not a record's time.
    const time =
      header.attributes & (BATCH_ATTRIBUTES.logAppendTime | BATCH_ATTRIBUTES.deleteHorizon)
        ? header.lastTime
        : header.firstTime;
    result.first ??= { offset: start, ...(time > 0 && { time }) };
  }
  return result;
}

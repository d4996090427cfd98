/** Reads the records that wait for a consumer group. It joins no group and commits nothing. */
import pLimit from 'p-limit';
import { decodeFinished } from '../../../api/finished-records.ts';
import { BrokerError } from '../../../model/broker-error.ts';
import type { PartitionOffsets, TopicOffsetRanges } from '../../../model/broker-facts.ts';
import { positionOf } from '../../../model/position.ts';
import {
  eventTypeHeaderOf,
  MAX_PEEK_MEBIBYTES,
  PEEK_LIMIT_NOTE,
  recordBytes,
  type PeekedPartition,
  type PeekRequest,
} from '../../../model/records.ts';
import type { FetchOnce } from './fetch.ts';
import type { StoredOffset } from './offset-renewal/recommit.ts';
import { readRecords } from './read-records.ts';

const MAX_BYTES = MAX_PEEK_MEBIBYTES * 2 ** 20;
const MAX_CONCURRENT_PARTITIONS = 8;

/** Explains why a partition has no record at the offset that the user asked for. */
function whyNoRecordAt(offset: number, { start, end, stable }: PartitionOffsets, readCommitted: boolean): string {
  if (offset < start) return `offset ${offset} has been deleted, and the log now starts at offset ${start}`;
  if (offset >= end) return `offset ${offset} has not been written, and the next record will get offset ${end}`;
  if (readCommitted && offset >= stable) return `an open transaction hides the offsets from ${stable} on`;
  return `offset ${offset} has no record: it is a transaction marker, was aborted, or was removed by compaction`;
}

function noteOn({ records }: PeekedPartition, bounds: PartitionOffsets, request: PeekRequest): string | undefined {
  const { offset, count, readCommitted } = request;
  if (offset !== undefined && records[0]?.offset !== offset) return whyNoRecordAt(offset, bounds, readCommitted);
  const isBlocked = readCommitted && bounds.stable < bounds.end && records.length < count;
  return isBlocked ? whyNoRecordAt(bounds.stable, bounds, readCommitted) : undefined;
}

/** `commits` are the group's committed offsets. A partition that cannot be read does not fail the others. */
export function peek(fetch: FetchOnce, request: PeekRequest, ranges: TopicOffsetRanges, commits: StoredOffset[]) {
  const { topic, offset, count, readCommitted, skips } = request;
  let keptBytes = 0;

  /** Adds the records to `result`. It resolves to false if it stopped at a limit on bytes. */
  async function collect(result: PeekedPartition, bounds: PartitionOffsets): Promise<boolean> {
    const { partition, records } = result;
    const commit = commits.find((it) => it.topic === topic && it.index === partition);
    const isFinished = decodeFinished(commit?.offset ?? 0, commit?.metadata ?? '');
    const { read: from, end: to } = positionOf(bounds, offset ?? commit?.offset, readCommitted);
    let readBytes = 0;
    for await (const record of readRecords(fetch, { topic, partition, from, to })) {
      if (keptBytes >= MAX_BYTES || readBytes >= MAX_BYTES) return false;
      readBytes += recordBytes(record);
      if (offset === undefined && (isFinished(record.offset) || skips(eventTypeHeaderOf(record)))) {
        result.passedOver++;
        continue;
      }
      keptBytes += recordBytes(record);
      records.push(record);
      if (records.length >= count) break;
    }
    return true;
  }

  async function read(partition: number): Promise<PeekedPartition> {
    const result: PeekedPartition = { partition, records: [], passedOver: 0 };
    const bounds = ranges[partition];
    if (!bounds) return { ...result, error: 'it has no leader: wait, and check the brokers if it lasts' };
    try {
      const isComplete = await collect(result, bounds);
      return { ...result, note: isComplete ? noteOn(result, bounds, request) : PEEK_LIMIT_NOTE };
    } catch (error) {
      if (!(error instanceof BrokerError)) throw error;
      return { ...result, error: error.message };
    }
  }

  const partitions = request.partition === undefined ? [...ranges.keys()] : [request.partition];
  return pLimit(MAX_CONCURRENT_PARTITIONS).map(partitions, read);
}

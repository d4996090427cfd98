/** The APIs that read a partition's offsets and records, and the header of a record batch. */
import { noTopicId } from '../../model/broker-facts.ts';
import { bytes, int16, int32, int64, int8, inVersions, since, string, struct, uuid } from '../codec.ts';
import { api, list, type TopicPartition } from './api.ts';

/** The values of `isolationLevel` in Fetch and ListOffsets. */
export const IsolationLevel = { ReadUncommitted: 0, ReadCommitted: 1 } as const;

/** The timestamps with which ListOffsets asks for the start or the end of a log. */
export const OffsetSpec = { Earliest: -2, Latest: -1 } as const;

/** The `replicaId` of a request that comes from a client and not from a follower. */
export const CONSUMER_REPLICA_ID = -1;

export const ListOffsets = api({
  name: 'ListOffsets',
  key: 2,
  versions: [2, 6],
  flexibleFrom: 6,
  request: struct({
    replicaId: int32,
    isolationLevel: int8,
    topics: list({
      name: string,
      partitions: list({ index: int32, leaderEpoch: since(4, int32, -1), timestamp: int64 }),
    }),
  }),
  response: struct({
    throttleMs: int32,
    topics: list({
      name: string,
      partitions: list({
        index: int32,
        errorCode: int16,
        timestamp: int64,
        offset: int64,
        leaderEpoch: since(4, int32, -1),
      }),
    }),
  }),
});

/** Asks where the records of a leader epoch end in the leader's log, which reveals a truncation (KIP-320). */
export const OffsetForLeaderEpoch = api({
  name: 'OffsetForLeaderEpoch',
  key: 23,
  versions: [3, 4],
  flexibleFrom: 4,
  request: struct({
    replicaId: int32,
    topics: list({ name: string, partitions: list({ index: int32, leaderEpoch: int32, epoch: int32 }) }),
  }),
  response: struct({
    throttleMs: int32,
    topics: list({ name: string, partitions: list({ errorCode: int16, index: int32, epoch: int32, end: int64 }) }),
  }),
});

const fetchedTopic = { name: inVersions(0, 12, string, ''), id: since(13, uuid, noTopicId) };

/** Fetches by topic name. Batches that are compressed with zstd need version 10 or later. */
export const Fetch = api({
  name: 'Fetch',
  key: 1,
  versions: [4, 11],
  flexibleFrom: 12,
  carriesRecords: true,
  request: struct({
    replicaId: int32,
    maxWaitMs: int32,
    minBytes: int32,
    maxBytes: int32,
    isolationLevel: int8,
    sessionId: since(7, int32, 0),
    sessionEpoch: since(7, int32, -1),
    topics: list({
      ...fetchedTopic,
      partitions: list({
        index: int32,
        leaderEpoch: since(9, int32, -1),
        offset: int64,
        lastFetchedEpoch: since(12, int32, -1),
        logStartOffset: since(5, int64, -1),
        maxBytes: int32,
      }),
    }),
    forgotten: since(7, list({}), []),
    rack: since(11, string, ''),
  }),
  response: struct({
    throttleMs: int32,
    errorCode: since(7, int16, 0),
    sessionId: since(7, int32, 0),
    topics: list({
      ...fetchedTopic,
      partitions: list({
        index: int32,
        errorCode: int16,
        highWatermark: int64,
        lastStableOffset: int64,
        logStartOffset: since(5, int64, -1),
        aborted: list({ producerId: int64, firstOffset: int64 }),
        preferredReplica: since(11, int32, -1),
        records: bytes,
      }),
    }),
  }),
  // An extra millisecond for each KiB allows for a read from a cold disk.
  extraTimeoutMs: ({ maxWaitMs, maxBytes }) => maxWaitMs + maxBytes / 1024,
});

/** Fetches by topic id, so that a topic that was deleted and created again is never mistaken for its predecessor. */
export const FetchById = api({ ...Fetch, versions: [13, 13] });

interface FetchLimits {
  maxBytes: number;
  partitionBytes?: number;
  maxWaitMs: number;
  /** Whether to read at the isolation level `read_committed`. */
  committed: boolean;
}

/**
 * Groups only neighbouring partitions of a topic. A Fetch may name a topic more than once, which preserves the order of
 * partitions across topics.
 */
function consecutiveByTopic<P extends TopicPartition>(partitions: P[]): [P, ...P[]][] {
  const runs: [P, ...P[]][] = [];
  for (const partition of partitions) {
    const run = runs.at(-1);
    if (run?.[0].topic === partition.topic) run.push(partition);
    else runs.push([partition]);
  }
  return runs;
}

/** Builds a Fetch request that uses no fetch session. The broker fills its response in the order of `partitions`. */
export const fetchRequest = (
  partitions: (TopicPartition & { offset: number; topicId?: string; leaderEpoch?: number })[],
  { maxBytes, partitionBytes = maxBytes, maxWaitMs, committed }: FetchLimits,
) => ({
  replicaId: CONSUMER_REPLICA_ID,
  maxWaitMs,
  minBytes: 1,
  maxBytes,
  isolationLevel: committed ? IsolationLevel.ReadCommitted : IsolationLevel.ReadUncommitted,
  sessionId: 0,
  sessionEpoch: -1,
  forgotten: [],
  rack: '',
  topics: consecutiveByTopic(partitions).map((run) => ({
    name: run[0].topic,
    id: run[0].topicId ?? noTopicId,
    partitions: run.map(({ index, offset, leaderEpoch = -1 }) => ({
      index,
      leaderEpoch,
      offset,
      lastFetchedEpoch: -1,
      logStartOffset: -1,
      maxBytes: partitionBytes,
    })),
  })),
});

/** The header of a record batch. It is never compressed, so it can be read without the records. */
export const BatchHeader = struct({
  baseOffset: int64,
  length: int32,
  leaderEpoch: int32,
  magic: int8,
  crc: int32,
  attributes: int16,
  lastOffsetDelta: int32,
  firstTime: int64,
  lastTime: int64,
  producerId: int64,
  producerEpoch: int16,
  baseSequence: int32,
  count: int32,
});

import { noTopicId } from '../../model/broker-facts.ts';
import { bytes, int16, int32, int64, int8, inVersions, since, string, struct, uuid } from '../codec.ts';
import { api, list, type TopicPartition } from './api.ts';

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

/** Where the records of a leader epoch end in the leader's log (KIP-320). */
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

/** zstd needs version 10 or later. */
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
        start: since(5, int64, -1),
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
        end: int64,
        stable: int64,
        start: since(5, int64, -1),
        aborted: list({ producerId: int64, firstOffset: int64 }),
        preferredReplica: since(11, int32, -1),
        records: bytes,
      }),
    }),
  }),
  // A millisecond for each KiB allows for a cold disk.
  heldMs: ({ maxWaitMs, maxBytes }) => maxWaitMs + maxBytes / 1024,
});

/** Names topics by their ids, so a topic that was made again is never taken for its predecessor. */
export const FetchById = api({ ...Fetch, versions: [13, 13] });

interface FetchLimits {
  maxBytes: number;
  partitionBytes?: number;
  maxWaitMs: number;
  committed: boolean;
}

/** A topic may be named more than once, which keeps the order across topics. */
function runsOf<P extends TopicPartition>(places: P[]): [P, ...P[]][] {
  const runs: [P, ...P[]][] = [];
  for (const place of places) {
    const run = runs.at(-1);
    if (run?.[0].topic === place.topic) run.push(place);
    else runs.push([place]);
  }
  return runs;
}

/** Outside any fetch session. The broker fills its answer in the order of `places`. */
export const fetchRequest = (
  places: (TopicPartition & { offset: number; topicId?: string; leaderEpoch?: number })[],
  { maxBytes, partitionBytes = maxBytes, maxWaitMs, committed }: FetchLimits,
) => ({
  replicaId: -1,
  maxWaitMs,
  minBytes: 1,
  maxBytes,
  isolationLevel: Number(committed),
  sessionId: 0,
  sessionEpoch: -1,
  forgotten: [],
  rack: '',
  topics: runsOf(places).map((run) => ({
    name: run[0].topic,
    id: run[0].topicId ?? noTopicId,
    partitions: run.map(({ index, offset, leaderEpoch = -1 }) => ({
      index,
      leaderEpoch,
      offset,
      lastFetchedEpoch: -1,
      start: -1,
      maxBytes: partitionBytes,
    })),
  })),
});

/** How a batch of records begins. It is never compressed. */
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

import { bytes, int8, int16, int32, int64, string, struct } from '../codec.ts';
import { api, list, type Place } from './api.ts';

export const ListOffsets = api({
  name: 'ListOffsets',
  key: 2,
  version: 6,
  flexible: true,
  request: struct({
    replicaId: int32,
    isolationLevel: int8,
    topics: list({ name: string, partitions: list({ index: int32, leaderEpoch: int32, timestamp: int64 }) }),
  }),
  response: struct({
    throttleMs: int32,
    topics: list({
      name: string,
      partitions: list({ index: int32, errorCode: int16, timestamp: int64, offset: int64, leaderEpoch: int32 }),
    }),
  }),
});

/** zstd needs version 10 or later. */
export const Fetch = api({
  name: 'Fetch',
  key: 1,
  version: 10,
  flexible: false,
  request: struct({
    replicaId: int32,
    maxWaitMs: int32,
    minBytes: int32,
    maxBytes: int32,
    isolationLevel: int8,
    sessionId: int32,
    sessionEpoch: int32,
    topics: list({
      name: string,
      partitions: list({ index: int32, leaderEpoch: int32, offset: int64, start: int64, maxBytes: int32 }),
    }),
    forgotten: list({}),
  }),
  response: struct({
    throttleMs: int32,
    errorCode: int16,
    sessionId: int32,
    topics: list({
      name: string,
      partitions: list({
        index: int32,
        errorCode: int16,
        end: int64,
        stable: int64,
        start: int64,
        aborted: list({ producerId: int64, firstOffset: int64 }),
        records: bytes,
      }),
    }),
  }),
  // A millisecond for each KiB allows for a slow link.
  heldMs: ({ maxWaitMs, maxBytes }) => maxWaitMs + maxBytes / 1024,
});

interface FetchLimits {
  maxBytes: number;
  partitionBytes?: number;
  maxWaitMs: number;
  committed: boolean;
}

/** A topic may be named more than once, which keeps the order across topics. */
function runsOf<P extends Place>(places: P[]): [P, ...P[]][] {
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
  places: (Place & { offset: number })[],
  { maxBytes, partitionBytes = maxBytes, maxWaitMs, committed }: FetchLimits,
) => ({
  ...{ replicaId: -1, maxWaitMs, minBytes: 1, maxBytes, isolationLevel: Number(committed) },
  ...{ sessionId: 0, sessionEpoch: -1, forgotten: [] },
  topics: runsOf(places).map((run) => ({
    name: run[0].topic,
    partitions: run.map(({ index, offset }) => ({
      index,
      leaderEpoch: -1,
      offset,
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

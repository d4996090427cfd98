import { bytes, int8, int16, int32, int64, string, struct } from '../codec.ts';
import { api, list } from './api.ts';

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

export const Fetch = api({
  name: 'Fetch',
  key: 1,
  version: 4,
  flexible: false,
  request: struct({
    replicaId: int32,
    maxWaitMs: int32,
    minBytes: int32,
    maxBytes: int32,
    isolationLevel: int8,
    topics: list({ name: string, partitions: list({ index: int32, offset: int64, maxBytes: int32 }) }),
  }),
  response: struct({
    throttleMs: int32,
    topics: list({
      name: string,
      partitions: list({
        index: int32,
        errorCode: int16,
        end: int64,
        stable: int64,
        aborted: list({ producerId: int64, firstOffset: int64 }),
        records: bytes,
      }),
    }),
  }),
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

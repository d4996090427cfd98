import { int8, int16, int32, int64, string, struct } from '../codec.ts';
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

import { array, boolean, bytes, int16, int32, int64, string, struct } from '../codec.ts';
import { api, list, outcome, partitionCodes, plainAnswer } from './api.ts';

const producer = { producerId: int64, epoch: int16 };
export const Produce = api({
  name: 'Produce',
  key: 0,
  version: 8,
  flexible: false,
  writes: true,
  request: struct({
    transactionalId: string.orNull,
    acks: int16,
    timeoutMs: int32,
    topics: list({ name: string, partitions: list({ index: int32, records: bytes }) }),
  }),
  response: struct({
    topics: list({
      name: string,
      partitions: list({
        index: int32,
        errorCode: int16,
        offset: int64,
        appendTime: int64,
        start: int64,
        recordErrors: list({ index: int32, errorMessage: string }),
        errorMessage: string,
      }),
    }),
    throttleMs: int32,
  }),
  // A millisecond for each KiB allows for a slow link.
  heldMs: ({ timeoutMs, topics }) =>
    topics.flatMap(({ partitions }) => partitions).reduce((ms, { records }) => ms + records.length / 1024, timeoutMs),
});

export const InitProducerId = api({
  name: 'InitProducerId',
  key: 22,
  version: 4,
  flexible: true,
  writes: true,
  request: struct({ transactionalId: string.orNull, timeoutMs: int32, ...producer }),
  response: struct({ throttleMs: int32, errorCode: int16, ...producer }),
});

export const AddPartitionsToTxn = api({
  name: 'AddPartitionsToTxn',
  key: 24,
  version: 3,
  flexible: true,
  writes: true,
  request: struct({ transactionalId: string, ...producer, topics: list({ name: string, partitions: array(int32) }) }),
  response: partitionCodes,
});

export const AddOffsetsToTxn = api({
  name: 'AddOffsetsToTxn',
  key: 25,
  version: 3,
  flexible: true,
  writes: true,
  request: struct({ transactionalId: string, ...producer, groupId: string }),
  response: plainAnswer,
});

export const memberOffsets = list({
  name: string,
  partitions: list({ index: int32, offset: int64, leaderEpoch: int32, metadata: string }),
});

/** The first version in which the group checks the member, which is what fences one that has lost its partitions. */
export const TxnOffsetCommit = api({
  name: 'TxnOffsetCommit',
  key: 28,
  version: 3,
  flexible: true,
  writes: true,
  request: struct({
    transactionalId: string,
    groupId: string,
    ...producer,
    generation: int32,
    memberId: string,
    instanceId: string.orNull,
    topics: memberOffsets,
  }),
  response: partitionCodes,
});

export const EndTxn = api({
  name: 'EndTxn',
  key: 26,
  version: 3,
  flexible: true,
  writes: true,
  request: struct({ transactionalId: string, ...producer, commit: boolean }),
  response: plainAnswer,
});

export const DescribeTransactions = api({
  name: 'DescribeTransactions',
  key: 65,
  version: 0,
  flexible: true,
  request: struct({ ids: array(string) }),
  response: struct({
    throttleMs: int32,
    transactions: list({
      errorCode: int16,
      id: string,
      state: string,
      timeoutMs: int32,
      startTime: int64,
      ...producer,
      topics: list({ name: string, partitions: array(int32) }),
    }),
  }),
});

export const ListTransactions = api({
  name: 'ListTransactions',
  key: 66,
  version: 0,
  flexible: true,
  request: struct({ states: array(string), producerIds: array(int64) }),
  response: struct({
    throttleMs: int32,
    errorCode: int16,
    unknownStates: array(string),
    transactions: list({ id: string, producerId: int64, state: string }),
  }),
});

export const DescribeProducers = api({
  name: 'DescribeProducers',
  key: 61,
  version: 0,
  flexible: true,
  request: struct({ topics: list({ name: string, partitions: array(int32) }) }),
  response: struct({
    throttleMs: int32,
    topics: list({
      name: string,
      partitions: list({
        index: int32,
        ...outcome,
        producers: list({
          producerId: int64,
          epoch: int32,
          lastSequence: int32,
          lastTime: int64,
          coordinatorEpoch: int32,
          openFrom: int64,
        }),
      }),
    }),
  }),
});

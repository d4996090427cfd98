import { array, boolean, bytes, int16, int32, int64, since, string, struct } from '../codec.ts';
import { api, list, outcome, partitionCodes, plainAnswer } from './api.ts';

const producer = { producerId: int64, epoch: int16 };
const transactions = 'transactions (transform, growth: Ordered, and the offsets of a shared group)';

/** As long as Java's client waits for any answer. */
const longestUploadMs = 30_000;

export const Produce = api({
  name: 'Produce',
  key: 0,
  versions: [3, 8],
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
        start: since(5, int64, -1),
        recordErrors: since(8, list({ index: int32, errorMessage: string }), []),
        errorMessage: since(8, string, ''),
      }),
    }),
    throttleMs: int32,
  }),
  // The kernel's buffers hide how far a request has come, so a slow link is allowed 100 ms for each KiB.
  heldMs({ timeoutMs, topics }) {
    const kiB = topics.flatMap(({ partitions }) => partitions).reduce((sum, it) => sum + it.records.length / 1024, 0);
    return timeoutMs + Math.max(Math.min(100 * kiB, longestUploadMs), 20 * kiB);
  },
});

export const InitProducerId = api({
  name: 'InitProducerId',
  key: 22,
  versions: [0, 4],
  flexibleFrom: 2,
  neededFor: "the library's producer and transactions",
  writes: true,
  request: struct({
    transactionalId: string.orNull,
    timeoutMs: int32,
    producerId: since(3, int64, -1),
    epoch: since(3, int16, -1),
  }),
  response: struct({ throttleMs: int32, errorCode: int16, ...producer }),
});

export const AddPartitionsToTxn = api({
  name: 'AddPartitionsToTxn',
  key: 24,
  versions: [0, 3],
  flexibleFrom: 3,
  neededFor: transactions,
  writes: true,
  request: struct({ transactionalId: string, ...producer, topics: list({ name: string, partitions: array(int32) }) }),
  response: partitionCodes,
});

export const AddOffsetsToTxn = api({
  name: 'AddOffsetsToTxn',
  key: 25,
  versions: [0, 3],
  flexibleFrom: 3,
  neededFor: transactions,
  writes: true,
  request: struct({ transactionalId: string, ...producer, groupId: string }),
  response: plainAnswer,
});

export const memberOffsets = (epochsFrom: number) =>
  list({
    name: string,
    partitions: list({ index: int32, offset: int64, leaderEpoch: since(epochsFrom, int32, -1), metadata: string }),
  });

/** The first version in which the group checks the member, which is what fences one that has lost its partitions. */
export const TxnOffsetCommit = api({
  name: 'TxnOffsetCommit',
  key: 28,
  versions: [3, 3],
  flexibleFrom: 3,
  neededFor: transactions,
  writes: true,
  request: struct({
    transactionalId: string,
    groupId: string,
    ...producer,
    generation: int32,
    memberId: string,
    instanceId: string.orNull,
    topics: memberOffsets(2),
  }),
  response: partitionCodes,
});

export const EndTxn = api({
  name: 'EndTxn',
  key: 26,
  versions: [0, 3],
  flexibleFrom: 3,
  neededFor: transactions,
  writes: true,
  request: struct({ transactionalId: string, ...producer, commit: boolean }),
  response: plainAnswer,
});

export const DescribeTransactions = api({
  name: 'DescribeTransactions',
  key: 65,
  versions: [0, 0],
  flexibleFrom: 0,
  neededFor: 'growth: Ordered',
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
  versions: [0, 0],
  flexibleFrom: 0,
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
  versions: [0, 0],
  flexibleFrom: 0,
  neededFor: 'growth: Ordered',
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

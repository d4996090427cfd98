/** The APIs for producing records, for running transactions, and for inspecting transactions and producers. */
import { array, boolean, bytes, int16, int32, int64, since, string, struct } from '../codec.ts';
import { api, errorFields, errorOnlyResponse, list, partitionErrorsResponse } from './api.ts';

const producerFields = { producerId: int64, epoch: int16 };
const TRANSACTION_FEATURES = 'transactions (transform, growth: Ordered, and the offsets of a shared group)';

/** The Java client waits this long for any response by default. */
const JAVA_REQUEST_TIMEOUT_MS = 30_000;
/** The upload time that a slow network is allowed, up to the Java client's timeout. */
const UPLOAD_MS_PER_KIB = 100;
/** The upload time that a request is allowed however large it is. */
const MIN_UPLOAD_MS_PER_KIB = 20;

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
        logStartOffset: since(5, int64, -1),
        recordErrors: since(8, list({ index: int32, errorMessage: string }), []),
        errorMessage: since(8, string, ''),
      }),
    }),
    throttleMs: int32,
  }),
  // The kernel's buffers hide how much of a request has been sent, so the timeout grows with the request's size.
  extraTimeoutMs({ timeoutMs, topics }) {
    const batches = topics.flatMap(({ partitions }) => partitions);
    const kiB = batches.reduce((sum, batch) => sum + batch.records.length / 1024, 0);
    const slowUploadMs = Math.min(UPLOAD_MS_PER_KIB * kiB, JAVA_REQUEST_TIMEOUT_MS);
    return timeoutMs + Math.max(slowUploadMs, MIN_UPLOAD_MS_PER_KIB * kiB);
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
  response: struct({ throttleMs: int32, errorCode: int16, ...producerFields }),
});

export const AddPartitionsToTxn = api({
  name: 'AddPartitionsToTxn',
  key: 24,
  versions: [0, 3],
  flexibleFrom: 3,
  neededFor: TRANSACTION_FEATURES,
  writes: true,
  request: struct({
    transactionalId: string,
    ...producerFields,
    topics: list({ name: string, partitions: array(int32) }),
  }),
  response: partitionErrorsResponse,
});

export const AddOffsetsToTxn = api({
  name: 'AddOffsetsToTxn',
  key: 25,
  versions: [0, 3],
  flexibleFrom: 3,
  neededFor: TRANSACTION_FEATURES,
  writes: true,
  request: struct({ transactionalId: string, ...producerFields, groupId: string }),
  response: errorOnlyResponse,
});

/** The offsets in an OffsetCommit or TxnOffsetCommit request. */
export const offsetsToCommit = (leaderEpochSince: number) =>
  list({
    name: string,
    partitions: list({
      index: int32,
      offset: int64,
      leaderEpoch: since(leaderEpochSince, int32, -1),
      metadata: string,
    }),
  });

/**
 * Version 3 is the first in which the coordinator checks the member and its generation. That check fences a member that
 * has lost its partitions.
 */
export const TxnOffsetCommit = api({
  name: 'TxnOffsetCommit',
  key: 28,
  versions: [3, 3],
  flexibleFrom: 3,
  neededFor: TRANSACTION_FEATURES,
  writes: true,
  request: struct({
    transactionalId: string,
    groupId: string,
    ...producerFields,
    generation: int32,
    memberId: string,
    instanceId: string.orNull,
    topics: offsetsToCommit(2),
  }),
  response: partitionErrorsResponse,
});

export const EndTxn = api({
  name: 'EndTxn',
  key: 26,
  versions: [0, 3],
  flexibleFrom: 3,
  neededFor: TRANSACTION_FEATURES,
  writes: true,
  request: struct({ transactionalId: string, ...producerFields, commit: boolean }),
  response: errorOnlyResponse,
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
      ...producerFields,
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
        ...errorFields,
        producers: list({
          producerId: int64,
          epoch: int32,
          lastSequence: int32,
          lastTime: int64,
          coordinatorEpoch: int32,
          /** This is -1 if the producer has no open transaction on the partition. */
          currentTxnStartOffset: int64,
        }),
      }),
    }),
  }),
});

import { array, boolean, bytes, int8, int16, int32, int64, string, struct, uuid } from '../codec.ts';
import { api, list, partitionCodes } from './api.ts';

export const FindCoordinator = api({
  name: 'FindCoordinator',
  key: 10,
  version: 4,
  flexible: true,
  request: struct({ keyType: int8, keys: array(string) }),
  response: struct({
    throttleMs: int32,
    coordinators: list({ key: string, id: int32, host: string, port: int32, errorCode: int16, errorMessage: string }),
  }),
});

export const OffsetFetch = api({
  name: 'OffsetFetch',
  key: 9,
  version: 8,
  flexible: true,
  request: struct({
    groups: list({ id: string, topics: list({ name: string, partitions: array(int32) }).orNull }),
    requireStable: boolean,
  }),
  response: struct({
    throttleMs: int32,
    groups: list({
      id: string,
      topics: list({
        name: string,
        partitions: list({ index: int32, offset: int64, leaderEpoch: int32, metadata: string, errorCode: int16 }),
      }),
      errorCode: int16,
    }),
  }),
});

/** The last version in which a commit can state its own retention. */
export const OffsetCommit = api({
  name: 'OffsetCommit',
  key: 8,
  version: 4,
  flexible: false,
  writes: true,
  request: struct({
    groupId: string,
    generation: int32,
    memberId: string,
    retentionMs: int64,
    topics: list({ name: string, partitions: list({ index: int32, offset: int64, metadata: string }) }),
  }),
  response: partitionCodes,
});

export const LeaveGroup = api({
  name: 'LeaveGroup',
  key: 13,
  version: 4,
  flexible: true,
  writes: true,
  request: struct({ groupId: string, members: list({ id: string, instanceId: string.orNull }) }),
  response: struct({
    throttleMs: int32,
    errorCode: int16,
    members: list({ id: string, instanceId: string.orNull, errorCode: int16 }),
  }),
});

export const DescribeGroups = api({
  name: 'DescribeGroups',
  key: 15,
  version: 5,
  flexible: true,
  request: struct({ ids: array(string), includeAuthorizedOperations: boolean }),
  response: struct({
    throttleMs: int32,
    groups: list({
      errorCode: int16,
      id: string,
      state: string,
      protocolType: string,
      protocol: string,
      members: list({
        id: string,
        instanceId: string.orNull,
        clientId: string,
        host: string,
        subscription: bytes,
        assignment: bytes,
      }),
      authorizedOperations: int32,
    }),
  }),
});

const heldPartitions = struct({ topics: list({ id: uuid, name: string, partitions: array(int32) }) });

/** For KIP-848 groups. Brokers that have none may not offer it. */
export const ConsumerGroupDescribe = api({
  name: 'ConsumerGroupDescribe',
  key: 69,
  version: 0,
  flexible: true,
  request: struct({ ids: array(string), includeAuthorizedOperations: boolean }),
  response: struct({
    throttleMs: int32,
    groups: list({
      errorCode: int16,
      errorMessage: string,
      id: string,
      state: string,
      epoch: int32,
      assignmentEpoch: int32,
      assignor: string,
      members: list({
        id: string,
        instanceId: string.orNull,
        rack: string.orNull,
        epoch: int32,
        clientId: string,
        host: string,
        topics: array(string),
        topicPattern: string.orNull,
        assignment: heldPartitions,
        targetAssignment: heldPartitions,
      }),
      authorizedOperations: int32,
    }),
  }),
});

/** How every version of a classic consumer's subscription and assignment begins. Neither is flexible. */
export const ConsumerSubscription = struct({ version: int16, topics: array(string) });
export const ConsumerAssignment = struct({ version: int16, topics: list({ topic: string, partitions: array(int32) }) });

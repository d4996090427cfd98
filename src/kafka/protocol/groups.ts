import { array, boolean, bytes, int16, int32, int64, int8, since, string, struct, uuid } from '../codec.ts';
import { api, list, outcome, partitionCodes, plainAnswer } from './api.ts';

const longestThrottle = (answers: { throttleMs: number }[]) => Math.max(0, ...answers.map((it) => it.throttleMs));

export const FindOneCoordinator = api({
  name: 'FindCoordinator',
  key: 10,
  versions: [1, 3],
  flexibleFrom: 3,
  request: struct({ key: string, keyType: int8 }),
  response: struct({ throttleMs: int32, ...outcome, id: int32, host: string, port: int32 }),
});

export const FindCoordinator = api({
  name: 'FindCoordinator',
  key: 10,
  versions: [4, 4],
  flexibleFrom: 3,
  request: struct({ keyType: int8, keys: array(string) }),
  response: struct({
    throttleMs: int32,
    coordinators: list({ key: string, id: int32, host: string, port: int32, errorCode: int16, errorMessage: string }),
  }),
  async fallback({ keyType, keys }, send) {
    const find = async (key: string) => ({ key, ...(await send(FindOneCoordinator, { key, keyType })) });
    const coordinators = await Promise.all(keys.map(find));
    return { throttleMs: longestThrottle(coordinators), coordinators };
  },
});

const wantedOffsets = list({ name: string, partitions: array(int32) }).orNull;
const fetchedOffsets = list({
  name: string,
  partitions: list({
    index: int32,
    offset: int64,
    leaderEpoch: since(5, int32, -1),
    metadata: string,
    errorCode: int16,
  }),
});

export const OneOffsetFetch = api({
  name: 'OffsetFetch',
  key: 9,
  versions: [3, 7],
  flexibleFrom: 6,
  request: struct({ id: string, topics: wantedOffsets, requireStable: since(7, boolean, false) }),
  response: struct({ throttleMs: int32, topics: fetchedOffsets, errorCode: int16 }),
});

export const OffsetFetch = api({
  name: 'OffsetFetch',
  key: 9,
  versions: [8, 8],
  flexibleFrom: 6,
  request: struct({ groups: list({ id: string, topics: wantedOffsets }), requireStable: boolean }),
  response: struct({ throttleMs: int32, groups: list({ id: string, topics: fetchedOffsets, errorCode: int16 }) }),
  async fallback({ groups: wanted, requireStable }, send) {
    const groups = await Promise.all(
      wanted.map(async ({ id, topics }) => ({ id, ...(await send(OneOffsetFetch, { id, topics, requireStable })) })),
    );
    return { throttleMs: longestThrottle(groups), groups };
  },
});

/** The last versions in which a commit can state its own retention. */
export const OffsetCommit = api({
  name: 'OffsetCommit',
  key: 8,
  versions: [3, 4],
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

export const OneLeaveGroup = api({
  name: 'LeaveGroup',
  key: 13,
  versions: [1, 2],
  writes: true,
  request: struct({ groupId: string, id: string }),
  response: plainAnswer,
});

export const LeaveGroup = api({
  name: 'LeaveGroup',
  key: 13,
  versions: [3, 4],
  flexibleFrom: 4,
  writes: true,
  request: struct({ groupId: string, members: list({ id: string, instanceId: string.orNull }) }),
  response: struct({
    throttleMs: int32,
    errorCode: int16,
    members: list({ id: string, instanceId: string.orNull, errorCode: int16 }),
  }),
  async fallback({ groupId, members: leaving }, send) {
    const members = await Promise.all(
      leaving.map(async (member) => ({ ...member, ...(await send(OneLeaveGroup, { groupId, id: member.id })) })),
    );
    return { throttleMs: longestThrottle(members), errorCode: 0, members };
  },
});

export const DescribeGroups = api({
  name: 'DescribeGroups',
  key: 15,
  versions: [1, 5],
  flexibleFrom: 5,
  request: struct({ ids: array(string), includeAuthorizedOperations: since(3, boolean, false) }),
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
        instanceId: since(4, string.orNull, null),
        clientId: string,
        host: string,
        subscription: bytes,
        assignment: bytes,
      }),
      authorizedOperations: since(3, int32, 0),
    }),
  }),
});

const heldPartitions = struct({ topics: list({ id: uuid, name: string, partitions: array(int32) }) });

/** For KIP-848 groups. Brokers that have none may not offer it. */
export const ConsumerGroupDescribe = api({
  name: 'ConsumerGroupDescribe',
  key: 69,
  versions: [0, 0],
  flexibleFrom: 0,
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

/** The APIs that find a group's coordinator, describe the group, read and commit its offsets, and remove members. */
import { array, boolean, bytes, int16, int32, int64, int8, since, string, struct, uuid } from '../codec.ts';
import { api, errorFields, errorOnlyResponse, list, partitionErrorsResponse } from './api.ts';

const maxThrottleMs = (responses: { throttleMs: number }[]) => Math.max(0, ...responses.map((it) => it.throttleMs));

/** Before version 4, a request looks up only one coordinator. */
export const FindSingleCoordinator = api({
  name: 'FindCoordinator',
  key: 10,
  versions: [1, 3],
  flexibleFrom: 3,
  request: struct({ key: string, keyType: int8 }),
  response: struct({ throttleMs: int32, ...errorFields, id: int32, host: string, port: int32 }),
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
    const find = async (key: string) => ({ key, ...(await send(FindSingleCoordinator, { key, keyType })) });
    const coordinators = await Promise.all(keys.map(find));
    return { throttleMs: maxThrottleMs(coordinators), coordinators };
  },
});

/** Null asks for the offsets of all topics. */
const requestedPartitions = list({ name: string, partitions: array(int32) }).orNull;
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

/** Before version 8, a request fetches the offsets of only one group. */
export const SingleGroupOffsetFetch = api({
  name: 'OffsetFetch',
  key: 9,
  versions: [3, 7],
  flexibleFrom: 6,
  request: struct({ id: string, topics: requestedPartitions, requireStable: since(7, boolean, false) }),
  response: struct({ throttleMs: int32, topics: fetchedOffsets, errorCode: int16 }),
});

export const OffsetFetch = api({
  name: 'OffsetFetch',
  key: 9,
  versions: [8, 8],
  flexibleFrom: 6,
  request: struct({ groups: list({ id: string, topics: requestedPartitions }), requireStable: boolean }),
  response: struct({ throttleMs: int32, groups: list({ id: string, topics: fetchedOffsets, errorCode: int16 }) }),
  async fallback({ groups: wanted, requireStable }, send) {
    const groups = await Promise.all(
      wanted.map(async ({ id, topics }) => ({
        id,
        ...(await send(SingleGroupOffsetFetch, { id, topics, requireStable })),
      })),
    );
    return { throttleMs: maxThrottleMs(groups), groups };
  },
});

/** These are the last versions in which a commit can state its own retention time. */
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
  response: partitionErrorsResponse,
});

/** Before version 3, a request removes only one member, and cannot name it by its instance id. */
export const SingleMemberLeaveGroup = api({
  name: 'LeaveGroup',
  key: 13,
  versions: [1, 2],
  writes: true,
  request: struct({ groupId: string, id: string }),
  response: errorOnlyResponse,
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
      leaving.map(async (member) => ({
        ...member,
        ...(await send(SingleMemberLeaveGroup, { groupId, id: member.id })),
      })),
    );
    return { throttleMs: maxThrottleMs(members), errorCode: 0, members };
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

const assignedPartitions = struct({ topics: list({ id: uuid, name: string, partitions: array(int32) }) });

/** Describes groups of the KIP-848 consumer protocol. A broker without that protocol may not support the API. */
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
        assignment: assignedPartitions,
        targetAssignment: assignedPartitions,
      }),
      authorizedOperations: int32,
    }),
  }),
});

/**
 * The fields with which every version of a classic consumer's subscription and assignment begins. Neither of the two
 * has a flexible version.
 */
export const ConsumerSubscription = struct({ version: int16, topics: array(string) });
export const ConsumerAssignment = struct({ version: int16, topics: list({ topic: string, partitions: array(int32) }) });

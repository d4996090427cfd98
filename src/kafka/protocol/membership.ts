/** The APIs that a member of a classic consumer group uses to join, get its assignment, heartbeat and commit. */
import { array, bytes, int16, int32, int64, inVersions, since, string, struct } from '../codec.ts';
import { api, errorOnlyResponse, list, partitionErrorsResponse } from './api.ts';
import { offsetsToCommit } from './producing.ts';

/**
 * The fields that identify a member. A broker without static membership is not sent the instance id, and treats the
 * member as dynamic.
 */
const memberFields = (instanceIdSince: number) => ({
  groupId: string,
  generation: int32,
  memberId: string,
  instanceId: since(instanceIdSince, string.orNull, null),
});

/** The first version of JoinGroup that has static membership (KIP-345). */
export const FIRST_STATIC_JOIN_VERSION = 5;

export const JoinGroup = api({
  name: 'JoinGroup',
  key: 11,
  versions: [2, 7],
  flexibleFrom: 6,
  writes: true,
  request: struct({
    groupId: string,
    sessionTimeoutMs: int32,
    rebalanceTimeoutMs: int32,
    memberId: string,
    instanceId: since(FIRST_STATIC_JOIN_VERSION, string.orNull, null),
    protocolType: string,
    protocols: list({ name: string, subscription: bytes }),
  }),
  response: struct({
    throttleMs: int32,
    errorCode: int16,
    generation: int32,
    protocolType: since(7, string, ''),
    protocol: string,
    leader: string,
    memberId: string,
    members: list({
      id: string,
      instanceId: since(FIRST_STATIC_JOIN_VERSION, string.orNull, null),
      subscription: bytes,
    }),
  }),
  extraTimeoutMs: ({ rebalanceTimeoutMs }) => rebalanceTimeoutMs,
});

export const SyncGroup = api({
  name: 'SyncGroup',
  key: 14,
  versions: [1, 4],
  flexibleFrom: 4,
  writes: true,
  request: struct({ ...memberFields(3), assignments: list({ id: string, assignment: bytes }) }),
  response: struct({ throttleMs: int32, errorCode: int16, assignment: bytes }),
  // The response waits for the group leader's assignment, and the leader may have died.
  extraTimeoutMs: () => 60_000,
});

export const Heartbeat = api({
  name: 'Heartbeat',
  key: 12,
  versions: [1, 4],
  flexibleFrom: 4,
  request: struct(memberFields(3)),
  response: errorOnlyResponse,
});

/** OffsetCommit as a member sends it, up to the versions that carry an instance id and leader epochs. */
export const MemberOffsetCommit = api({
  name: 'OffsetCommit',
  key: 8,
  versions: [3, 8],
  flexibleFrom: 8,
  writes: true,
  request: struct({ ...memberFields(7), retentionMs: inVersions(2, 4, int64, -1), topics: offsetsToCommit(6) }),
  response: partitionErrorsResponse,
});

/** The complete version 0 of a consumer's subscription and assignment, which is the version that this client writes. */
export const ConsumerSubscriptionV0 = struct({ version: int16, topics: array(string), userData: bytes });
export const ConsumerAssignmentV0 = struct({
  version: int16,
  topics: list({ topic: string, partitions: array(int32) }),
  userData: bytes,
});

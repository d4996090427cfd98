/** What a member of a classic group sends. */
import { array, bytes, int16, int32, int64, inVersions, since, string, struct } from '../codec.ts';
import { api, list, partitionCodes, plainAnswer } from './api.ts';
import { memberOffsets } from './producing.ts';

/** A broker without static membership is not told the instance id, and treats the member as a dynamic one. */
const member = (staticFrom: number) => ({
  groupId: string,
  generation: int32,
  memberId: string,
  instanceId: since(staticFrom, string.orNull, null),
});

export const staticJoinFrom = 5;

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
    instanceId: since(staticJoinFrom, string.orNull, null),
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
    members: list({ id: string, instanceId: since(staticJoinFrom, string.orNull, null), subscription: bytes }),
  }),
  heldMs: ({ rebalanceTimeoutMs }) => rebalanceTimeoutMs,
});

export const SyncGroup = api({
  name: 'SyncGroup',
  key: 14,
  versions: [1, 4],
  flexibleFrom: 4,
  writes: true,
  request: struct({ ...member(3), assignments: list({ id: string, assignment: bytes }) }),
  response: struct({ throttleMs: int32, errorCode: int16, assignment: bytes }),
  // It waits for the group's leader, which may have died.
  heldMs: () => 60_000,
});

export const Heartbeat = api({
  name: 'Heartbeat',
  key: 12,
  versions: [1, 4],
  flexibleFrom: 4,
  request: struct(member(3)),
  response: plainAnswer,
});

export const MemberCommit = api({
  name: 'OffsetCommit',
  key: 8,
  versions: [3, 8],
  flexibleFrom: 8,
  writes: true,
  request: struct({ ...member(7), retentionMs: inVersions(2, 4, int64, -1), topics: memberOffsets(6) }),
  response: partitionCodes,
});

/** Version 0 of each, whole. */
export const OwnSubscription = struct({ version: int16, topics: array(string), userData: bytes });
export const OwnAssignment = struct({
  version: int16,
  topics: list({ topic: string, partitions: array(int32) }),
  userData: bytes,
});

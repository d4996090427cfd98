/** What a member of a classic group sends. */
import { array, bytes, int16, int32, string, struct } from '../codec.ts';
import { api, list, partitionCodes, plainAnswer } from './api.ts';
import { memberOffsets } from './producing.ts';

const member = { groupId: string, generation: int32, memberId: string, instanceId: string.orNull };

export const JoinGroup = api({
  name: 'JoinGroup',
  key: 11,
  version: 7,
  flexible: true,
  writes: true,
  request: struct({
    groupId: string,
    sessionTimeoutMs: int32,
    rebalanceTimeoutMs: int32,
    memberId: string,
    instanceId: string.orNull,
    protocolType: string,
    protocols: list({ name: string, subscription: bytes }),
  }),
  response: struct({
    throttleMs: int32,
    errorCode: int16,
    generation: int32,
    protocolType: string,
    protocol: string,
    leader: string,
    memberId: string,
    members: list({ id: string, instanceId: string.orNull, subscription: bytes }),
  }),
  heldMs: ({ rebalanceTimeoutMs }) => rebalanceTimeoutMs,
});

export const SyncGroup = api({
  name: 'SyncGroup',
  key: 14,
  version: 4,
  flexible: true,
  writes: true,
  request: struct({ ...member, assignments: list({ id: string, assignment: bytes }) }),
  response: struct({ throttleMs: int32, errorCode: int16, assignment: bytes }),
  // It waits for the group's leader, which may have died.
  heldMs: () => 60_000,
});

export const Heartbeat = api({
  name: 'Heartbeat',
  key: 12,
  version: 4,
  flexible: true,
  request: struct(member),
  response: plainAnswer,
});

export const MemberCommit = api({
  name: 'OffsetCommit',
  key: 8,
  version: 8,
  flexible: true,
  writes: true,
  request: struct({ ...member, topics: memberOffsets }),
  response: partitionCodes,
});

/** Version 0 of each, whole. */
export const OwnSubscription = struct({ version: int16, topics: array(string), userData: bytes });
export const OwnAssignment = struct({
  version: int16,
  topics: list({ topic: string, partitions: array(int32) }),
  userData: bytes,
});

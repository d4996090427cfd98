/** The APIs that describe a Streams group (KIP-1071, since Kafka 4.1) and remove one of its members. */
import { array, boolean, int16, int32, int64, int8, string, struct, type Codec } from '../codec.ts';
import { api, list } from './api.ts';

/** A struct that may be null starts with one byte, which is negative for null. */
const nullable = <T>(codec: Codec<T>): Codec<T | null> => ({
  write(to, value) {
    int8.write(to, value === null ? -1 : 1);
    if (value !== null) codec.write(to, value);
  },
  read: (from) => (int8.read(from) < 0 ? null : codec.read(from)),
});

const keyValues = list({ key: string, value: string });
const internalTopics = list({ name: string, partitions: int32, replicationFactor: int16, configs: keyValues });
const taskOffsets = list({ subtopologyId: string, partition: int32, offset: int64 });
const tasks = list({ subtopologyId: string, partitions: array(int32) });
const assignment = struct({ active: tasks, standby: tasks, warmup: tasks });

// The port is unsigned on the wire, but nothing reads it.
const endpoint = nullable(struct({ host: string, port: int16 }));

const topology = struct({
  epoch: int32,
  subtopologies: list({
    id: string,
    sourceTopics: array(string),
    repartitionSinkTopics: array(string),
    changelogTopics: internalTopics,
    repartitionSourceTopics: internalTopics,
  }),
});

export const StreamsGroupDescribe = api({
  name: 'StreamsGroupDescribe',
  key: 89,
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
      topology: nullable(topology),
      members: list({
        id: string,
        epoch: int32,
        instanceId: string.orNull,
        rack: string.orNull,
        clientId: string,
        host: string,
        topologyEpoch: int32,
        processId: string,
        endpoint,
        clientTags: keyValues,
        taskOffsets,
        taskEndOffsets: taskOffsets,
        assignment,
        targetAssignment: assignment,
        isClassic: boolean,
      }),
      authorizedOperations: int32,
    }),
  }),
});

const proposedTopology = struct({
  epoch: int32,
  subtopologies: list({
    id: string,
    sourceTopics: array(string),
    sourcePatterns: array(string),
    changelogTopics: internalTopics,
    repartitionSinkTopics: array(string),
    repartitionSourceTopics: internalTopics,
    copartitionGroups: list({ topics: array(int16), patterns: array(int16), repartitionTopics: array(int16) }),
  }),
});

/**
 * The first fields of the heartbeat's response. The assignment that follows is not needed. A `struct` would expect its
 * tagged fields next, so these fields are read by hand.
 */
const heartbeatResponseStart: Codec<{
  throttleMs: number;
  errorCode: number;
  errorMessage: string;
  memberId: string;
  epoch: number;
}> = {
  write() {
    throw new Error('only a broker answers a heartbeat');
  },
  read: (from) => ({
    throttleMs: int32.read(from),
    errorCode: int16.read(from),
    errorMessage: string.read(from),
    memberId: string.read(from),
    epoch: int32.read(from),
  }),
};

export const StreamsGroupHeartbeat = api({
  name: 'StreamsGroupHeartbeat',
  key: 88,
  versions: [0, 0],
  flexibleFrom: 0,
  writes: true,
  request: struct({
    groupId: string,
    memberId: string,
    epoch: int32,
    endpointEpoch: int32,
    instanceId: string.orNull,
    rack: string.orNull,
    rebalanceTimeoutMs: int32,
    topology: nullable(proposedTopology),
    active: tasks.orNull,
    standby: tasks.orNull,
    warmup: tasks.orNull,
    processId: string.orNull,
    endpoint,
    clientTags: keyValues.orNull,
    taskOffsets: taskOffsets.orNull,
    taskEndOffsets: taskOffsets.orNull,
    shutdownApplication: boolean,
  }),
  response: heartbeatResponseStart,
});

/** Builds a heartbeat that reports no change. With epoch -1, it makes the member leave the group. */
export const plainHeartbeat = (groupId: string, memberId: string, epoch: number) => ({
  groupId,
  memberId,
  epoch,
  endpointEpoch: 0,
  instanceId: null,
  rack: null,
  rebalanceTimeoutMs: -1,
  topology: null,
  active: null,
  standby: null,
  warmup: null,
  processId: null,
  endpoint: null,
  clientTags: null,
  taskOffsets: null,
  taskEndOffsets: null,
  shutdownApplication: false,
});

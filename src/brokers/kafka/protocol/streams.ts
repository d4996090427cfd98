/** Streams groups (KIP-1071), which Kafka has had since 4.1. */
import { array, boolean, type Codec, int8, int16, int32, int64, string, struct } from '../codec.ts';
import { api, list } from './api.ts';

/** A struct that may be null starts with one byte, which is negative for null. */
export const nullable = <T>(codec: Codec<T>): Codec<T | null> => ({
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
        // The port is unsigned on the wire, but nothing reads it.
        endpoint: nullable(struct({ host: string, port: int16 })),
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

import { array, boolean, int8, int16, int32, string, struct, uuid } from '../codec.ts';
import { api, list, outcome } from './api.ts';

const noTopicId = 'A'.repeat(22);

export const Metadata = api({
  name: 'Metadata',
  key: 3,
  version: 11,
  flexible: true,
  request: struct({
    topics: list({ id: uuid, name: string }),
    allowAutoTopicCreation: boolean,
    includeAuthorizedOperations: boolean,
  }),
  response: struct({
    throttleMs: int32,
    brokers: list({ id: int32, host: string, port: int32, rack: string.orNull }),
    clusterId: string,
    controllerId: int32,
    topics: list({
      errorCode: int16,
      name: string,
      id: uuid,
      internal: boolean,
      partitions: list({
        errorCode: int16,
        index: int32,
        leader: int32,
        leaderEpoch: int32,
        replicas: array(int32),
        inSync: array(int32),
        offline: array(int32),
      }),
      authorizedOperations: int32,
    }),
  }),
});

export const metadataRequest = (topics: string[]) => ({
  topics: topics.map((name) => ({ id: noTopicId, name })),
  allowAutoTopicCreation: false,
  includeAuthorizedOperations: false,
});

export const DescribeConfigs = api({
  name: 'DescribeConfigs',
  key: 32,
  version: 4,
  flexible: true,
  request: struct({
    resources: list({ type: int8, name: string, keys: array(string).orNull }),
    includeSynonyms: boolean,
    includeDocumentation: boolean,
  }),
  response: struct({
    throttleMs: int32,
    resources: list({
      errorCode: int16,
      errorMessage: string,
      type: int8,
      name: string,
      configs: list({
        name: string,
        value: string.orNull,
        readOnly: boolean,
        source: int8,
        sensitive: boolean,
        synonyms: list({ name: string, value: string.orNull, source: int8 }),
        type: int8,
        documentation: string,
      }),
    }),
  }),
});

export const CreateTopics = api({
  name: 'CreateTopics',
  key: 19,
  version: 7,
  flexible: true,
  writes: true,
  request: struct({
    topics: list({
      name: string,
      partitions: int32,
      replicationFactor: int16,
      assignments: list({ index: int32, brokers: array(int32) }),
      configs: list({ name: string, value: string }),
    }),
    timeoutMs: int32,
    validateOnly: boolean,
  }),
  response: struct({
    throttleMs: int32,
    topics: list({
      name: string,
      id: uuid,
      errorCode: int16,
      errorMessage: string,
      partitions: int32,
      replicationFactor: int16,
      configs: list({ name: string, value: string.orNull, readOnly: boolean, source: int8, sensitive: boolean }),
    }),
  }),
});

export const IncrementalAlterConfigs = api({
  name: 'IncrementalAlterConfigs',
  key: 44,
  version: 1,
  flexible: true,
  writes: true,
  request: struct({
    resources: list({
      type: int8,
      name: string,
      configs: list({ name: string, operation: int8, value: string.orNull }),
    }),
    validateOnly: boolean,
  }),
  response: struct({ throttleMs: int32, results: list({ ...outcome, type: int8, name: string }) }),
});

export const CreatePartitions = api({
  name: 'CreatePartitions',
  key: 37,
  version: 3,
  flexible: true,
  writes: true,
  request: struct({
    topics: list({ name: string, count: int32, assignments: list({ brokers: array(int32) }).orNull }),
    timeoutMs: int32,
    validateOnly: boolean,
  }),
  response: struct({ throttleMs: int32, results: list({ name: string, ...outcome }) }),
});

export const AlterPartitionReassignments = api({
  name: 'AlterPartitionReassignments',
  key: 45,
  version: 0,
  flexible: true,
  writes: true,
  request: struct({
    timeoutMs: int32,
    topics: list({ name: string, partitions: list({ index: int32, replicas: array(int32) }) }),
  }),
  response: struct({
    throttleMs: int32,
    ...outcome,
    topics: list({ name: string, partitions: list({ index: int32, ...outcome }) }),
  }),
});

export const ListPartitionReassignments = api({
  name: 'ListPartitionReassignments',
  key: 46,
  version: 0,
  flexible: true,
  request: struct({ timeoutMs: int32, topics: list({ name: string, partitions: array(int32) }).orNull }),
  response: struct({
    throttleMs: int32,
    ...outcome,
    topics: list({
      name: string,
      partitions: list({ index: int32, replicas: array(int32), adding: array(int32), removing: array(int32) }),
    }),
  }),
});

/** The APIs that describe, create and change topics: metadata, configs, partitions and reassignments. */
import { noTopicId } from '../../model/broker-facts.ts';
import { array, boolean, int16, int32, int8, inVersions, since, string, struct, uuid } from '../codec.ts';
import { api, errorFields, list } from './api.ts';

export const Metadata = api({
  name: 'Metadata',
  key: 3,
  versions: [4, 11],
  flexibleFrom: 9,
  request: struct({
    topics: list({ id: since(10, uuid, noTopicId), name: string }),
    allowAutoTopicCreation: boolean,
    includeClusterOperations: inVersions(8, 10, boolean, false),
    includeAuthorizedOperations: since(8, boolean, false),
  }),
  response: struct({
    throttleMs: int32,
    brokers: list({ id: int32, host: string, port: int32, rack: string.orNull }),
    clusterId: string,
    controllerId: int32,
    topics: list({
      errorCode: int16,
      name: string,
      id: since(10, uuid, noTopicId),
      internal: boolean,
      partitions: list({
        errorCode: int16,
        index: int32,
        leader: int32,
        leaderEpoch: since(7, int32, -1),
        replicas: array(int32),
        inSync: array(int32),
        offline: since(5, array(int32), []),
      }),
      authorizedOperations: since(8, int32, 0),
    }),
    clusterOperations: inVersions(8, 10, int32, 0),
  }),
});

/** Builds a Metadata request that never auto-creates a topic. */
export const metadataRequest = (topics: string[]) => ({
  topics: topics.map((name) => ({ id: noTopicId, name })),
  allowAutoTopicCreation: false,
  includeClusterOperations: false,
  includeAuthorizedOperations: false,
});

export const DescribeConfigs = api({
  name: 'DescribeConfigs',
  key: 32,
  versions: [1, 4],
  flexibleFrom: 4,
  neededFor: "a managed topic's config",
  request: struct({
    resources: list({ type: int8, name: string, keys: array(string).orNull }),
    includeSynonyms: boolean,
    includeDocumentation: since(3, boolean, false),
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
        type: since(3, int8, 0),
        documentation: since(3, string, ''),
      }),
    }),
  }),
});

export const CreateTopics = api({
  name: 'CreateTopics',
  key: 19,
  versions: [2, 7],
  flexibleFrom: 5,
  neededFor: 'creating a topic',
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
      id: since(7, uuid, noTopicId),
      errorCode: int16,
      errorMessage: string,
      partitions: since(5, int32, -1),
      replicationFactor: since(5, int16, -1),
      configs: since(
        5,
        list({ name: string, value: string.orNull, readOnly: boolean, source: int8, sensitive: boolean }),
        [],
      ),
    }),
  }),
});

export const IncrementalAlterConfigs = api({
  name: 'IncrementalAlterConfigs',
  key: 44,
  versions: [0, 1],
  flexibleFrom: 1,
  neededFor: "changing a topic's config",
  writes: true,
  request: struct({
    resources: list({
      type: int8,
      name: string,
      configs: list({ name: string, operation: int8, value: string.orNull }),
    }),
    validateOnly: boolean,
  }),
  response: struct({ throttleMs: int32, results: list({ ...errorFields, type: int8, name: string }) }),
});

export const CreatePartitions = api({
  name: 'CreatePartitions',
  key: 37,
  versions: [0, 3],
  flexibleFrom: 2,
  neededFor: 'raising partitions',
  writes: true,
  request: struct({
    topics: list({ name: string, count: int32, assignments: list({ brokers: array(int32) }).orNull }),
    timeoutMs: int32,
    validateOnly: boolean,
  }),
  response: struct({ throttleMs: int32, results: list({ name: string, ...errorFields }) }),
});

export const AlterPartitionReassignments = api({
  name: 'AlterPartitionReassignments',
  key: 45,
  versions: [0, 0],
  flexibleFrom: 0,
  neededFor: 'changing replicationFactor',
  writes: true,
  request: struct({
    timeoutMs: int32,
    topics: list({ name: string, partitions: list({ index: int32, replicas: array(int32) }) }),
  }),
  response: struct({
    throttleMs: int32,
    ...errorFields,
    topics: list({ name: string, partitions: list({ index: int32, ...errorFields }) }),
  }),
});

export const ListPartitionReassignments = api({
  name: 'ListPartitionReassignments',
  key: 46,
  versions: [0, 0],
  flexibleFrom: 0,
  neededFor: 'changing replicationFactor',
  request: struct({ timeoutMs: int32, topics: list({ name: string, partitions: array(int32) }).orNull }),
  response: struct({
    throttleMs: int32,
    ...errorFields,
    topics: list({
      name: string,
      partitions: list({ index: int32, replicas: array(int32), adding: array(int32), removing: array(int32) }),
    }),
  }),
});

/**
 * The requests that we send, each in one version that every broker from Kafka 3.0 on accepts. Layouts follow the
 * specifications under `common/message/` in the kafka-clients jar.
 */
import { array, boolean, bytes, type Codec, int8, int16, int32, int64, string, struct, uuid } from './codec.ts';

export interface Api<Request, Response> {
  name: string;
  key: number;
  version: number;
  flexible: boolean;
  /** It changes the cluster, so the broker may hold its answer while it waits for other brokers. */
  writes?: true;
  request: Codec<Request>;
  response: Codec<Response>;
}

const api = <Request, Response>(definition: Api<Request, Response>) => definition;
const list = <F extends Record<string, Codec<unknown>>>(fields: F) => array(struct(fields));

export const ApiVersions = api({
  name: 'ApiVersions',
  key: 18,
  version: 0,
  flexible: false,
  request: struct({}),
  response: struct({ errorCode: int16, apis: list({ key: int16, min: int16, max: int16 }) }),
});

export const noTopicId = 'A'.repeat(22);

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

export const ListOffsets = api({
  name: 'ListOffsets',
  key: 2,
  version: 6,
  flexible: true,
  request: struct({
    replicaId: int32,
    isolationLevel: int8,
    topics: list({ name: string, partitions: list({ index: int32, leaderEpoch: int32, timestamp: int64 }) }),
  }),
  response: struct({
    throttleMs: int32,
    topics: list({
      name: string,
      partitions: list({ index: int32, errorCode: int16, timestamp: int64, offset: int64, leaderEpoch: int32 }),
    }),
  }),
});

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

export const OffsetCommit = api({
  name: 'OffsetCommit',
  key: 8,
  version: 8,
  flexible: true,
  writes: true,
  request: struct({
    groupId: string,
    generation: int32,
    memberId: string,
    instanceId: string.orNull,
    topics: list({
      name: string,
      partitions: list({ index: int32, offset: int64, leaderEpoch: int32, metadata: string }),
    }),
  }),
  response: struct({
    throttleMs: int32,
    topics: list({ name: string, partitions: list({ index: int32, errorCode: int16 }) }),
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

/** A broker must offer all of these. */
export const requiredApis: Api<unknown, unknown>[] = [
  Metadata,
  DescribeConfigs,
  CreateTopics,
  ListOffsets,
  FindCoordinator,
  OffsetFetch,
  OffsetCommit,
  DescribeGroups,
];

/** How every version of a classic consumer's subscription and assignment begins. Neither is flexible. */
export const ConsumerSubscription = struct({ version: int16, topics: array(string) });
export const ConsumerAssignment = struct({ version: int16, topics: list({ topic: string, partitions: array(int32) }) });

/** Checks our layouts, in every negotiated version, against the builders and parsers of `@platformatic/kafka`. */
import * as theirs from '@platformatic/kafka';
import * as ours from '../../../src/kafka/protocol.ts';
import { decode, encode } from '../../../src/kafka/codec.ts';
import { batchesIn } from '../../../src/kafka/records/batches.ts';
import { COMPRESSIONS } from '../../../src/kafka/records/compression.ts';
import { recordsIn } from '../../../src/kafka/records/read.ts';
import { encodeBatch } from '../../../src/kafka/records/write.ts';

const ID = Buffer.alloc(16, 0xab);
const [OUR_ID, THEIR_ID] = [ID.toString('base64url'), 'abababab-abab-abab-abab-abababababab'];
const NONE = Buffer.alloc(0);
const DATA = Buffer.from('data');

const fine = { throttleMs: 101, errorCode: 0, errorMessage: '' };
const inTopic = (partition) => [{ name: 'topic', id: OUR_ID, partitions: [partition] }];
const member = { groupId: 'group', generation: 7, memberId: 'member', instanceId: 'instance' };
const memberArgs = ['group', 7, 'member', 'instance'];
const producer = { transactionalId: 'tx', producerId: 4001, epoch: 3 };
const producerArgs = ['tx', 4001n, 3];
const committed = { ...fine, topics: inTopic({ index: 102, errorCode: 0 }) };
const theirOffsets = [
  {
    name: 'topic',
    partitions: [{ partitionIndex: 2, committedOffset: 50n, committedLeaderEpoch: 4, committedMetadata: 'm' }],
  },
];
const ourOffsets = inTopic({ index: 2, offset: 50, leaderEpoch: 4, metadata: 'm' });
const coordinator = { ...fine, key: 'group', id: 102, host: 'host', port: 9092 };
const groupOffsets = {
  ...fine,
  id: 'group',
  topics: inTopic({ ...fine, index: 102, offset: 103, leaderEpoch: 104, metadata: 'm' }),
};
const wantedOffsets = { id: 'group', topics: [{ name: 'topic', partitions: [2] }] };
const offsetFetchArgs = [[{ groupId: 'group', topics: [{ name: 'topic', partitionIndexes: [2] }] }], true];
const config = {
  name: 'key',
  value: 'value',
  readOnly: false,
  source: 1,
  sensitive: false,
  synonyms: [],
  type: 2,
  documentation: 'doc',
};

const fetching = [
  'fetch',
  ours.fetchRequest([{ topic: 'topic', index: 2, offset: 50, topicId: OUR_ID, leaderEpoch: 4 }], {
    maxBytes: 900,
    maxWaitMs: 80,
    committed: true,
  }),
  (version) => {
    const partitions = [
      {
        partition: 2,
        currentLeaderEpoch: 4,
        fetchOffset: 50n,
        lastFetchedEpoch: -1,
        logStartOffset: -1n,
        partitionMaxBytes: 900,
      },
    ];
    return [80, 1, 900, 1, 0, -1, [{ topicId: version < 13 ? 'topic' : THEIR_ID, topic: 'topic', partitions }], [], ''];
  },
  {
    ...fine,
    sessionId: 105,
    topics: inTopic({
      ...fine,
      index: 102,
      highWatermark: 109,
      lastStableOffset: 108,
      logStartOffset: 107,
      aborted: [{ producerId: 110, firstOffset: 111 }],
      preferredReplica: 112,
      records: NONE,
    }),
  },
];

/** Each API has their name for it, our request, their builder’s arguments, and a response whose numbers all differ. */
const SAMPLES = {
  Metadata: [
    'metadata',
    ours.metadataRequest(['topic']),
    [['topic'], false, false],
    {
      ...{ ...fine, clusterId: 'cluster', controllerId: 102, clusterOperations: 0 },
      brokers: [{ id: 103, host: 'host', port: 9092, rack: 'rack' }],
      topics: inTopic({
        ...fine,
        index: 104,
        leader: 105,
        leaderEpoch: 106,
        replicas: [107],
        inSync: [108],
        offline: [109],
      }).map((it) => ({ ...it, ...fine, internal: false, authorizedOperations: 0 })),
    },
  ],
  DescribeConfigs: [
    'describeConfigs',
    { resources: [{ type: 2, name: 'topic', keys: ['key'] }], includeSynonyms: false, includeDocumentation: true },
    [[{ resourceType: 2, resourceName: 'topic', configurationKeys: ['key'] }], false, true],
    { ...fine, resources: [{ ...fine, type: 2, name: 'topic', configs: [config] }] },
  ],
  CreateTopics: [
    'createTopics',
    {
      topics: [{ name: 'topic', partitions: 4, replicationFactor: 3, assignments: [], configs: [config] }],
      timeoutMs: 80,
      validateOnly: true,
    },
    [[{ name: 'topic', numPartitions: 4, replicationFactor: 3, assignments: [], configs: [config] }], 80, true],
    {
      ...fine,
      topics: [{ ...fine, name: 'topic', id: OUR_ID, partitions: 102, replicationFactor: 103, configs: [config] }],
    },
  ],
  IncrementalAlterConfigs: [
    'incrementalAlterConfigs',
    { resources: [{ type: 2, name: 'topic', configs: [{ ...config, operation: 1 }] }], validateOnly: true },
    [[{ resourceType: 2, resourceName: 'topic', configs: [{ ...config, configOperation: 1 }] }], true],
    { ...fine, results: [{ ...fine, type: 2, name: 'topic' }] },
  ],
  CreatePartitions: [
    'createPartitions',
    { topics: [{ name: 'topic', count: 8, assignments: null }], timeoutMs: 80, validateOnly: true },
    [[{ name: 'topic', count: 8, assignments: null }], 80, true],
    { ...fine, results: [{ ...fine, name: 'topic' }] },
  ],
  FindSingleCoordinator: ['findCoordinator', { key: 'group', keyType: 1 }, [1, ['group']], coordinator],
  FindCoordinator: [
    'findCoordinator',
    { keys: ['group'], keyType: 1 },
    [1, ['group']],
    { ...fine, coordinators: [coordinator] },
  ],
  SingleGroupOffsetFetch: ['offsetFetch', { ...wantedOffsets, requireStable: true }, offsetFetchArgs, groupOffsets],
  OffsetFetch: [
    'offsetFetch',
    { groups: [wantedOffsets], requireStable: true },
    offsetFetchArgs,
    { ...fine, groups: [groupOffsets] },
  ],
  OffsetCommit: [
    'offsetCommit',
    { ...member, retentionMs: -1, topics: ourOffsets },
    [...memberArgs, theirOffsets],
    committed,
  ],
  MemberOffsetCommit: [
    'offsetCommit',
    { ...member, retentionMs: -1, topics: ourOffsets },
    [...memberArgs, theirOffsets],
    committed,
  ],
  DescribeGroups: [
    'describeGroups',
    { ids: ['group'], includeAuthorizedOperations: true },
    [['group'], true],
    {
      ...fine,
      groups: [
        {
          ...fine,
          id: 'group',
          state: 'Stable',
          protocolType: 'other',
          protocol: 'range',
          authorizedOperations: 102,
          members: [
            {
              id: 'member',
              instanceId: 'instance',
              clientId: 'client',
              host: 'host',
              subscription: DATA,
              assignment: DATA,
            },
          ],
        },
      ],
    },
  ],
  JoinGroup: [
    'joinGroup',
    {
      ...member,
      sessionTimeoutMs: 80,
      rebalanceTimeoutMs: 90,
      protocolType: 'consumer',
      protocols: [{ name: 'range', subscription: DATA }],
    },
    ['group', 80, 90, 'member', 'instance', 'consumer', [{ name: 'range', metadata: DATA }]],
    {
      ...fine,
      generation: 102,
      protocolType: 'consumer',
      protocol: 'range',
      leader: 'leader',
      memberId: 'member',
      members: [{ id: 'other', instanceId: 'instance', subscription: DATA }],
    },
  ],
  SyncGroup: [
    'syncGroup',
    { ...member, assignments: [{ id: 'other', assignment: DATA }] },
    [...memberArgs, null, null, [{ memberId: 'other', assignment: DATA }]],
    { ...fine, assignment: DATA },
  ],
  Heartbeat: ['heartbeat', member, memberArgs, fine],
  SingleMemberLeaveGroup: ['leaveGroup', { groupId: 'group', id: 'member' }, ['group', [{ memberId: 'member' }]], fine],
  LeaveGroup: [
    'leaveGroup',
    { groupId: 'group', members: [{ id: 'member', instanceId: 'instance' }] },
    ['group', [{ memberId: 'member', groupInstanceId: 'instance' }]],
    { ...fine, members: [{ ...fine, id: 'member', instanceId: 'instance' }] },
  ],
  ListOffsets: [
    'listOffsets',
    { replicaId: -1, isolationLevel: 1, topics: inTopic({ index: 2, leaderEpoch: 4, timestamp: -2 }) },
    [-1, 1, [{ name: 'topic', partitions: [{ partitionIndex: 2, currentLeaderEpoch: 4, timestamp: -2n }] }]],
    { ...fine, topics: inTopic({ ...fine, index: 102, timestamp: 103, offset: 104, leaderEpoch: 105 }) },
  ],
  OffsetForLeaderEpoch: [
    'offsetForLeaderEpoch',
    { replicaId: -1, topics: inTopic({ index: 2, leaderEpoch: 5, epoch: 4 }) },
    [-1, [{ name: 'topic', partitions: [{ partitionIndex: 2, currentLeaderEpoch: 5, leaderEpoch: 4 }] }]],
    { ...fine, topics: inTopic({ ...fine, index: 102, epoch: 103, end: 104 }) },
  ],
  Fetch: fetching,
  FetchById: fetching,
  // Their builder makes the batches itself, so only the answer is compared.
  Produce: [
    'produce',
    undefined,
    undefined,
    {
      ...fine,
      topics: inTopic({ ...fine, index: 102, offset: 103, appendTime: 104, logStartOffset: 105, recordErrors: [] }),
    },
  ],
  InitProducerId: [
    'initProducerId',
    { ...producer, timeoutMs: 80 },
    ['tx', 80, 4001n, 3],
    { ...fine, producerId: 102, epoch: 103 },
  ],
  AddPartitionsToTxn: [
    'addPartitionsToTxn',
    { ...producer, topics: wantedOffsets.topics },
    [[{ transactionalId: 'tx', producerId: 4001n, producerEpoch: 3, topics: wantedOffsets.topics }]],
    committed,
  ],
  AddOffsetsToTxn: ['addOffsetsToTxn', { ...producer, groupId: 'group' }, [...producerArgs, 'group'], fine],
  TxnOffsetCommit: [
    'txnOffsetCommit',
    { ...producer, ...member, topics: ourOffsets },
    ['tx', 'group', 4001n, 3, 7, 'member', 'instance', theirOffsets],
    committed,
  ],
  EndTxn: ['endTxn', { ...producer, commit: true }, [...producerArgs, true], fine],
  SaslAuthenticate: ['saslAuthenticate', { token: DATA }, [DATA], { ...fine, token: DATA, sessionLifetimeMs: 102 }],
};

/** Collects the distinctive strings and numbers of a parsed response, whatever its fields are called. */
function leavesOf(value) {
  if (value && typeof value === 'object' && !ArrayBuffer.isView(value)) return Object.values(value).flatMap(leavesOf);
  const isDistinctive = typeof value === 'string' ? /^[a-z]+$/.test(value) : Number(value) > 100;
  return isDistinctive ? [String(value)] : [];
}

const cases = Object.keys(SAMPLES).flatMap((name) => {
  const [first, last] = ours[name].versions;
  return Array.from({ length: last - first + 1 }, (_, at) => [name, first + at]);
});

test.each(cases)('%s in version %i', (name, version) => {
  const [theirName, request, args, answer] = SAMPLES[name];
  const api = ours[name];
  const { createRequest, parseResponse } = theirs[`${theirName}V${version}`];
  const flexible = version >= api.flexibleFrom;
  if (request) {
    const built = createRequest(...(typeof args === 'function' ? args(version) : args));
    expect(encode(api.request, request, flexible, version).toString('hex')).toBe(built.buffer.toString('hex'));
  }

  const bytes = encode(api.response, answer, flexible, version);
  const reader = theirs.Reader.from(bytes);
  const parsed = parseResponse(1, api.key, version, reader);
  // Some of their parsers leave the last byte, which says that there are no tagged fields.
  expect(bytes.length - reader.position).toBeLessThanOrEqual(Number(flexible));
  expect(leavesOf(parsed)).toEqual(expect.arrayContaining(leavesOf(decode(api.response, bytes, flexible, version))));
});

describe.each(COMPRESSIONS)('a batch under %s', (compression) => {
  const values = ['one', 'two'.repeat(100_000)];

  test('that they write is read by us', () => {
    const messages = values.map((value) => ({ key: DATA, value: Buffer.from(value), timestamp: 5n }));
    const records = theirs.createRecordsBatch(messages, { compression }).buffer;
    const [{ header, bytes }] = batchesIn({ records, aborted: [] });
    expect(Array.from(recordsIn(header, bytes), ({ value }) => String(value))).toEqual(values);
  });

  test('that we write is read by them', () => {
    const records = values.map((value) => ({ key: DATA, value: Buffer.from(value), timestamp: 5, headers: [] }));
    const bytes = encodeBatch(records, { producerId: 1, epoch: 0, sequence: 0 }, compression);
    expect(theirs.readRecordsBatch(theirs.Reader.from(bytes)).records.map(({ value }) => String(value))).toEqual(
      values,
    );
  });
});

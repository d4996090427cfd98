import { AsyncLocalStorage, createHook } from 'node:async_hooks';
import { setTimeout as elapse } from 'node:timers/promises';
import { execa } from 'execa';
import kafkajs from 'kafkajs';
import { produce } from '../../sandbox/traffic.ts';
import { eventually } from '../../sandbox/wait.ts';
import { connectKafka } from '../../src/drivers/kafka/admin/client.ts';
import { createLogger } from '../../src/telemetry/log.ts';

const servers = sandbox.kafka.brokers.map(({ port }) => ({ host: '127.0.0.1', port }));
const client = new kafkajs.Kafka({ brokers: sandbox.kafka.bootstrap.split(','), logLevel: kafkajs.logLevel.NOTHING });
const created = new Set();
let requests = {};
const onRequest = (api) => (requests[api] = (requests[api] ?? 0) + 1);
const broker = connectKafka({ servers, log: createLogger('error'), onRequest });
const configOf = (name) => broker.topicConfig(name, ['retention.ms', 'cleanup.policy']);

const newTopic = (name, fields) => ({ name, partitions: 1, replicationFactor: 1, config: {}, ...fields });
const empty = { start: 0, stable: 0, end: 0 };

async function create(name, fields) {
  const isNew = await broker.createTopic(newTopic(name, fields));
  created.add(name);
  return isNew;
}

async function using(connection, use) {
  await connection.connect();
  try {
    return await use(connection);
  } finally {
    await connection.disconnect();
  }
}

const admin = (use) => using(client.admin(), use);
const producer = (options, use) =>
  using(client.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner, ...options }), use);
const records = (topic, count) => ({
  topic,
  messages: Array.from({ length: count }, () => ({ partition: 0, value: 'x' })),
});

afterAll(async () => {
  await broker.close();
  await admin((it) => it.deleteTopics({ topics: [...created], timeout: 30_000 }));
});

describe('topics', () => {
  test('the cluster has an id and three brokers, with their racks', async () => {
    expect(await broker.cluster()).toEqual({
      id: expect.stringMatching(/^[\w-]{22}$/),
      brokers: [1, 2, 3].map((id) => ({ id, rack: `rack-${id}` })),
    });
  });

  test('a new topic is seen at once, with its partitions, config and bounds', async () => {
    expect(await broker.topic('adapter-new')).toBeUndefined();
    const config = { 'retention.ms': '123456' };
    expect(await create('adapter-new', { partitions: 4, replicationFactor: 3, config })).toBe(true);
    const [topic, entries, bounds] = await Promise.all(
      [broker.topic, configOf, broker.bounds].map((read) => read('adapter-new')),
    );
    expect(topic.partitions.map(({ replicas }) => replicas.toSorted())).toEqual(Array(4).fill([1, 2, 3]));
    expect(topic.partitions[0].leader).toBe(topic.partitions[0].replicas[0]);
    expect(entries['retention.ms']).toEqual({ value: '123456', overridden: true });
    expect(entries['cleanup.policy']).toEqual({ value: 'delete', overridden: false });
    expect(bounds).toEqual(Array(4).fill(empty));
    expect(await create('adapter-new')).toBe(false);
  });

  test("each topic of a batch is created or refused alone, in the broker's words", async () => {
    const refused = (pattern) => ({ kind: 'Refused', message: expect.stringMatching(pattern) });
    const cases = [
      [['adapter-twice'], true],
      [['adapter-key', { config: { 'retention.mss': '1' } }], refused(/Unknown topic config name: retention.mss/)],
      [['adapter-wide', { replicationFactor: 5 }], refused(/only 3 broker.*lower replicationFactor/)],
      [['adapter-huge', { partitions: 1e6 }], refused(/partitions/)],
      [['adapter-overflow', { replicationFactor: 1e6 }], refused(/too large/)],
      [['adapter illegal'], refused(/name is not allowed/)],
      [['adapter-good'], true],
      [['adapter-twice'], false],
    ];
    const run = () => Promise.all(cases.map(([args]) => create(...args).catch((error) => error)));
    const outcomes = await run();
    expect(outcomes).toMatchObject(cases.map(([, outcome]) => outcome));
    expect((await run()).map(({ message }) => message)).toEqual(outcomes.map(({ message }) => message));
  });

  test('a deleted or impossible topic spoils no other, and a recreated one has a new id', async () => {
    await Promise.all([create('adapter-doomed'), create('adapter-kept')]);
    const { id } = await broker.topic('adapter-doomed');
    await broker.bounds('adapter-doomed');
    await admin((it) => it.deleteTopics({ topics: ['adapter-doomed'] }));
    const missing = {
      reason: { kind: 'Refused', message: expect.stringContaining('"adapter-doomed" does not exist') },
    };
    await eventually(async () => {
      const results = await Promise.allSettled([
        broker.bounds('adapter-doomed'),
        configOf('adapter-doomed'),
        broker.commit('adapter-doomed', new Map([['adapter-doomed', [0]]])),
        broker.topic('adapter-doomed'),
        broker.topic('no spaces'),
        broker.topic('x'.repeat(40_000)),
        broker.bounds('adapter-kept'),
      ]);
      const refused = { reason: { kind: 'Refused' } };
      expect(results).toMatchObject([
        missing,
        missing,
        missing,
        { value: undefined },
        refused,
        refused,
        { value: [empty] },
      ]);
    });
    await create('adapter-doomed');
    await eventually(async () => expect((await broker.topic('adapter-doomed')).id).not.toBe(id));
  });

  test('bounds and ends include added partitions once topic() has seen them', async () => {
    await create('adapter-grown', { partitions: 1 });
    await admin((it) => it.createPartitions({ topicPartitions: [{ topic: 'adapter-grown', count: 3 }] }));
    await eventually(async () => expect((await broker.topic('adapter-grown')).partitions).toHaveLength(3));
    expect(await broker.bounds('adapter-grown')).toHaveLength(3);
    await produce(
      sandbox.kafka.bootstrap,
      'adapter-grown',
      [0, 2, 2].map((partition) => ({ partition, value: 'x' })),
    );
    await eventually(async () =>
      expect([...(await broker.endOffsetTotals(['adapter-grown', 'absent']))]).toEqual([['adapter-grown', 3]]),
    );
  });

  test('an open transaction holds back the stable offset, and deleted records move the start', async () => {
    const topic = 'adapter-transaction';
    await create(topic);
    await broker.bounds(topic);
    await produce(sandbox.kafka.bootstrap, topic, records(topic, 5).messages);
    await admin(async (it) => {
      await it.fetchTopicOffsets(topic); // Without this, kafkajs has no metadata for the next call.
      await it.deleteTopicRecords({ topic, partitions: [{ partition: 0, offset: '2' }] });
    });
    await producer({ transactionalId: topic, idempotent: true }, async (it) => {
      const transaction = await it.transaction();
      await transaction.send(records(topic, 3));
      await eventually(async () => expect(await broker.bounds(topic)).toEqual([{ start: 2, stable: 5, end: 8 }]));
      await transaction.commit();
    });
    await eventually(async () => expect(await broker.bounds(topic)).toEqual([{ start: 2, stable: 9, end: 9 }]));
  });
});

describe('groups', () => {
  test('an unknown group has no members and no offsets', async () => {
    expect(await broker.group('adapter-unknown')).toEqual({ rebalancing: false, members: [] });
    expect(await broker.committed('adapter-unknown')).toEqual(new Map());
  });

  test('committed offsets are read back, with gaps where there are none', async () => {
    await create('adapter-offsets', { partitions: 3 });
    const offsets = new Map([['adapter-offsets', [0, undefined, 2 ** 40]]]);
    await broker.commit('adapter-offsets', offsets);
    expect([...(await broker.committed('adapter-offsets'))]).toStrictEqual([...offsets]);
    await expect(broker.commit('adapter-offsets', new Map([['adapter-offsets', [0, 0, 0, 0]]]))).rejects.toMatchObject({
      kind: 'Refused',
      message: expect.stringContaining('has no partition 3'),
    });
  });

  test.each(['classic', 'consumer'])(
    'a static Java member under the %s protocol is described, and blocks a commit from outside',
    async (protocol) => {
      const name = `adapter-${protocol}`;
      await create(name, { partitions: 2 });
      const consumer = sandbox.kafka.tool(
        'org.apache.kafka.tools.VerifiableConsumer',
        [
          ...['--bootstrap-server', sandbox.kafka.bootstrap, '--topic', name, '--group-id', name],
          ...['--group-protocol', protocol, '--group-instance-id', 'only'],
        ],
        { reject: false },
      );
      try {
        const member = {
          id: expect.any(String),
          instanceId: 'only',
          clientId: expect.stringContaining(name),
          host: '127.0.0.1',
          topics: [name],
          assignment: [{ topic: name, partitions: [0, 1] }],
        };
        await eventually(async () =>
          expect(await broker.group(name)).toEqual({
            rebalancing: false,
            assignsAcrossTopics: protocol === 'consumer',
            members: [member],
          }),
        );
        await expect(broker.commit(name, new Map([[name, [0]]]))).rejects.toMatchObject({
          kind: 'Refused',
          message: `cannot commit offsets for group "${name}": the group has members: stop them first`,
        });
      } finally {
        consumer.kill('SIGKILL');
        await consumer;
      }
    },
  );
});

describe('cost', () => {
  test('sixty topics take one request to create, and a sample of them a few for each broker', async () => {
    const names = Array.from({ length: 60 }, (_, index) => `adapter-batch-${index}`);
    requests = {};
    await Promise.all(names.map((name) => create(name)));
    expect(requests.CreateTopics).toBe(1);

    const reads = [broker.topic, configOf, broker.bounds, broker.bounds, broker.committed, broker.group];
    const sample = () => Promise.all(names.flatMap((name) => reads.map((read) => read(name))));
    await eventually(async () => {
      requests = {};
      await sample();
      const { OffsetFetch } = requests;
      expect(OffsetFetch).toBeLessThanOrEqual(3);
      const describes = ['DescribeGroups', 'ConsumerGroupDescribe', 'StreamsGroupDescribe'];
      const perCoordinator = { OffsetFetch, ...Object.fromEntries(describes.map((api) => [api, OffsetFetch])) };
      expect(requests).toEqual({ Metadata: 1, DescribeConfigs: 1, ListOffsets: 9, ...perCoordinator });
    });
  });

  test('idle connections do not wake the process', async () => {
    await broker.cluster();
    // The sandbox's nodes run in this process too, so only the timers that this adapter sets are counted.
    const inAdapter = new AsyncLocalStorage();
    const timers = new Set();
    let wakes = 0;
    const hook = createHook({
      init: (id, type) => type === 'Timeout' && inAdapter.getStore() && timers.add(id),
      before: (id) => timers.has(id) && wakes++,
    }).enable();
    const fresh = inAdapter.run(true, () => connectKafka({ servers, log: createLogger('error') }));
    await inAdapter.run(true, () => fresh.cluster());
    await elapse(1000);
    hook.disable();
    await fresh.close();
    expect(timers.size).toBeGreaterThan(0);
    expect(wakes).toBeLessThan(8);
  });

  test('a process that has closed the adapter holds no socket and no timer', async () => {
    const script = `
      import { connectKafka } from './src/drivers/kafka/admin/client.ts';
      const broker = connectKafka({ servers: ${JSON.stringify(servers)}, log: console });
      await broker.createTopic(${JSON.stringify(newTopic('adapter-closed', { partitions: 3 }))});
      await Promise.all([broker.bounds('adapter-closed'), broker.group('adapter-closed')]);
      broker.topic('adapter-closed').catch(() => {});
      await broker.close();
      setImmediate(() => setImmediate(() => {
        const held = process.getActiveResourcesInfo().filter((type) => /TCP|Timeout/.test(type));
        console.log(JSON.stringify(held));
      }));`;
    const { stdout } = await execa(process.execPath, ['--input-type=module', '-e', script], { timeout: 20_000 });
    created.add('adapter-closed');
    expect(stdout).toBe('[]');
  });
});

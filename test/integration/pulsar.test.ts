/** What is particular to Pulsar. Its broker deletes idle topics and drops unsubscribed messages, as a stock one does. */
import { runPulsarChaos } from '../../chaos/pulsar.ts';
import { readExample } from '../../sandbox/examples.ts';
import { eventually, PATIENT, waitFor } from '../../sandbox/wait.ts';
import { byKey } from '../support/client.ts';
import { globalType, perKeyType, valuesOf } from '../support/manifests.ts';
import { usePulsar } from '../support/pulsar.ts';
import { metric, sceneTest } from '../support/scene.ts';

const pulsar = usePulsar();
const specOf = ({ topic }, eventTypes, fields = {}) => ({
  ...pulsar.cluster(),
  topics: [{ name: topic, replicationFactor: 1, ...fields }],
  eventTypes,
});
const recordsOf = (count, keys, from = 0) =>
  Array.from({ length: count }, (_, at) => ({ key: `user-${at % keys}`, value: `user-${at % keys}:${from + at}` }));
const processed = (scene, name) => scene.processed(name).map((it) => ({ ...it, key: it.value.split(':')[0] }));
const consumersOf = async (topic, subscription) =>
  (await pulsar.topic('GET', `${topic}/stats`)).subscriptions[subscription].consumers;

sceneTest.concurrent(
  'the example: each key is on one consumer, in order and once, also while the group grows and shrinks',
  async (scene) => {
    const input = readExample('pulsar.yaml', { ...sandbox, pulsar }).replace('[python,', `[${pulsar.python},`);
    await scene.kubectl(['apply', '-f', '-'], { input });
    const reach = (pods) =>
      eventually(
        async () => expect(await consumersOf('page_views', `${scene.namespace}.views.page_view`)).toHaveLength(pods),
        PATIENT,
      );
    await reach(3);
    const sent = recordsOf(1000, 10);
    await pulsar.send('page_views', sent);
    await eventually(() => expect(byKey(processed(scene, 'page_view'))).toEqual(byKey(sent)));
    const pairs = new Set(processed(scene, 'page_view').map(({ key, pod }) => `${key} ${pod}`));
    expect([pairs.size, new Set([...pairs].map((pair) => pair.split(' ')[1])).size > 1]).toEqual([10, true]);
    expect((await scene.ocg(['status'])).stdout).toMatch(/pod views-page-view.* [1-9]\d\.\d% of the deliveries/);

    const size = async (pods) => {
      const { spec } = await scene.get('views');
      spec.eventTypes[0].scaling = { minReplicas: pods, maxReplicas: pods };
      await sandbox.api.patch(scene.path('orderedconsumergroups', 'views'), { spec });
      await reach(pods);
    };
    let resizing = true;
    const traffic = waitFor(
      'the resizing',
      async () => {
        sent.push(...recordsOf(1000, 50, sent.length));
        await pulsar.send('page_views', sent.slice(-1000));
        return !resizing;
      },
      PATIENT,
    );
    try {
      for (const pods of [5, 1, 2]) await size(pods);
    } finally {
      resizing = false;
      await traffic;
    }
    await eventually(() => expect(byKey(processed(scene, 'page_view'))).toEqual(byKey(sent)), PATIENT);
  },
);

sceneTest.concurrent(
  'a managed topic outlives idleness and keeps what nobody subscribes to, where a stock one does neither',
  async (scene) => {
    const [found, stock] = [`${scene.topic}-found`, `${scene.topic}-stock`];
    await pulsar.topic('PUT', found);
    const topics = [
      { name: scene.topic, replicationFactor: 1, config: { messageTTL: 86400 } },
      { name: `public/default/${found}` },
    ];
    await scene.apply({ ...pulsar.cluster(), topics });
    await scene.ready();
    for (const topic of [scene.topic, found, stock]) await pulsar.send(topic, recordsOf(5, 1));
    await eventually(() => expect(pulsar.topic('GET', `${stock}/partitions`)).rejects.toThrow('404'), PATIENT);
    for (const topic of [scene.topic, found]) await pulsar.topic('PUT', `${topic}/unload`);

    await scene.apply({
      ...pulsar.cluster(),
      topics,
      eventTypes: [perKeyType(undefined, { topics: [`persistent://public/default/${scene.topic}`, found] })],
      template: pulsar.consumer(),
    });
    await eventually(() => expect(scene.processed('view')).toHaveLength(10));
    expect(await pulsar.topic('GET', `${scene.topic}/messageTTL`)).toBe(86400);
  },
);

sceneTest.concurrent('a longer retention stays, whichever level it comes from', async (scene) => {
  const forever = { retentionTimeInMinutes: -1, retentionSizeInMB: -1 };
  const [namespace, sized] = [`public/${scene.namespace}`, `${scene.topic}-sized`];
  for (const topic of [scene.topic, sized]) {
    await pulsar.topic('PUT', `${topic}/subscription/keeps-it`);
    await pulsar.topic('POST', `${topic}/retention?isGlobal=true`, forever);
    await eventually(async () =>
      expect(await pulsar.topic('GET', `${topic}/retention?isGlobal=true`)).toEqual(forever),
    );
  }
  await pulsar.admin('PUT', `namespaces/${namespace}`);
  await pulsar.admin('POST', `namespaces/${namespace}/retention`, forever);
  await scene.apply({
    ...pulsar.cluster(),
    topics: [
      { name: scene.topic },
      { name: sized, config: { retentionSizeInMB: 500 } },
      { name: `${namespace}/new`, replicationFactor: 1 },
    ],
  });
  await scene.ready();
  expect(await pulsar.topic('GET', `${scene.topic}/retention`)).toBeUndefined();
  await eventually(async () =>
    expect(await pulsar.topic('GET', `${sized}/retention`)).toEqual({ ...forever, retentionSizeInMB: 500 }),
  );
  expect(await pulsar.admin('GET', `persistent/${namespace}/new/retention?applied=true`)).toEqual(forever);
});

sceneTest.concurrent('deduplication is on only where a person has chosen it', async (scene) => {
  const [former, declared, theirs] = ['former', 'declared', 'theirs'].map((it) => `${scene.topic}-${it}`);
  const deduplicates = (topic) => pulsar.topic('GET', `${topic}/deduplicationEnabled?applied=true`);
  async function turnOn(topic) {
    await pulsar.topic('POST', `${topic}/deduplicationEnabled`, true);
    await eventually(async () => expect(await deduplicates(topic)).toBe(true));
  }
  for (const topic of [former, declared, theirs]) {
    await pulsar.topic('PUT', `${topic}/subscription/keeps-it`);
    // Release 0.1.0 left this on each topic that it made.
    if (topic !== theirs) await pulsar.topic('PUT', `${topic}/properties`, { 'orderedconsumers.io/replicas': '1' });
    await turnOn(topic);
  }
  const topics = [
    { name: scene.topic, replicationFactor: 1 },
    { name: former },
    { name: declared, config: { deduplicationEnabled: true } },
    { name: theirs },
  ];
  await scene.apply({ ...pulsar.cluster(), topics });
  await scene.ready();
  await eventually(async () =>
    expect(await Promise.all(topics.map(({ name }) => deduplicates(name)))).toEqual([false, false, true, true]),
  );

  // Such a producer numbers its messages out of order, as key-based batching does in some clients.
  await pulsar.script(
    former,
    `
producer = client.create_producer(topic)
for number in [2, 1]: producer.send(b"v", sequence_id=number)`,
  );
  expect((await pulsar.topic('GET', `${former}/stats`)).subscriptions['keeps-it'].msgBacklog).toBe(2);

  for (const topic of [scene.topic, former]) await turnOn(topic);
  await scene.apply({ ...pulsar.cluster(), topics, profile: 'Available' });
  await scene.ready();
  expect([await deduplicates(scene.topic), await deduplicates(former)]).toEqual([true, true]);
});

sceneTest.concurrent(
  'a Shared consumer is kept out until another subscription needs Shared, and then shows in Ordered',
  async (scene) => {
    const view = perKeyType(scene.topic, { groupId: 'ours', paused: true });
    const types = () => pulsar.topic('GET', `${scene.topic}/subscriptionTypesEnabled`);
    await scene.apply(specOf(scene, [view]));
    await scene.ready();
    await eventually(async () => expect(await types()).toHaveLength(3));
    await expect(pulsar.attach(scene.topic, 'ours', 'Shared')).rejects.toThrow('kept out');

    await pulsar.topic('PUT', `${scene.topic}/subscription/theirs`);
    const stranger = await eventually(() => pulsar.attach(scene.topic, 'ours', 'Shared'));
    await scene.condition('Ordered', { status: 'False', reason: 'WrongSubscriptionType', message: /"stranger"/ });
    stranger.close();
    await scene.condition('Ordered', { status: 'True' });
  },
);

sceneTest.concurrent('the old topic is drained before the new one is read', async (scene) => {
  const [old, next] = [scene.topic, `${scene.topic}-new`];
  const specWith = (topic, paused) => ({
    ...pulsar.cluster(),
    topics: [old, next].map((name) => ({ name, replicationFactor: 1 })),
    eventTypes: [perKeyType(topic, { paused })],
    template: pulsar.consumer(),
  });
  await scene.apply(specWith(old, true));
  await scene.ready();
  const sent = recordsOf(20, 1);
  await pulsar.send(old, sent.slice(0, 10));
  await scene.apply(specWith(next, true));
  await scene.notReady('HandOverBlocked');
  await pulsar.send(next, sent.slice(10));
  await scene.apply(specWith(next, false));
  await scene.handles('view', valuesOf(sent));
  await scene.ready();
});

sceneTest.concurrent(
  'a subscription that is left behind is reported until it is deleted, also when its topic has left the spec',
  async (scene) => {
    await scene.apply(specOf(scene, [globalType(scene.topic, { groupId: 'old' })]));
    await scene.ready();
    await scene.apply(pulsar.cluster());
    expect(await scene.event('SubscriptionLeftBehind')).toMatch(/"old".*backlog grows/);
    await eventually(async () => expect((await scene.ocg(['status'])).stdout).toContain('as "old" any more'));
    await pulsar.topic('DELETE', `${scene.topic}/subscription/old`);
    await eventually(async () => expect((await scene.get()).status.topics).toEqual([]));
  },
);

sceneTest.concurrent(
  'lag counts the messages of batches of any size, through a reset of the counters',
  async (scene) => {
    const lag = (messages) =>
      eventually(async () => expect(await metric(new RegExp(`^ocg_lag_records.*"${scene.namespace}"`))).toBe(messages));
    await pulsar.topic('PUT', `${scene.topic}/partitions`, 2);
    await pulsar.topic('PUT', `${scene.topic}/subscription/ours`);
    await pulsar.send(scene.topic, recordsOf(700, 2));
    await pulsar.topic('PUT', `${scene.topic}/unload`);
    await scene.apply(specOf(scene, [perKeyType(scene.topic, { groupId: 'ours', paused: true })]));
    await lag(700);
    await scene.ready();
    await pulsar.send(scene.topic, recordsOf(3, 3));
    await lag(703);
    await pulsar.topic('PUT', `${scene.topic}/unload`);
    await pulsar.send(scene.topic, recordsOf(2, 2));
    await lag(705);
    await pulsar.send(scene.topic, recordsOf(5000, 2));
    await lag(5705);
    await pulsar.topic('POST', `${scene.topic}/subscription/ours/skip_all`);
    await lag(0);
  },
);

sceneTest.concurrent('keys finds hot keys, null keys and batches of several keys', async (scene) => {
  await scene.apply(specOf(scene, [perKeyType(scene.topic, { paused: true })]));
  await scene.ready();
  await pulsar.script(
    scene.topic,
    `
producer = client.create_producer(topic, batching_enabled=True, compression_type=pulsar.CompressionType.LZ4, block_if_queue_full=True)
for index in range(600): producer.send_async(b"v", None, partition_key="hot☃" if index % 2 else f"user-{index}")
producer.flush()
client.create_producer(topic).send(b"no key")`,
  );
  const { stdout } = await scene.ocg(['keys', '--topic', scene.topic, '--admin-url', pulsar.adminUrl, '-o', 'json']);
  const [{ findings, hottestKeys, sampled }] = JSON.parse(stdout).items;
  expect([sampled, hottestKeys[0].key, ...findings.map(({ reason }) => reason)]).toEqual([
    601,
    'hot☃',
    'MixedBatches',
    'NullKeys',
    'HotKey',
  ]);
});

sceneTest.concurrent(
  'peek shows unacknowledged messages and moves nothing, and redrive says why not',
  async (scene) => {
    await scene.apply(specOf(scene, [perKeyType(scene.topic, { groupId: 'ours', paused: true })], { partitions: 2 }));
    await scene.ready();
    const partition = `${scene.topic}-partition-1`;
    await pulsar.script(
      partition,
      `
single = client.create_producer(topic)
single.send(b"acknowledged")
single.send(b"\\x1b[2J", partition_key="a", properties={"trace": "1"})
batched = client.create_producer(topic, batching_enabled=True, batching_max_publish_delay_ms=60000, compression_type=pulsar.CompressionType.LZ4)
for value in [b"\\xff", b"last"]: batched.send_async(value, None, partition_key="b☃", properties={"trace": "2"})
batched.flush()`,
    );
    await pulsar.topic('POST', `${partition}/subscription/ours/skip/1`);
    const ocg = (command, ...flags) => scene.ocg([command, 'app', '--event-type', 'view', ...flags]);

    const { stdout } = await ocg('peek');
    expect(stdout).toMatch(
      /^topic .*, partition 1, message \d+:1\n +time +20.*Z\n +key +"a"\n.*"trace": "1"\n.*"\\u001b\[2J"$/,
    );
    const { records } = JSON.parse((await ocg('peek', '--count=9', '-o', 'json')).stdout).items[0];
    const base64 = (content) => Buffer.from(content).toString('base64');
    expect(records.slice(1)).toMatchObject(
      [[0xff], 'last'].map((value, index) => ({
        messageId: expect.stringMatching(`:2:${index}$`),
        keyBase64: base64('b☃'),
        headers: [{ name: 'trace', valueBase64: base64('2') }],
        valueBase64: base64(value),
      })),
    );
    expect((await pulsar.topic('GET', `${partition}/stats`)).subscriptions.ours.msgBacklog).toBe(2);
    expect(await ocg('peek', '--offset=0')).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('no offsets'),
    });
    expect(await ocg('redrive', '--yes')).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('cannot publish'),
    });
  },
);

sceneTest.concurrent('what means nothing on Pulsar is refused at apply', async (scene) => {
  const { pulsar: cluster } = pulsar.cluster();
  const token = { secretName: 'access' };
  for (const [spec, message] of [
    [{ kafka: { bootstrapServers: 'kafka:9092' } }, 'either kafka or pulsar'],
    [{ clientConfig: { java: {} } }, "for Kafka's clients"],
    [{ topics: [{ name: 't', config: { 'retention.ms': 1 } }] }, 'use retentionTimeInMinutes'],
    [{ topics: [{ name: 't', growth: 'Ordered' }] }, 'cannot grow a topic in order'],
    [{ topics: [{ name: 'non-persistent://a/b/c' }] }, 'not a legal topic name'],
    [{ eventTypes: [perKeyType('t', { readCommitted: true })] }, 'readCommitted means nothing'],
    [{ eventTypes: [perKeyType('t', { groupId: '../x' })] }, 'names a subscription'],
    [{ pulsar: { ...cluster, tls: {} } }, 'write https://'],
    [{ pulsar: { ...cluster, adminUrl: 'https://pulsar', token } }, 'write pulsar+ssl://, or set allowCleartext'],
    [{ pulsar: { ...cluster, serviceUrl: 'pulsar+ssl://pulsar', token } }, 'write https://, or set allowCleartext'],
    [{ pulsar: { ...cluster, admin: { token } } }, 'write https://, or set allowCleartext'],
    [{ pulsar: { ...cluster, adminUrl: 'http://user:secret@pulsar' } }, 'without a login'],
  ])
    await expect(scene.apply({ pulsar: cluster, ...spec })).rejects.toThrow(message);
  await expect(scene.apply({ topics: [{ name: 'a/b/c' }] })).rejects.toThrow('not legal on Kafka');
});

test('a Global type keeps its order through kills of its pod, the operator and the broker', async () => {
  const verdict = await runPulsarChaos(sandbox, pulsar, 1, 5);
  expect(verdict).toMatchObject({ lost: 0, early: 0, together: 0 });
  expect(verdict.globalProcesses).toBeGreaterThan(1);
}, 400_000);

import { eventually } from '../../sandbox/wait.ts';
import { addPartitions, createTopic, deleteTopic, describeTopic, kafkaConfigs } from '../support/kafka.ts';
import { globalType, perKeyType } from '../support/manifests.ts';
import { sceneTest } from '../support/scene.ts';

const specOf = ({ topic }, fields, eventType = {}) => ({
  topics: [{ name: topic, ...fields }],
  eventTypes: [perKeyType(topic, eventType)],
});
const durable = { 'min.insync.replicas': '2', 'unclean.leader.election.enable': 'false' };

async function settle(scene, spec, name = 'app') {
  await scene.apply(spec, name);
  return scene.ready(name);
}

sceneTest.concurrent(
  'a topic is taken over key by key, and a key that is no longer declared keeps its value',
  async (scene) => {
    const theirs = { 'segment.ms': '7000000', 'min.cleanable.dirty.ratio': '0.5' };
    await createTopic(scene.topic, { partitions: 2, config: { ...theirs, 'unclean.leader.election.enable': 'true' } });
    await settle(scene, specOf(scene, { config: { 'retention.ms': -1, 'min.cleanable.dirty.ratio': '0.50' } }));
    const expected = { partitions: 2, replicas: 3, config: { ...theirs, ...durable, 'retention.ms': '-1' } };
    await eventually(async () => expect(await describeTopic(scene.topic)).toEqual(expected));

    await kafkaConfigs('--alter', '--topic', scene.topic, '--add-config', 'retention.ms=9000000');
    await eventually(async () =>
      expect(await scene.event('TopicConfigured')).toMatch(/retention.ms from 9000000 to -1$/),
    );
    await settle(scene, { ...specOf(scene, {}), profile: 'Available' });
    await eventually(async () => expect(await describeTopic(scene.topic)).toEqual(expected));
  },
);

sceneTest.concurrent('a change with one bad key changes nothing, and the consumers run on', async (scene) => {
  await settle(scene, specOf(scene, { partitions: 2 }));
  await scene.apply(
    specOf(scene, { config: { 'retention.ms': 1000, 'cleanup.policy': 'compat' } }, { scaling: { minReplicas: 2 } }),
  );
  await scene.notReady('BrokerRefused', /cleanup\.policy/);
  await scene.eventType('view', { readyReplicas: 2 });
  expect((await describeTopic(scene.topic)).config).toEqual(durable);
});

sceneTest.concurrent(
  'a topic grows freely until it is written, and then only with growth: Unordered',
  async (scene) => {
    await settle(scene, specOf(scene, { partitions: 1 }));
    expect((await settle(scene, specOf(scene, { partitions: 2 }))).topics).toMatchObject([{ partitions: 2 }]);
    await scene.send([{ key: 'k', value: '1' }]);

    await scene.apply(specOf(scene, { partitions: 4 }, { scaling: { minReplicas: 2 } }));
    await scene.notReady('GrowthRefused', /would reorder its keys: set partitions to 2/);
    await scene.eventType('view', { readyReplicas: 2 });
    await scene.condition('Ordered', { status: 'True' });
    expect((await settle(scene, specOf(scene, { partitions: 4, growth: 'Unordered' }))).topics).toMatchObject([
      { partitions: 4 },
    ]);
  },
);

sceneTest.concurrent('a topic that only None reads grows, unless another resource reads it in order', async (scene) => {
  const unordered = (partitions) => specOf(scene, { partitions }, { ordering: 'None' });
  await settle(scene, unordered(1));
  await scene.send([{ value: '1' }]);
  await settle(scene, { eventTypes: [perKeyType(scene.topic)] }, 'reader');
  await scene.apply(unordered(2));
  await scene.notReady('GrowthRefused');
  await scene.delete('reader');
  expect((await scene.ready()).topics).toMatchObject([{ partitions: 2 }]);
});

sceneTest.concurrent('partitions added behind our back turn Ordered false until the spec matches', async (scene) => {
  await settle(scene, specOf(scene, { partitions: 2 }));
  await addPartitions(scene.topic, 3);
  await scene.condition('Ordered', {
    status: 'False',
    reason: 'PartitionsAdded',
    message: /from 2 to 3 .*set partitions to 3/,
  });
  await settle(scene, specOf(scene, { partitions: 3 }));
  await scene.condition('Ordered', { status: 'True' });

  await settle(scene, specOf(scene, {}));
  await addPartitions(scene.topic, 5);
  await scene.accept('PartitionsAdded');
  await scene.ready();
});

sceneTest.concurrent(
  'every resource that reads the topic in order reports added partitions, until each accepts that',
  async (scene) => {
    await createTopic(scene.topic, { partitions: 2 });
    await scene.send([{ key: 'k', value: '1' }]);
    await settle(scene, { eventTypes: [perKeyType(scene.topic)] }, 'reader');
    await settle(scene, { eventTypes: [perKeyType(scene.topic, { ordering: 'None' })] }, 'unordered');
    await scene.apply(specOf(scene, { partitions: 4 }));
    await scene.notReady('GrowthRefused');

    // That the spec asked for this count does not make it safe.
    await addPartitions(scene.topic, 4);
    for (const name of ['app', 'reader']) {
      await scene.condition(
        'Ordered',
        { status: 'False', reason: 'PartitionsAdded', message: /from 2 to 4/ },
        { name },
      );
      await scene.accept('PartitionsAdded', name);
      await scene.ready(name);
    }
    expect(await scene.event('PartitionsAdded')).toMatch(/4 partitions/);
    await scene.ready('unordered');
  },
);

sceneTest.concurrent('the deletion of a topic that is only read is lost data too', async (scene) => {
  await createTopic(scene.topic);
  await settle(scene, { eventTypes: [perKeyType(scene.topic)] });
  await deleteTopic(scene.topic);
  await eventually(() => createTopic(scene.topic));
  await scene.accept('DataLost');
  await scene.ready();
});

for (const [fate, destroy] of Object.entries({
  deleted: deleteTopic,
  'deleted and recreated while the operator is away': async (topic) => {
    await sandbox.operator.stop();
    try {
      await deleteTopic(topic);
      await eventually(() => createTopic(topic));
    } finally {
      await sandbox.operator.start();
    }
  },
})) {
  sceneTest(`a managed topic that is ${fate} is reported as lost data until a person accepts that`, async (scene) => {
    const [{ id }] = (await settle(scene, specOf(scene, { partitions: 1 }))).topics;
    await destroy(scene.topic);
    const { conditions } = await scene.condition('Stalled', { status: 'True', reason: 'DataLost' });
    await describeTopic(scene.topic);
    await scene.notReady('DataLost');
    await sandbox.kubectl(/kubectl (annotate [^;]*)/.exec(conditions[0].message)[1].split(' '));
    expect((await scene.ready()).topics[0].id).not.toBe(id);
  });
}

const otherAddress = () => ({ bootstrapServers: sandbox.kafka.bootstrap.split(',')[1] });

sceneTest.concurrent(
  'of two resources that manage one topic, the older wins, and the newer takes over when it goes',
  async (scene) => {
    const spec = (retention) => specOf(scene, { partitions: 1, config: { 'retention.ms': retention } });
    await settle(scene, spec(1e9), 'older');
    await scene.apply({ ...spec(2e9), kafka: otherAddress() });
    await scene.condition('Stalled', {
      status: 'True',
      reason: 'TopicConflict',
      message: /older resource .*\/older/,
    });
    await scene.ready('older');
    expect((await describeTopic(scene.topic)).config['retention.ms']).toBe('1000000000');

    await scene.delete('older');
    await scene.ready();
    await eventually(async () => expect((await describeTopic(scene.topic)).config['retention.ms']).toBe('2000000000'));
  },
);

sceneTest.concurrent('of two resources that read one topic as one group, only the older has pods', async (scene) => {
  await createTopic(scene.topic);
  const reader = (type) => ({ eventTypes: [type(scene.topic, { groupId: scene.namespace })] });
  await settle(scene, reader(perKeyType), 'older');
  await scene.apply({ ...reader(globalType), kafka: otherAddress() });
  await scene.condition('Stalled', { status: 'True', reason: 'GroupConflict' });
  expect(await scene.list('statefulsets')).toEqual([]);
  await scene.delete('older');
  await scene.ready();
});

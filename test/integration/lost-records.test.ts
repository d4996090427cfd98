/** Records that vanish unread are a loss. It is refused or held where that is possible, and reported where it is not. */
import { eventually, PATIENT } from '../../sandbox/wait.ts';
import {
  commitOffsets,
  committedOffsets,
  createTopic,
  deleteGroup,
  deleteRecords,
  describeTopic,
  openTransaction,
  topicExists,
} from '../support/kafka.ts';
import { globalType, kafkajsConsumer, perKeyType, pythonConsumer, series, valuesOf } from '../support/manifests.ts';
import { afterPolls, sceneTest } from '../support/scene.ts';
import { deploymentOf } from '../support/their-setup.ts';

const DAY_MS = 24 * 3600_000;

const specOf = async ({ topic, namespace }, fields = {}, config = {}) => ({
  topics: [{ name: topic, partitions: 1, config }],
  eventTypes: [perKeyType(topic, { groupId: namespace, ...fields })],
  template: await pythonConsumer(),
});

async function settle(scene, ...args) {
  await scene.apply(await specOf(scene, ...args));
  return scene.ready();
}

sceneTest.concurrent('records behind an open transaction count as lag, and the transaction is named', async (scene) => {
  await settle(scene, { scaling: { targetLag: '10s' } });
  const transaction = await openTransaction(`${scene.namespace}-stuck`, scene.topic, series(1, 1));
  await scene.send(series(2, 300));
  await scene.notReady('OpenTransaction', `"${scene.namespace}-stuck" .* offset 0 of partition 0`);
  await scene.eventType('view', { lag: 301, replicas: 1 });
  await transaction.commit();
  await scene.ready();
  await scene.handles('view', valuesOf(series(1, 301)));
});

sceneTest.concurrent(
  'the offsets of a stopped group are put back if they vanish, and hold its start if they skip',
  async (scene) => {
    await settle(scene);
    await scene.send(series(1, 5));
    await scene.handles('view', valuesOf(series(1, 5)));
    await settle(scene, { paused: true });
    await scene.eventType('view', { stoppedAt: [{ offsets: [5] }] });
    await deleteGroup(scene.namespace);
    await scene.event('OffsetsRestored');
    expect(await committedOffsets(scene.namespace, scene.topic)).toEqual([5]);

    await scene.send(series(6, 5));
    await commitOffsets(scene.namespace, scene.topic, [8]);
    await scene.apply(await specOf(scene));
    await scene.notReady('OffsetsMoved', /past 3 unread records, first from offset 5/);
    await afterPolls(1);
    expect(await scene.list('pods')).toEqual([]);
    await commitOffsets(scene.namespace, scene.topic, [5]);
    await scene.ready();
    await scene.handles('view', valuesOf(series(1, 10)));
  },
);

sceneTest.concurrent('the deletion of a transaction marker that was never committed past is no loss', async (scene) => {
  await scene.apply({ ...(await specOf(scene)), template: kafkajsConsumer() });
  await scene.ready();
  await (await openTransaction(scene.namespace, scene.topic, series(1, 3))).commit();
  await scene.handles('view', ['1', '2', '3']);
  await eventually(async () => expect(await committedOffsets(scene.namespace, scene.topic)).toEqual([3]));
  // The operator must have seen the marker before it is deleted.
  await afterPolls(3);
  expect(await committedOffsets(scene.namespace, scene.topic)).toEqual([3]);
  await deleteRecords(scene.topic, [4]);
  await scene.eventType('view', { cleared: [{ offset: 4 }] });
  await scene.ready();
});

sceneTest.concurrent('a running consumer that is overtaken is reported', async (scene) => {
  const clientConfig = { librdkafka: { 'queued.min.messages': 1, 'fetch.message.max.bytes': 1 } };
  await scene.apply({ ...(await specOf(scene)), clientConfig, template: await pythonConsumer(300) });
  await scene.ready();
  for (let batch = 0; batch < 20; batch++) await scene.send(series(10 * batch, 10));
  await deleteRecords(scene.topic, [190]);
  const { incidents } = await scene.condition('Ordered', { status: 'False', reason: 'RecordsLost' });
  await eventually(() => expect(scene.values('view')).toContain('199'), PATIENT);
  expect(scene.values('view').length).toBeLessThan(200);
  expect(incidents[0].records).toBeGreaterThanOrEqual(200 - scene.values('view').length);
});

for (const [key, value] of Object.entries({
  'retention.ms': DAY_MS,
  'retention.bytes': 1000,
  'cleanup.policy': 'compact',
})) {
  sceneTest.concurrent(
    `a change of ${key} that would delete waiting records is held until they are read`,
    async (scene) => {
      await settle(scene, { paused: true });
      await scene.send(series(1, 1000, { key: 'k', timestamp: String(Date.now() - 2 * DAY_MS) }));
      const spec = await specOf(scene, { paused: true }, { [key]: value });
      const plan = await scene.ocg(['plan', '-f', '-'], JSON.stringify(scene.manifest(spec)));
      expect([plan.exitCode, plan.stdout]).toEqual([1, expect.stringContaining('RecordsAtRisk')]);
      await scene.apply(spec);
      await scene.notReady('RecordsAtRisk', key);
      expect((await describeTopic(scene.topic)).config).not.toHaveProperty([key]);

      await settle(scene, {}, { [key]: value });
      await scene.handles('view', valuesOf(series(1, 1000)));
      await eventually(async () => expect((await describeTopic(scene.topic)).config[key]).toBe(String(value)));
    },
  );
}

sceneTest.concurrent('accepting a shorter retention covers that one change', async (scene) => {
  await settle(scene, { paused: true }, { 'retention.ms': -1 });
  await scene.send(series(1, 10, { timestamp: String(Date.now() - 2 * DAY_MS) }));
  await scene.apply(await specOf(scene, { paused: true }, { 'retention.ms': 3 * DAY_MS }));
  await scene.accept('RecordsAtRisk');
  await scene.notReady('RetentionNear', /half of what/);
  await scene.apply(await specOf(scene, { paused: true }, { 'retention.ms': DAY_MS }));
  await scene.notReady('RecordsAtRisk');
});

sceneTest.concurrent('records that are deleted unread are counted, and stay reported', async (scene) => {
  await settle(scene, { paused: true });
  await scene.send(series(1, 100));
  await deleteRecords(scene.topic, [60]);
  const lost = {
    status: 'False',
    reason: 'RecordsLost',
    message: /up to 60 records .* offsets 0 to 59 of partition 0/,
  };
  await scene.condition('Ordered', lost);

  await scene.replace(await specOf(scene));
  await scene.handles('view', valuesOf(series(61, 40)));
  await scene.eventType('view', { lag: 0 });
  await scene.condition('Ordered', lost);
  await scene.accept('RecordsLost');
  await scene.ready();
});

sceneTest.concurrent(
  'a sleeping group that is committed beyond the end of an empty topic reads every record',
  async (scene) => {
    await createTopic(scene.topic);
    await commitOffsets(scene.namespace, scene.topic, [50]);
    await settle(scene, { scaling: { minReplicas: 0 } });
    await scene.send(series(1, 60));
    await scene.handles('view', valuesOf(series(1, 60)));
  },
);

sceneTest.concurrent(
  'an offset beyond the end of a topic that has records is put back, and reported',
  async (scene) => {
    await createTopic(scene.topic);
    await scene.send(series(1, 5));
    await commitOffsets(scene.namespace, scene.topic, [50]);
    await scene.apply(await specOf(scene, { scaling: { minReplicas: 0 } }));
    await scene.notReady('OffsetOutOfRange', /offset 50/);
    await scene.handles('view', valuesOf(series(1, 5)));
  },
);

sceneTest.concurrent(
  'a workload of your own stays at zero while its first offsets cannot be committed',
  async (scene) => {
    const other = `${scene.topic}-other`;
    await Promise.all([createTopic(scene.topic), createTopic(other)]);
    await scene.send(series(1, 5));
    const groupId = scene.namespace;
    await scene.apply({ eventTypes: [perKeyType(other, { groupId })], template: await pythonConsumer() }, 'neighbour');
    await scene.send(series(1, 1), other);
    await scene.handles('view', ['1']);

    await sandbox.api.create(scene.path('deployments'), deploymentOf('own', kafkajsConsumer(), 0));
    await scene.apply({
      eventTypes: [perKeyType(scene.topic, { name: 'own', groupId, scaleTargetRef: { name: 'own' } })],
    });
    await scene.notReady('GroupInUse');
    expect((await sandbox.api.get(scene.path('deployments', 'own'))).spec.replicas).toBe(0);
  },
);

const keyed = ({ topic }, policy) => ({
  topics: [{ name: topic, config: policy && { 'cleanup.policy': policy } }],
  eventTypes: [globalType(topic, { key: 'k' })],
});

sceneTest.concurrent(
  'a Global key on a compacted topic is refused when the topic is made, or changed',
  async (scene) => {
    await scene.apply(keyed(scene, 'compact'));
    await scene.notReady('GlobalKeyCompacted');
    expect(await topicExists(scene.topic)).toBe(false);
    await scene.apply(keyed(scene, 'delete'));
    await scene.ready();
    await scene.apply(keyed(scene, 'compact,delete'));
    await scene.notReady('GlobalKeyCompacted');
    expect((await describeTopic(scene.topic)).config['cleanup.policy']).toBe('delete');
  },
);

sceneTest.concurrent('a Global key on a compacted topic is refused when it is only read', async (scene) => {
  await createTopic(scene.topic, { config: { 'cleanup.policy': 'compact' } });
  await scene.apply({ ...keyed(scene), topics: [] });
  await scene.condition('Ordered', { status: 'False', reason: 'GlobalKeyCompacted' });
  expect(await scene.list('statefulsets')).toEqual([]);
});

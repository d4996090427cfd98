/** What shows only after a minute or more. These tests wait side by side. */
import { startKafka } from '../../sandbox/kafka.ts';
import { produce } from '../../sandbox/traffic.ts';
import { eventually, PATIENT } from '../../sandbox/wait.ts';
import { committedOffsets, withAdmin } from '../support/kafka.ts';
import { kafkajsConsumer, globalType, perKeyType, pythonConsumer } from '../support/manifests.ts';
import { sceneTest } from '../support/scene.ts';

sceneTest.concurrent("the offsets of a paused and a sleeping group outlive the broker's retention", async (scene) => {
  const kafka = await startKafka({
    config: { 'offsets.retention.minutes': 1, 'offsets.retention.check.interval.ms': 1000 },
  });
  const { bootstrap } = kafka;
  const offsets = (groupId) => committedOffsets(groupId, scene.topic, bootstrap);
  const spec = (paused) => ({
    kafka: { bootstrapServers: bootstrap },
    topics: [{ name: scene.topic, partitions: 1, replicationFactor: 1 }],
    eventTypes: [
      globalType(scene.topic, { groupId: 'paused', paused }),
      perKeyType(scene.topic, { groupId: 'asleep', scaling: { minReplicas: 0, targetLag: '5s' } }),
    ],
    template: kafkajsConsumer(),
  });
  try {
    await scene.apply(spec(false));
    await scene.ready();
    await produce(bootstrap, scene.topic, [{ value: 'a' }]);
    await eventually(async () => expect([await offsets('paused'), await offsets('asleep')]).toEqual([[1], [1]]));
    await scene.apply(spec(true));
    await eventually(async () => expect(await scene.list('pods')).toEqual([]), PATIENT);

    // A group that nobody keeps becomes empty later, so once it has expired, ours would have.
    const partitions = [{ partition: 0, offset: '1' }];
    await withAdmin((admin) => admin.setOffsets({ groupId: 'control', topic: scene.topic, partitions }), bootstrap);
    expect(await offsets('control')).toEqual([1]);
    await eventually(async () => expect(await offsets('control')).toEqual([-1]), PATIENT);
    expect([await offsets('paused'), await offsets('asleep')]).toEqual([[1], [1]]);
  } finally {
    await kafka.stop();
  }
});

sceneTest.concurrent('ready pods that never join the group are reported', async (scene) => {
  await scene.apply({ topics: [{ name: scene.topic }], eventTypes: [globalType(scene.topic)] });
  await scene.condition('Ready', { status: 'False', reason: 'NotJoined', message: /OCG_GROUP_ID/ }, PATIENT);
});

sceneTest.concurrent('pods that join and never commit are reported', async (scene) => {
  await scene.apply({
    topics: [{ name: scene.topic }],
    eventTypes: [globalType(scene.topic)],
    clientConfig: { librdkafka: { 'enable.auto.commit': false } },
    template: await pythonConsumer(),
  });
  await scene.ready();
  await scene.send([{ value: 'a' }]);
  await scene.condition('Ready', { status: 'False', reason: 'NotCommitting' }, PATIENT);
  expect(scene.processed('login')).toHaveLength(1);
});

/** Lag on a real broker, where offsets are not records. Most pods here run no process, so only the test moves offsets. */
import kafkajs from 'kafkajs';
import { kafkaClient } from '../../sandbox/traffic.ts';
import { eventually, PATIENT } from '../../sandbox/wait.ts';
import { commitOffsets, createTopic, withAdmin } from '../support/kafka.ts';
import { perKeyType, podOf, pythonConsumer } from '../support/manifests.ts';
import { afterPolls, metric, sceneTest } from '../support/scene.ts';

const values = (count, fields = {}) => Array.from({ length: count }, () => ({ value: 'x', partition: 0, ...fields }));
const figure = (scene, name) => metric(new RegExp(`^ocg_${name}\\{.*"${scene.namespace}"`));
const lagIs = (scene, lag) => eventually(async () => expect(await figure(scene, 'lag_records')).toBe(lag), PATIENT);

async function follow(scene, eventType = {}, spec = {}) {
  await scene.apply({ eventTypes: [perKeyType(scene.topic, { groupId: scene.namespace, ...eventType })], ...spec });
  await scene.ready();
}

async function withTransactions({ topic, namespace }, body) {
  const producer = kafkaClient(sandbox.kafka.bootstrap).producer({
    transactionalId: namespace,
    createPartitioner: kafkajs.Partitioners.DefaultPartitioner,
    retry: { initialRetryTime: 50, retries: 20 },
  });
  await producer.connect();
  const open = async (count) => {
    const transaction = await producer.transaction();
    await transaction.send({ topic, messages: values(count) });
    return transaction;
  };
  await body(open).finally(() => producer.disconnect());
}

sceneTest.concurrent('markers, aborted records and an open transaction are not lag', async (scene) => {
  await createTopic(scene.topic, { partitions: 2 });
  await follow(scene);
  await withTransactions(scene, async (open) => {
    await (await open(3)).commit();
    await (await open(50)).abort();
    await (await open(2)).commit();
    const last = await open(7);
    await lagIs(scene, 5);
    await last.abort();
  });
  // Where kafkajs stops: after the last record that it was given.
  await commitOffsets(scene.namespace, scene.topic, [57]);
  await lagIs(scene, 0);
});

sceneTest.concurrent('lag follows retention and resets, and an old backlog has its real age', async (scene) => {
  await createTopic(scene.topic, { partitions: 3 });
  await scene.send(values(10, { timestamp: String(Date.now() - 3600_000) }));
  await follow(scene);
  await lagIs(scene, 10);
  await eventually(async () => expect(await figure(scene, 'lag_seconds')).toBeGreaterThanOrEqual(3600));
  await withAdmin(async (admin) => {
    await admin.fetchTopicOffsets(scene.topic);
    await admin.deleteTopicRecords({ topic: scene.topic, partitions: [{ partition: 0, offset: '4' }] });
  });
  await lagIs(scene, 6);
  for (const [offset, lag] of [
    [9, 1],
    [5, 5],
  ]) {
    await commitOffsets(scene.namespace, scene.topic, [offset]);
    await lagIs(scene, lag);
  }
});

sceneTest.concurrent('what compaction has removed is not lag', async (scene) => {
  const config = { 'cleanup.policy': 'compact', 'segment.ms': '100', 'min.cleanable.dirty.ratio': '0' };
  await createTopic(scene.topic, { config });
  await scene.send(values(100, { key: 'a', timestamp: String(Date.now() - 1000) }));
  await scene.send(values(1, { key: 'b' }));
  await follow(scene);
  await lagIs(scene, 2);
});

sceneTest.concurrent(
  'a group sleeps when drained, is not woken by an abort, and wakes for the first record',
  async (scene) => {
    await createTopic(scene.topic, { partitions: 2 });
    await follow(scene, { scaling: { minReplicas: 0 } }, { template: await pythonConsumer() });
    await scene.eventType('view', { replicas: 0, reason: 'Asleep' });
    await withTransactions(scene, async (open) => (await open(5)).abort());
    await afterPolls();
    expect(scene.runs()).toEqual([]);

    await scene.send(values(1));
    await eventually(() => expect(scene.processed('view')).toHaveLength(1));
    expect(await scene.event('ScaledUp')).toBe('Scaled "view" from 0 to 1 pod: 1 record is waiting');
    await scene.eventType('view', { replicas: 0, reason: 'Asleep' }, PATIENT.timeoutMs);
  },
);

sceneTest.concurrent('pods that cannot be scheduled get no company, and status says so', async (scene) => {
  await createTopic(scene.topic, { partitions: 4 });
  await scene.apply({
    eventTypes: [perKeyType(scene.topic)],
    template: { spec: { ...podOf().spec, nodeSelector: { disk: 'none' } } },
  });
  await scene.eventType('view', { reason: 'Unschedulable', lag: 0 });
  await scene.send([0, 1, 2, 3].flatMap((partition) => values(2000, { partition })));
  await lagIs(scene, 8000);
  await afterPolls();
  await scene.eventType('view', { reason: 'Unschedulable', replicas: 1 });
});

sceneTest.concurrent('one hot partition gets no more pods, and an event names it', async (scene) => {
  await createTopic(scene.topic, { partitions: 4 });
  await follow(scene, { scaling: { targetLag: '10s' } }, { template: await pythonConsumer(50) });
  await scene.send(values(5000, { partition: 2 }));
  await scene.eventType('view', { reason: 'HotPartition', replicas: 1 });
  expect(await scene.event('HotPartition')).toMatch(/partition 2 of topic/);
  expect(scene.runs()).toHaveLength(1);
});

sceneTest('with a partition that has no leader, lag is unknown and the size stays', async (scene) => {
  const replicaAssignment = [1, 2].map((id, partition) => ({ partition, replicas: [id] }));
  await withAdmin((admin) =>
    admin.createTopics({ topics: [{ topic: scene.topic, replicaAssignment }], waitForLeaders: false }),
  );
  await follow(scene);
  await scene.eventType('view', { lag: 0 });
  await sandbox.kafka.brokers[1].stop();
  try {
    await eventually(async () => expect((await scene.get()).status.eventTypes[0]).not.toHaveProperty('lag'));
    await scene.eventType('view', { replicas: 1 });
  } finally {
    await sandbox.kafka.brokers[1].start();
  }
  await scene.eventType('view', { lag: 0 });
});

/**
 * What the scaler makes of real pods, real groups and the clock. These tests mostly wait for its timers, and Jest runs
 * five at a time, so the longest come first.
 */
import { eventually, PATIENT } from '../../sandbox/wait.ts';
import { createTopic } from '../support/kafka.ts';
import { librdkafkaApp } from '../support/librdkafka-app.ts';
import { globalType, perKeyType, podOf, pythonConsumer, series } from '../support/manifests.ts';
import { afterPolls, metric, sceneTest } from '../support/scene.ts';
import { deploymentOf } from '../support/their-setup.ts';
import { withTransactions } from '../support/transactions.ts';

const backlog = (partitions, count) =>
  partitions.flatMap((partition) => Array.from({ length: count }, () => ({ value: 'x', partition })));
const statusOf = async (scene) => (await scene.get()).status.eventTypes[0];
const grows = (scene, replicas) =>
  eventually(async () => expect((await statusOf(scene)).replicas).toBeGreaterThanOrEqual(replicas), PATIENT);

async function start(scene, scaling, template) {
  await scene.apply({ eventTypes: [perKeyType(scene.topic, { scaling })], template });
  await scene.ready();
}

sceneTest.concurrent('a librdkafka application that stores no offsets is told the cure', async (scene) => {
  await scene.apply({
    topics: [{ name: scene.topic }],
    eventTypes: [globalType(scene.topic)],
    template: await librdkafkaApp(scene, { stores: false }),
  });
  await scene.ready();
  await scene.send(series(1, 3));
  await scene.handles('login', ['1', '2', '3']);
  const message = /store_offsets.*enable\.auto\.offset\.store to true in clientConfig\.librdkafka/;
  await scene.condition('Ready', { status: 'False', reason: 'NotCommitting', message }, PATIENT);
});

sceneTest.concurrent('a window that opens later wakes a sleeping event type', async (scene) => {
  await createTopic(scene.topic, { partitions: 3 });
  const apply = (schedule) =>
    scene.apply({ eventTypes: [perKeyType(scene.topic, { scaling: { minReplicas: 0, schedules: [schedule] } })] });
  const timeIn = (seconds) => {
    const time = new Date(Date.now() + 1000 * seconds);
    return `${time.getUTCMinutes()} ${time.getUTCHours()} * * *`;
  };
  const schedule = { start: timeIn(70), end: timeIn(3600), minReplicas: 2 };

  await expect(apply({ ...schedule, start: '8:30' })).rejects.toThrow(/schedules\[0\]\.start.*five fields/);
  await apply({ ...schedule, timeZone: 'Europe/Atlantis' });
  await scene.notReady('InvalidSpec', /timeZone is unknown/);
  await apply(schedule);
  await scene.eventType('view', { replicas: 2, sizeReason: expect.stringMatching(/schedules/) }, PATIENT.timeoutMs);
});

sceneTest.concurrent(
  'a Deployment of their own sleeps, wakes, scales with lag, and is otherwise untouched',
  async (scene) => {
    const { topic } = scene;
    const variables = {
      OCG_BOOTSTRAP_SERVERS: sandbox.kafka.bootstrap,
      OCG_TOPIC: topic,
      OCG_GROUP_ID: topic,
      WORK_MS: '20',
    };
    const env = Object.entries(variables).map(([name, value]) => ({ name, value }));
    const scaling = { minReplicas: 0, maxReplicas: 2, targetLag: '5s' };
    await scene.apply({
      template: undefined,
      topics: [{ name: topic, partitions: 4 }],
      eventTypes: [perKeyType(topic, { groupId: topic, scaleTargetRef: { name: 'own' }, scaling })],
    });
    await scene.notReady('TargetMissing', /Deployment own does not exist/);
    const consumer = podOf({ command: ['node', 'sandbox/kafkajs-consumer.js'], env });
    await sandbox.api.create(scene.path('deployments'), deploymentOf('own', consumer, 0));
    const path = scene.path('deployments', 'own');
    const reaches = (replicas) =>
      eventually(async () => expect((await sandbox.api.get(path)).spec.replicas).toBe(replicas), PATIENT);
    const { template } = (await sandbox.api.get(path)).spec;
    await scene.eventType('view', { reason: 'Asleep', workload: 'Deployment/own' });

    await scene.send(Array.from({ length: 2000 }, (_, index) => ({ key: `k${index}`, value: `${index}` })));
    await reaches(2);
    await eventually(() => expect(new Set(scene.processed().map(({ value }) => value)).size).toBe(2000), PATIENT);
    await reaches(0);
    expect((await sandbox.api.get(path)).spec.template).toEqual(template);
    expect(await scene.list('deployments')).toEqual([]);
  },
);

sceneTest.concurrent(
  'a group sleeps when drained, is not woken by an abort, and wakes for the first record',
  async (scene) => {
    await createTopic(scene.topic, { partitions: 2 });
    await start(scene, { minReplicas: 0 }, await pythonConsumer());
    await scene.eventType('view', { replicas: 0, reason: 'Asleep' });
    await withTransactions(scene, async (open) => (await open(5)).abort());
    await afterPolls();
    expect(scene.runs()).toEqual([]);

    await scene.send(backlog([0], 1));
    await eventually(() => expect(scene.processed('view')).toHaveLength(1));
    expect(await scene.event('ScaledUp')).toBe('Scaled "view" from 0 to 1 pod: 1 record is waiting');
    await scene.eventType('view', { replicas: 0, reason: 'Asleep' }, PATIENT.timeoutMs);
  },
);

sceneTest.concurrent('three topics of one partition get three pods with cooperative-sticky', async (scene) => {
  const topics = ['a', 'b', 'c'].map((name) => `${scene.topic}-${name}`);
  await scene.apply({
    topics: topics.map((name) => ({ name, partitions: 1 })),
    eventTypes: [{ name: 'view', topics, ordering: 'PerKey', scaling: { targetLag: '10s' } }],
    clientConfig: { librdkafka: { 'partition.assignment.strategy': 'cooperative-sticky' } },
    template: await pythonConsumer(50),
  });
  await scene.ready();
  for (const topic of topics) await scene.send(backlog([0], 2000), topic);
  await grows(scene, 3);
  await eventually(async () => expect((await statusOf(scene)).learned.consumerCapacity).toBeLessThan(40), PATIENT);
});

sceneTest.concurrent('one hot partition gets no more pods, and an event names it', async (scene) => {
  await createTopic(scene.topic, { partitions: 4 });
  await start(scene, { targetLag: '10s' }, await pythonConsumer(50));
  await scene.send(backlog([2], 5000));
  await scene.eventType('view', { reason: 'HotPartition', replicas: 1 });
  expect(await scene.event('HotPartition')).toMatch(/partition 2 of topic/);
  expect(scene.runs()).toHaveLength(1);
});

sceneTest.concurrent('an evicted pod that is left behind does not stop it', async (scene) => {
  await createTopic(scene.topic, { partitions: 2 });
  await scene.apply({ eventTypes: [perKeyType(scene.topic)], template: await pythonConsumer(50) });
  await scene.ready();
  const { metadata } = await scene.only('pods');
  // No scheduler has this name, so nothing else writes its status. Without the hash, the ReplicaSet does not adopt it.
  await sandbox.api.create(scene.path('pods'), {
    metadata: { name: 'evicted', labels: { ...metadata.labels, 'pod-template-hash': 'gone' } },
    spec: { ...podOf().spec, schedulerName: 'none' },
  });
  const container = { name: podOf().spec.containers[0].name, image: 'x', imageID: '', ready: false, restartCount: 2 };
  await sandbox.api.patch(`${scene.path('pods', 'evicted')}/status`, {
    status: { phase: 'Failed', reason: 'Evicted', containerStatuses: [container] },
  });
  await scene.send(backlog([0, 1], 4000));
  await grows(scene, 2);
  expect((await statusOf(scene)).reason).not.toBe('CrashLoop');
});

sceneTest.concurrent("another Deployment's crashing pod, with the same labels, does not stop it", async (scene) => {
  await createTopic(scene.topic, { partitions: 2 });
  const own = deploymentOf('orders', podOf());
  const other = { ...deploymentOf('orders', podOf({ command: ['false'] })), metadata: { name: 'orders-canary' } };
  for (const deployment of [own, other]) await sandbox.api.create(scene.path('deployments'), deployment);
  await eventually(async () => {
    const { items } = await sandbox.api.get(scene.path('pods'));
    const restarts = items.map(({ status }) => status.containerStatuses?.[0].restartCount ?? 0);
    expect(Math.max(...restarts)).toBeGreaterThan(1);
  }, PATIENT);
  const ref = { groupId: scene.namespace, scaleTargetRef: { name: 'orders' } };
  await scene.apply({ eventTypes: [perKeyType(scene.topic, ref)], template: undefined });
  await scene.eventType('view', { readyReplicas: 1, lag: 0 });
  await scene.send(backlog([0, 1], 6000));
  await grows(scene, 2);
});

sceneTest.concurrent('pods that cannot be scheduled get no company, and status says so', async (scene) => {
  await createTopic(scene.topic, { partitions: 4 });
  await scene.apply({
    eventTypes: [perKeyType(scene.topic)],
    template: { spec: { ...podOf().spec, nodeSelector: { disk: 'none' } } },
  });
  await scene.eventType('view', { reason: 'Unschedulable', lag: 0 });
  await scene.send(backlog([0, 1, 2, 3], 2000));
  const lag = () => metric(new RegExp(`^ocg_lag_records\\{.*"${scene.namespace}"`));
  await eventually(async () => expect(await lag()).toBe(8000), PATIENT);
  await afterPolls();
  await scene.eventType('view', { reason: 'Unschedulable', replicas: 1 });
});

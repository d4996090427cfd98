/** What the scaler makes of real pods, real groups and the clock. */
import { eventually, PATIENT } from '../../sandbox/wait.ts';
import { createTopic } from '../support/kafka.ts';
import { perKeyType, podOf, pythonConsumer } from '../support/manifests.ts';
import { sceneTest } from '../support/scene.ts';
import { deploymentOf } from '../support/their-setup.ts';

const backlog = (partitions, count) =>
  partitions.flatMap((partition) => Array.from({ length: count }, () => ({ value: 'x', partition })));
const statusOf = async (scene) => (await scene.get()).status.eventTypes[0];
const grows = (scene, replicas) =>
  eventually(async () => expect((await statusOf(scene)).replicas).toBeGreaterThanOrEqual(replicas), PATIENT);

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
    expect(items.some(({ status }) => status.containerStatuses?.[0].restartCount > 1)).toBe(true);
  }, PATIENT);
  const ref = { groupId: scene.namespace, scaleTargetRef: { name: 'orders' } };
  await scene.apply({ eventTypes: [perKeyType(scene.topic, ref)], template: undefined });
  await scene.eventType('view', { readyReplicas: 1, lag: 0 });
  await scene.send(backlog([0, 1], 6000));
  await grows(scene, 2);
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

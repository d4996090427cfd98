/** Lag on a real broker, where offsets are not records. The pods here run no process, so only the test moves offsets. */
import { eventually, PATIENT } from '../../sandbox/wait.ts';
import { commitOffsets, createTopic, deleteRecords, describeTopic, withAdmin } from '../support/kafka.ts';
import { perKeyType } from '../support/manifests.ts';
import { metric, sceneTest } from '../support/scene.ts';
import { withTransactions } from '../support/transactions.ts';

const values = (count, fields = {}) => Array.from({ length: count }, () => ({ value: 'x', partition: 0, ...fields }));
const figure = (scene, name) => metric(new RegExp(`^ocg_${name}\\{.*"${scene.namespace}"`));
const lagIs = (scene, lag) => eventually(async () => expect(await figure(scene, 'lag_records')).toBe(lag), PATIENT);

async function follow(scene) {
  await scene.apply({ eventTypes: [perKeyType(scene.topic, { groupId: scene.namespace })] });
  await scene.ready();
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
  await eventually(() => deleteRecords(scene.topic, [4]));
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

/**
 * After a restart, a broker leads nothing until Kafka's next periodic election, which would move leaders and group
 * coordinators in the middle of some later test.
 */
async function restoreLeaders() {
  const outOfSync = async (admin) =>
    (await admin.fetchTopicMetadata()).topics
      .filter(({ partitions }) => partitions.some(({ replicas, isr }) => isr.length < replicas.length))
      .map(({ name }) => name);
  await eventually(async () => expect(await withAdmin(outOfSync)).toEqual([]), PATIENT);
  const election = ['--election-type', 'preferred', '--all-topic-partitions'];
  const args = ['--bootstrap-server', sandbox.kafka.bootstrap, ...election];
  await eventually(() => sandbox.kafka.tool('org.apache.kafka.tools.LeaderElectionCommand', args));
}

sceneTest('with a partition that has no leader, lag is unknown and the size stays', async (scene) => {
  const replicaAssignment = [1, 2].map((id, partition) => ({ partition, replicas: [id] }));
  await withAdmin((admin) =>
    admin.createTopics({ topics: [{ topic: scene.topic, replicaAssignment }], waitForLeaders: false }),
  );
  await describeTopic(scene.topic);
  await follow(scene);
  await scene.eventType('view', { lag: 0 });
  await sandbox.kafka.brokers[1].stop();
  try {
    await eventually(async () => expect((await scene.get()).status.eventTypes[0]).not.toHaveProperty('lag'));
    await scene.eventType('view', { replicas: 1 });
  } finally {
    await sandbox.kafka.brokers[1].start();
    await restoreLeaders();
  }
  await scene.eventType('view', { lag: 0 });
});

import { randomBytes } from 'node:crypto';
import { eventually } from '../../sandbox/wait.ts';
import { createTopic, describeTopic, kafkaConfigs, withAdmin } from '../support/kafka.ts';
import { afterPolls, sceneTest } from '../support/scene.ts';

const specOf = ({ topic }, replicationFactor) => ({ topics: [{ name: topic, replicationFactor }] });
const brokerThrottles = async () =>
  (await kafkaConfigs('--describe', '--entity-type', 'brokers')).match(/^ +\w+\.replication\.throttled\.rate/gm) ?? [];
const moving = (topic) =>
  withAdmin(async (admin) => (await admin.listPartitionReassignments({})).topics.some(({ name }) => name === topic));

const replicasOf = (topic) =>
  withAdmin(async (admin) =>
    (await admin.fetchTopicMetadata({ topics: [topic] })).topics[0].partitions.map(({ replicas }) => replicas),
  );

/** More than a broker sends in one fetch, so that a throttle holds the copy up. */
async function fill(scene) {
  for (let batch = 0; batch < 8; batch++) await scene.send([{ partition: 0, value: randomBytes(900_000) }]);
}

async function restartOperator(env = {}) {
  await sandbox.operator.kill();
  await sandbox.operator.start({ env });
}

sceneTest('replicas are added evenly and dropped again, and producers are never refused', async (scene) => {
  const replicaAssignment = [1, 2, 3, 1, 2, 3].map((id, partition) => ({ partition, replicas: [id] }));
  await withAdmin((admin) =>
    admin.createTopics({ topics: [{ topic: scene.topic, replicaAssignment }], waitForLeaders: false }),
  );
  const refusals = () =>
    sandbox.kafka.brokers.flatMap(
      (broker) => broker.logs().match(new RegExp(`NotEnoughReplicas.*${scene.topic}`, 'g')) ?? [],
    );
  let producing = true;
  const producer = (async () => {
    while (producing) await scene.send([0, 1, 2, 3, 4, 5].map((partition) => ({ partition, value: 'x' })));
  })();
  try {
    for (const [replicas, minimum] of [
      [2, undefined],
      [3, '2'],
      [1, '1'],
    ]) {
      await scene.apply(specOf(scene, replicas));
      await scene.ready();
      await eventually(async () => {
        const { config, ...shape } = await describeTopic(scene.topic);
        expect([shape.replicas, config]).toEqual([replicas, { 'min.insync.replicas': minimum }]);
        const all = (await replicasOf(scene.topic)).flat();
        expect([1, 2, 3].map((id) => all.filter((it) => it === id).length)).toEqual(Array(3).fill(2 * replicas));
      });
    }
  } finally {
    producing = false;
    await producer;
  }
  expect(refusals()).toEqual([]);
});

sceneTest('a move is throttled, survives a crash of the operator, and leaves no throttle behind', async (scene) => {
  await createTopic(scene.topic, { replicas: 1 });
  await fill(scene);
  await restartOperator({ OCG_REPLICATION_THROTTLE: '1000' });
  try {
    await scene.apply(specOf(scene, 3));
    await eventually(async () => expect(await moving(scene.topic)).toBe(true));
    expect(await brokerThrottles()).toHaveLength(6);
    expect((await describeTopic(scene.topic)).config).toEqual({
      'leader.replication.throttled.replicas': expect.stringMatching(/^0:\d$/),
      'follower.replication.throttled.replicas': expect.stringMatching(/^0:\d,0:\d$/),
    });
    await scene.notReady('Reassigning');
  } finally {
    await restartOperator();
  }
  await kafkaConfigs('--alter', '--topic', scene.topic, '--delete-config', 'leader.replication.throttled.replicas');
  await kafkaConfigs(
    '--alter',
    '--topic',
    scene.topic,
    '--add-config',
    'follower.replication.throttled.replicas=99:99',
  );
  await eventually(async () => expect((await scene.ready()).topics[0]).not.toHaveProperty('throttledBrokers'));
  await eventually(async () =>
    expect(await describeTopic(scene.topic)).toEqual({
      partitions: 1,
      replicas: 3,
      config: { 'min.insync.replicas': '2' },
    }),
  );
  expect(await brokerThrottles()).toEqual([]);
});

sceneTest("someone else's reassignment is left to finish, and their throttle stays", async (scene) => {
  await createTopic(scene.topic, { replicas: 1, config: { 'leader.replication.throttled.replicas': '*' } });
  await fill(scene);
  const [[from]] = await replicasOf(scene.topic);
  const to = (from % 3) + 1;
  const broker = (...args) => kafkaConfigs('--alter', '--broker', String(from), ...args);
  await broker('--add-config', 'leader.replication.throttled.rate=1000');
  try {
    const partitionAssignment = [{ partition: 0, replicas: [to] }];
    await withAdmin((admin) =>
      admin.alterPartitionReassignments({ topics: [{ topic: scene.topic, partitionAssignment }] }),
    );
    await scene.apply(specOf(scene, 3));
    await scene.notReady('OtherReassignment');
    await afterPolls();
    expect(await replicasOf(scene.topic)).toEqual([[to, from]]);

    await broker('--add-config', 'leader.replication.throttled.rate=900000000');
    await eventually(async () => expect((await scene.ready()).topics[0]).not.toHaveProperty('throttledBrokers'));
    expect((await replicasOf(scene.topic))[0][0]).toBe(to);
    expect(await brokerThrottles()).toHaveLength(1);
  } finally {
    await broker('--delete-config', 'leader.replication.throttled.rate');
  }
});

/** Changes of `replicationFactor`, and the throttles that go with them. */
import { randomBytes } from 'node:crypto';
import kafkajs from 'kafkajs';
import { eventually, PATIENT } from '../../sandbox/wait.ts';
import { createTopic, describeTopic, withAdmin } from '../support/kafka.ts';
import { afterPolls, sceneTest } from '../support/scene.ts';

const { BROKER, TOPIC } = kafkajs.ConfigResourceTypes;
const LEADER_RATE = 'leader.replication.throttled.rate';
const FOLLOWER_RATE = 'follower.replication.throttled.rate';
const BROKER_IDS = sandbox.kafka.brokers.map(({ id }) => id);

const specOf = ({ topic }, replicationFactor) => ({ topics: [{ name: topic, replicationFactor }] });
const movingTopics = () =>
  withAdmin(async (admin) => (await admin.listPartitionReassignments({})).topics.map(({ name }) => name));

/** Replaces all that has been set on a topic, or on a broker since its start. */
function replaceConfig(type, name, config) {
  const configEntries = Object.entries(config).map(([key, value]) => ({ name: key, value }));
  const resources = [{ type, name: String(name), configEntries }];
  return eventually(() => withAdmin((admin) => admin.alterConfigs({ resources })));
}

/** Waits until the brokers have exactly these rates, each given as the broker's id and the key. */
function throttlesAre(expected) {
  const ratesOf = async (admin, id) => {
    const { resources } = await admin.describeConfigs({ resources: [{ type: BROKER, name: String(id) }] });
    const keys = resources[0].configEntries
      .filter(({ configSource }) => configSource === kafkajs.ConfigSource.DYNAMIC_BROKER_CONFIG)
      .map(({ configName }) => configName);
    return [LEADER_RATE, FOLLOWER_RATE].filter((key) => keys.includes(key)).map((key) => `${id} ${key}`);
  };
  const read = (admin) => Promise.all(BROKER_IDS.map((id) => ratesOf(admin, id)));
  return eventually(async () => expect((await withAdmin(read)).flat()).toEqual(expected));
}

/**
 * The rates stay on the brokers if a resource is deleted during a move, as any earlier test may have done. The operator
 * would take them for someone else's, and neither set nor remove its own.
 */
async function clearThrottles() {
  await Promise.all(BROKER_IDS.map((id) => replaceConfig(BROKER, id, {})));
  await throttlesAre([]);
  await eventually(async () => expect(await movingTopics()).toEqual([]), PATIENT);
}
beforeEach(clearThrottles);
afterAll(clearThrottles);

/** The resource is ready before the operator has removed its throttles. */
const finishesMove = (scene) =>
  eventually(async () => expect((await scene.ready()).topics[0]).not.toHaveProperty('throttledBrokers'), PATIENT);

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
  await describeTopic(scene.topic);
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
  await finishesMove(scene);
  await throttlesAre([]);
});

sceneTest('a move is throttled, survives a crash of the operator, and leaves no throttle behind', async (scene) => {
  await createTopic(scene.topic, { replicas: 1 });
  await fill(scene);
  await restartOperator({ OCG_REPLICATION_THROTTLE: '1000' });
  try {
    await scene.apply(specOf(scene, 3));
    await eventually(async () => expect(await movingTopics()).toContain(scene.topic));
    await throttlesAre(BROKER_IDS.flatMap((id) => [`${id} ${LEADER_RATE}`, `${id} ${FOLLOWER_RATE}`]));
    await eventually(async () =>
      expect((await describeTopic(scene.topic)).config).toEqual({
        'leader.replication.throttled.replicas': expect.stringMatching(/^0:\d$/),
        'follower.replication.throttled.replicas': expect.stringMatching(/^0:\d,0:\d$/),
      }),
    );
    await scene.notReady('Reassigning');
  } finally {
    await restartOperator();
  }
  expect(await movingTopics()).toContain(scene.topic);
  // This list names no real replica, so the move ends soon, and the operator still has a list to remove.
  await replaceConfig(TOPIC, scene.topic, { 'follower.replication.throttled.replicas': '99:99' });
  await finishesMove(scene);
  await eventually(async () =>
    expect(await describeTopic(scene.topic)).toEqual({
      partitions: 1,
      replicas: 3,
      config: { 'min.insync.replicas': '2' },
    }),
  );
  await throttlesAre([]);
});

sceneTest("someone else's reassignment is left to finish, and their throttle stays", async (scene) => {
  await createTopic(scene.topic, { replicas: 1, config: { 'leader.replication.throttled.replicas': '*' } });
  await fill(scene);
  const [[from]] = await eventually(() => replicasOf(scene.topic));
  const to = (from % 3) + 1;
  await replaceConfig(BROKER, from, { [LEADER_RATE]: '1000' });
  await throttlesAre([`${from} ${LEADER_RATE}`]);
  const partitionAssignment = [{ partition: 0, replicas: [to] }];
  await withAdmin((admin) =>
    admin.alterPartitionReassignments({ topics: [{ topic: scene.topic, partitionAssignment }] }),
  );
  await scene.apply(specOf(scene, 3));
  await scene.notReady('OtherReassignment');
  await afterPolls();
  expect(await replicasOf(scene.topic)).toEqual([[to, from]]);

  await replaceConfig(BROKER, from, { [LEADER_RATE]: '900000000' });
  await finishesMove(scene);
  await eventually(async () =>
    expect(await replicasOf(scene.topic)).toEqual([[to, expect.any(Number), expect.any(Number)]]),
  );
  await throttlesAre([`${from} ${LEADER_RATE}`]);
});

/**
 * What shows only after a minute or more. These tests wait side by side, and Jest runs five at once.
 *
 * All that could disturb another test is done beforehand. A restart of the operator resets its timers, and the start of
 * more brokers would delay the set-up of a group whose offsets are already expiring.
 */
import { execa } from 'execa';
import { runClientFaults } from '../../chaos/client/run.ts';
import { prepareKafka } from '../../sandbox/kafka.ts';
import { produce } from '../../sandbox/traffic.ts';
import { eventually, PATIENT } from '../../sandbox/wait.ts';
import { Groups } from '../support/groups.ts';
import { committedOffsets, withAdmin } from '../support/kafka.ts';
import { kafkajsConsumer, globalType, perKeyType, podOf, pythonConsumer } from '../support/manifests.ts';
import { Scene, sceneTest } from '../support/scene.ts';

const JOIN_AND_LEAVE_UNDER_KIP_848 = `
import sys
from confluent_kafka import Consumer
consumer = Consumer({"bootstrap.servers": sys.argv[1], "group.id": "kip-848", "group.protocol": "consumer"})
consumer.subscribe([sys.argv[2]])
while not consumer.assignment():
    consumer.poll(0.1)
consumer.close()`;

const SELF_ASSIGNED_CONSUMER = `
import os
from confluent_kafka import Consumer, TopicPartition
consumer = Consumer({"bootstrap.servers": os.environ["OCG_BOOTSTRAP_SERVERS"], "group.id": os.environ["OCG_GROUP_ID"]})
consumer.assign([TopicPartition(os.environ["OCG_TOPIC"], 0)])
while True:
    message = consumer.poll(0.1)
    if message and not message.error():
        consumer.commit(message, asynchronous=False)`;

const STORED = { offset: 1, leaderEpoch: 0, metadata: 'theirs' };

const kafka = await prepareKafka({
  config: {
    'offsets.retention.minutes': 1,
    'offsets.retention.check.interval.ms': 1000,
    'group.initial.rebalance.delay.ms': 3000,
  },
});
const { bootstrap } = kafka;
const groups = new Groups(bootstrap);
const scenes = {};

/** The topic gets one record, so that an offset of 1 leaves no lag. */
async function createFilledTopic(topic) {
  await withAdmin((admin) => admin.createTopics({ topics: [{ topic }], waitForLeaders: false }), bootstrap);
  await produce(bootstrap, topic, [{ value: 'a' }]);
}

async function joinAndLeave(groupId, topic) {
  const consumer = await groups.join(groupId, topic);
  await consumer.disconnect();
}

/** By group id, what has happened to each group before the operator sees it. */
const HISTORIES = {
  'never-joined': () => Promise.resolve(),
  classic: joinAndLeave,
  'kip-848': async (_id, topic) =>
    execa(await sandbox.programs.python(), ['-c', JOIN_AND_LEAVE_UNDER_KIP_848, bootstrap, topic]),
  streams: async (id, topic) => (await groups.joinStreams(id, topic)).leave(),
  shared: (id, topic) => groups.join(id, `${topic}-other`),
  // Its pod is ready and never joins.
  absent: joinAndLeave,
};

async function leaveEveryKindIdle(scene) {
  const { topic } = scene;
  const ids = Object.keys(HISTORIES);
  await Promise.all([topic, `${topic}-other`].map(createFilledTopic));
  await Promise.all(ids.map((id) => HISTORIES[id](id, topic)));
  await Promise.all(ids.map(async (id) => (await groups.beginCommit(id, topic, STORED))()));
  await scene.apply({
    kafka: { bootstrapServers: bootstrap },
    eventTypes: ids.map((id) => perKeyType(topic, { name: id, groupId: id, paused: id !== 'absent' })),
  });
  await scene.eventType('absent', { readyReplicas: 1 });
}

/** The sleeping group has already read everything, so it starts without a pod. */
async function leavePausedAndAsleep(scene) {
  const { topic } = scene;
  const paused = (isPaused) => globalType(topic, { groupId: 'paused', paused: isPaused });
  const asleep = perKeyType(topic, { groupId: 'asleep', scaling: { minReplicas: 0 } });
  const apply = (...eventTypes) =>
    scene.apply({ kafka: { bootstrapServers: bootstrap }, eventTypes, template: kafkajsConsumer() });
  await createFilledTopic(topic);
  await apply(paused(false));
  await joinAndLeave('asleep', topic);
  await groups.commit('asleep', topic, { offset: 1 });
  await eventually(async () => expect(await committedOffsets('paused', topic, bootstrap)).toEqual([1]), PATIENT);
  await apply(paused(true), asleep);
  await scene.ready();
  await eventually(async () => expect(await scene.list('pods')).toEqual([]), PATIENT);
}

async function restartOperatorUnderSelfAssigned(scene) {
  const topics = [{ name: scene.topic, partitions: 1 }];
  const template = podOf({ command: [await sandbox.programs.python(), '-c', SELF_ASSIGNED_CONSUMER] });
  await scene.apply({ topics, eventTypes: [globalType(scene.topic, { groupId: scene.topic })], template });
  await scene.ready();
  await scene.send([{ value: 'a' }]);
  await eventually(async () => expect(await committedOffsets(scene.topic, scene.topic)).toEqual([1]));
  await sandbox.operator.stop();
  await sandbox.operator.start();
}

beforeAll(async () => {
  for (const name of ['selfAssigned', 'resting', 'kinds']) scenes[name] = await Scene.open();
  await Promise.all([kafka.start(), restartOperatorUnderSelfAssigned(scenes.selfAssigned)]);
  await Promise.all([leavePausedAndAsleep(scenes.resting), leaveEveryKindIdle(scenes.kinds)]);
}, 400_000);

afterAll(async () => {
  try {
    await Promise.all([groups, ...Object.values(scenes)].map((it) => it.close()));
  } finally {
    await kafka.stop();
  }
});

/** A group that nobody keeps becomes empty later, so once it has expired, ours would have. */
async function outlastRetention(topic) {
  const groupId = `control-${topic}`;
  await groups.commit(groupId, topic, { offset: 1 });
  expect(await committedOffsets(groupId, topic, bootstrap)).toEqual([1]);
  await eventually(async () => expect((await groups.stored(groupId, topic)).offset).toBe(-1), PATIENT);
}

test.concurrent("the offsets of a paused and a sleeping group outlive the broker's retention", async () => {
  const { topic } = scenes.resting;
  await outlastRetention(topic);
  for (const id of ['paused', 'asleep']) {
    expect({ id, offsets: await committedOffsets(id, topic, bootstrap) }).toEqual({ id, offsets: [1] });
  }
  expect(await scenes.resting.list('pods')).toEqual([]);
});

test.concurrent('idle offsets outlive the retention in every kind of group, with their epoch', async () => {
  const { topic } = scenes.kinds;
  await outlastRetention(topic);
  for (const id of Object.keys(HISTORIES)) {
    expect({ id, ...(await groups.stored(id, topic)) }).toEqual({ id, ...STORED });
  }
});

test.concurrent(
  'ready pods that never join are reported, but not one that uses assign() and is idle after a restart',
  async () => {
    const scene = scenes.selfAssigned;
    // This pod is ready later, so once it is reported, the self-assigned one would have been.
    await scene.apply({ eventTypes: [globalType(scene.topic)] }, 'absent');
    const report = { status: 'False', reason: 'NotJoined', message: /OCG_GROUP_ID/ };
    await scene.condition('Ready', report, { ...PATIENT, name: 'absent' });
    expect((await scene.get()).status.conditions).toContainEqual(
      expect.objectContaining({ type: 'Ready', status: 'True' }),
    );
  },
);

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
  await scene.handles('login', ['a']);
});

test.concurrent(
  'in the library, truncation, a recreated topic, a quota and a slow link lose and repeat nothing, as with Java',
  async () => {
    const verdicts = await runClientFaults(1);
    const sound = { records: expect.any(Number), lost: 0, repeated: 0, reordered: 0 };
    expect(verdicts).toEqual(Object.fromEntries(Object.keys(verdicts).map((name) => [name, sound])));
    expect(Object.keys(verdicts)).toHaveLength(8);
    expect(Object.keys(verdicts).filter((name) => verdicts[name].records === 0)).toEqual([]);
  },
  400_000,
);

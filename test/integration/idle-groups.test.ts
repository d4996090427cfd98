/** What shows only after a minute or more. These tests wait side by side. */
import { execa } from 'execa';
import { startKafka } from '../../sandbox/kafka.ts';
import { produce } from '../../sandbox/traffic.ts';
import { eventually, PATIENT } from '../../sandbox/wait.ts';
import { Groups } from '../support/groups.ts';
import { committedOffsets, withAdmin } from '../support/kafka.ts';
import { kafkajsConsumer, globalType, perKeyType, podOf, pythonConsumer } from '../support/manifests.ts';
import { sceneTest } from '../support/scene.ts';

let kafka;

beforeAll(async () => {
  kafka = await startKafka({
    config: {
      'offsets.retention.minutes': 1,
      'offsets.retention.check.interval.ms': 1000,
      'group.initial.rebalance.delay.ms': 3000,
    },
  });
});

afterAll(() => kafka?.stop());

/** A group that nobody keeps becomes empty later, so once it has expired, ours would have. */
async function outlastRetention(topic) {
  const groupId = `control-${topic}`;
  const partitions = [{ partition: 0, offset: '1' }];
  await withAdmin((admin) => admin.setOffsets({ groupId, topic, partitions }), kafka.bootstrap);
  expect(await committedOffsets(groupId, topic, kafka.bootstrap)).toEqual([1]);
  await eventually(async () => expect(await committedOffsets(groupId, topic, kafka.bootstrap)).toEqual([-1]), PATIENT);
}

sceneTest.concurrent("the offsets of a paused and a sleeping group outlive the broker's retention", async (scene) => {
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
  await scene.apply(spec(false));
  await scene.ready();
  await produce(bootstrap, scene.topic, [{ value: 'a' }]);
  await eventually(async () => expect([await offsets('paused'), await offsets('asleep')]).toEqual([[1], [1]]));
  await scene.apply(spec(true));
  await eventually(async () => expect(await scene.list('pods')).toEqual([]), PATIENT);
  await outlastRetention(scene.topic);
  expect([await offsets('paused'), await offsets('asleep')]).toEqual([[1], [1]]);
});

const JOIN_AND_LEAVE_UNDER_KIP_848 = `
import sys
from confluent_kafka import Consumer
consumer = Consumer({"bootstrap.servers": sys.argv[1], "group.id": "kip-848", "group.protocol": "consumer"})
consumer.subscribe([sys.argv[2]])
while not consumer.assignment():
    consumer.poll(0.1)
consumer.close()`;

sceneTest.concurrent('idle offsets outlive the retention in every kind of group, with their epoch', async (scene) => {
  const { topic } = scene;
  const other = `${topic}-other`;
  const { bootstrap } = kafka;
  const topics = [topic, other].map((name) => ({ topic: name }));
  await withAdmin((admin) => admin.createTopics({ topics, waitForLeaders: false }), bootstrap);
  await eventually(() => produce(bootstrap, topic, [{ value: 'a' }]));
  const groups = new Groups(bootstrap);
  const python = await sandbox.programs.python();
  const histories = {
    'never-joined': () => Promise.resolve(),
    classic: async (id) => (await groups.join(id, topic)).disconnect(),
    'kip-848': () => execa(python, ['-c', JOIN_AND_LEAVE_UNDER_KIP_848, bootstrap, topic]),
    streams: async (id) => (await groups.joinStreams(id, topic)).leave(),
    shared: (id) => groups.join(id, other),
    // Its pod is ready and never joins.
    absent: async (id) => (await groups.join(id, topic)).disconnect(),
  };
  const ids = Object.keys(histories);
  const stored = { offset: 1, leaderEpoch: 0, metadata: 'theirs' };
  try {
    await Promise.all(ids.map((id) => histories[id](id)));
    await Promise.all(ids.map(async (id) => (await groups.beginCommit(id, topic, stored))()));
    await scene.apply({
      kafka: { bootstrapServers: bootstrap },
      eventTypes: ids.map((id) => perKeyType(topic, { name: id, groupId: id, paused: id !== 'absent' })),
    });
    await scene.eventType('absent', { readyReplicas: 1 });
    await outlastRetention(topic);
    for (const id of ids) expect({ id, ...(await groups.stored(id, topic)) }).toEqual({ id, ...stored });
  } finally {
    await groups.close();
  }
});

const SELF_ASSIGNED_CONSUMER = `
import os
from confluent_kafka import Consumer, TopicPartition
consumer = Consumer({"bootstrap.servers": os.environ["OCG_BOOTSTRAP_SERVERS"], "group.id": os.environ["OCG_GROUP_ID"]})
consumer.assign([TopicPartition(os.environ["OCG_TOPIC"], 0)])
while True:
    message = consumer.poll(0.1)
    if message and not message.error():
        consumer.commit(message, asynchronous=False)`;

sceneTest.concurrent('a consumer that uses assign() and commits is ready, also idle after a restart', async (scene) => {
  const topics = [{ name: scene.topic, partitions: 1 }];
  const template = podOf({ command: [await sandbox.programs.python(), '-c', SELF_ASSIGNED_CONSUMER] });
  await scene.apply({ topics, eventTypes: [globalType(scene.topic, { groupId: scene.topic })], template });
  await scene.ready();
  await scene.send([{ value: 'a' }]);
  await eventually(async () => expect(await committedOffsets(scene.topic, scene.topic)).toEqual([1]));
  await sandbox.operator.stop();
  await sandbox.operator.start();

  // This pod is ready later, so once it is reported, ours would have been.
  await scene.apply({ eventTypes: [globalType(scene.topic)] }, 'control');
  await scene.condition('Ready', { status: 'False', reason: 'NotJoined' }, { ...PATIENT, name: 'control' });
  expect((await scene.get()).status.conditions).toContainEqual(
    expect.objectContaining({ type: 'Ready', status: 'True' }),
  );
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

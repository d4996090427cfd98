/** A change of what an event type reads loses, repeats and reorders nothing, or else says so. */
import { overlaps } from '../../chaos/check-order.ts';
import { startKafka } from '../../sandbox/kafka.ts';
import { produce } from '../../sandbox/traffic.ts';
import { eventually, PATIENT } from '../../sandbox/wait.ts';
import { committedOffsets, createTopic } from '../support/kafka.ts';
import { globalType, perKeyType, podOf, pythonConsumer, series, valuesOf } from '../support/manifests.ts';
import { sceneTest } from '../support/scene.ts';
import { deploymentOf } from '../support/their-setup.ts';

const ready = (scene) => scene.condition('Ready', { status: 'True' }, PATIENT);

/** Applies the spec, and gives a function that applies it with other fields of its one event type. */
async function start(scene, eventType, { workMs = 0, ...rest } = {}) {
  const template = await pythonConsumer(workMs);
  const specWith = (fields = {}, more = {}) => ({
    template,
    ...rest,
    ...more,
    eventTypes: [{ ...eventType, ...fields }],
  });
  await scene.apply(specWith());
  await scene.ready();
  return Object.assign((...changes) => scene.apply(specWith(...changes)), { specWith });
}

const twoTopics = ({ topic }) => [topic, `${topic}-new`];
const topicsOf = (scene, partitions = 1) => twoTopics(scene).map((name) => ({ name, partitions }));

// The tests that wait longest come first, because Jest runs five at once.
sceneTest.concurrent('the old cluster is drained before the new one is read', async (scene) => {
  const kafka = await startKafka();
  try {
    const topics = [{ name: scene.topic, partitions: 1, replicationFactor: 1 }];
    const edit = await start(scene, globalType(scene.topic), { topics, workMs: 200 });
    await scene.send(series(1, 40));
    await edit({}, { kafka: { bootstrapServers: kafka.bootstrap } });
    await scene.notReady('Draining', /on the old cluster/);
    await produce(kafka.bootstrap, scene.topic, series(41, 10));
    await scene.handles('login', valuesOf(series(1, 50)));
    await ready(scene);
    expect(overlaps(scene.runs())).toEqual([]);
  } finally {
    await kafka.stop();
  }
});

for (const [startFrom, scaling] of [
  ['Earliest', {}],
  ['Latest', { minReplicas: 0 }],
]) {
  sceneTest.concurrent(
    `the old topic is drained before the new one is read, starting from ${startFrom}`,
    async (scene) => {
      const [old, next] = twoTopics(scene);
      const edit = await start(scene, perKeyType(old, { startFrom, scaling }), {
        topics: topicsOf(scene),
        workMs: 200,
      });
      await scene.send(series(1, 40));
      await edit({ topic: next });
      await scene.notReady('Draining', new RegExp(`topic "${old}"`));
      await scene.send(series(41, 10), next);
      await scene.handles('view', valuesOf(series(1, 50)));
      await ready(scene);
      expect(overlaps(scene.runs())).toEqual([]);

      for (const count of [3, 2]) {
        await scene.send(series(100, count), old);
        await scene.condition('Ordered', {
          status: 'False',
          reason: 'StrayRecords',
          message: `: ${count} records arrived`,
        });
        await scene.accept('StrayRecords');
        await scene.ready();
      }
    },
  );
}

// Of two partitions, these keys have one each.
const [OLD, NEW] = ['a', 'd'];
const startKeyed = (scene, fields, workMs) =>
  start(scene, globalType(scene.topic, { key: OLD, ...fields }), { topics: topicsOf(scene, 2), workMs });

sceneTest.concurrent(
  'a Global key changes once the old key is finished, and later records with that are reported',
  async (scene) => {
    const edit = await startKeyed(scene, {}, 100);
    await scene.send(series(1, 40, { key: OLD }));
    await edit({ key: NEW });
    await scene.notReady('Draining');
    await ready(scene);
    await scene.send(series(41, 5, { key: NEW }));
    await scene.handles('login', valuesOf(series(1, 45)));
    await scene.condition('Ordered', { status: 'True' });

    await scene.send(series(46, 2, { key: OLD }));
    await scene.condition('Ordered', {
      status: 'False',
      reason: 'StrayRecords',
      message: /2 records with its old key/,
    });
  },
);

sceneTest.concurrent('a new Global key is reported if producers use it under backlog', async (scene) => {
  const edit = await startKeyed(scene, {}, 200);
  await scene.send(series(1, 60, { key: OLD }));
  await edit({ key: NEW });
  await scene.send(series(61, 7, { key: NEW }));
  await scene.eventType('login', { reads: { key: NEW }, readyReplicas: 1 }, PATIENT.timeoutMs);
  await scene.condition('Ordered', { status: 'False', reason: 'KeysOverlapped', message: /7 records/ });
  await scene.accept('KeysOverlapped');
  await scene.ready();
});

sceneTest.concurrent('a paused event type keeps its old topic, also across the loss of status', async (scene) => {
  const [old, next] = twoTopics(scene);
  const edit = await start(scene, globalType(old, { paused: true }), { topics: topicsOf(scene) });
  await scene.send(series(1, 40));
  const plan = await scene.ocg(['plan', '-f', '-'], JSON.stringify(scene.manifest(edit.specWith({ topic: next }))));
  expect([plan.exitCode, plan.stdout]).toEqual([1, expect.stringMatching(/HandOverBlocked.*resume it/)]);

  await scene.replace(edit.specWith({ topic: next }));
  await scene.notReady('HandOverBlocked', /is paused/);
  await scene.send(series(41, 10), next);
  await edit({ topic: next, paused: false });
  await scene.handles('login', valuesOf(series(1, 50)));
});

sceneTest.concurrent('records that followed an edit which is then undone are reported', async (scene) => {
  const [old, next] = twoTopics(scene);
  const edit = await start(scene, perKeyType(old, { paused: true }), { topics: topicsOf(scene) });
  await scene.send(series(1, 1));
  await edit({ topic: next });
  await scene.notReady('HandOverBlocked');
  await scene.send(series(2, 4), next);
  await edit();
  await scene.notReady('StrayRecords', new RegExp(`4 records arrived on topic "${next}"`));
});

for (const [choice, groupId, expected] of [
  ['carries on', ({ namespace }) => `${namespace}.app.ledger`, series(6, 5)],
  ['starts afresh', ({ namespace }) => namespace, series(1, 10)],
]) {
  sceneTest.concurrent(`a rename is held until groupId says that it ${choice}`, async (scene) => {
    const edit = await start(scene, globalType(scene.topic, { name: 'ledger' }), { topics: [{ name: scene.topic }] });
    const plan = await scene.ocg(
      ['plan', '-f', '-'],
      JSON.stringify(scene.manifest(edit.specWith({ name: 'ledger-v2' }))),
    );
    expect([plan.exitCode, plan.stdout]).toEqual([1, expect.stringContaining('GroupIdRequired')]);

    await edit({ name: 'ledger-v2' });
    await scene.notReady('GroupIdRequired', `set groupId to "${scene.namespace}.app.ledger"`);
    await scene.send(series(1, 5));
    await scene.handles('ledger', valuesOf(series(1, 5)));
    expect(scene.runs()).toHaveLength(1);

    await edit({ name: 'ledger-v2', groupId: groupId(scene) });
    await scene.ready();
    await scene.send(series(6, 5));
    await scene.handles('ledger-v2', valuesOf(expected));
    expect(overlaps(scene.runs())).toEqual([]);
  });
}

sceneTest.concurrent('a new group that starts at the latest record skips nothing that waited', async (scene) => {
  const eventType = perKeyType(scene.topic, { startFrom: 'Latest' });
  const edit = await start(scene, eventType, { topics: topicsOf(scene), workMs: 200 });
  await scene.send(series(1, 40));
  await edit({ groupId: scene.namespace });
  await ready(scene);
  await scene.send(series(41, 2));
  await scene.handles('view', valuesOf(series(1, 42)));
});

sceneTest.concurrent(
  'a Global type whose key changes gets no pod while records wait under both keys',
  async (scene) => {
    const edit = await startKeyed(scene, { paused: true });
    await scene.send([...series(1, 5, { key: OLD }), ...series(6, 5, { key: NEW })]);
    await edit({ key: NEW, paused: false });
    await scene.notReady('HandOverBlocked', /both its old key and its new one/);
    expect(scene.runs()).toEqual([]);
    await scene.accept('HandOverBlocked');
    await eventually(() => expect(scene.values('login')).toHaveLength(10), PATIENT);
  },
);

sceneTest.concurrent('the old pods run on while the new topic does not exist', async (scene) => {
  await createTopic(scene.topic);
  const edit = await start(scene, globalType(scene.topic));
  await edit({ topic: `${scene.topic}-typo` });
  await scene.notReady('TopicMissing');
  await scene.send(series(1, 2));
  await scene.handles('login', ['1', '2']);
  await edit();
  await scene.ready();
  expect(scene.runs()).toHaveLength(1);
});

sceneTest.concurrent(
  'a workload of your own gets offsets on its next topic while it still reads the old',
  async (scene) => {
    const [old, next] = twoTopics(scene);
    const groupId = scene.namespace;
    const variables = { OCG_BOOTSTRAP_SERVERS: sandbox.kafka.bootstrap, OCG_TOPIC: old, OCG_GROUP_ID: groupId };
    const env = Object.entries(variables).map(([name, value]) => ({ name, value }));
    const pod = podOf({ command: ['node', 'sandbox/kafkajs-consumer.js'], env });
    await sandbox.api.create(scene.path('deployments'), deploymentOf('own', pod, 0));
    const specWith = (topic) => ({
      template: undefined,
      topics: topicsOf(scene),
      eventTypes: [perKeyType(topic, { groupId, scaleTargetRef: { name: 'own' } })],
    });
    await scene.apply(specWith(old));
    await scene.ready();
    await scene.send(series(1, 2));
    await scene.handles(undefined, ['1', '2']);

    await scene.send(series(3, 2), next);
    await scene.apply(specWith(next));
    await eventually(async () => expect(await committedOffsets(groupId, next)).toEqual([0]));
    expect(scene.runs()).toHaveLength(1);
  },
);

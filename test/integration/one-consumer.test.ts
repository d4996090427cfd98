/** A Global event type never has two pods, and its successor does not wait for a session to time out. */
import { execa } from 'execa';
import { overlaps } from '../../chaos/check-order.ts';
import { kafkaClient } from '../../sandbox/traffic.ts';
import { eventually } from '../../sandbox/wait.ts';
import { createTopic, membersOf } from '../support/kafka.ts';
import { kafkajsConsumer, globalType, perKeyType, podOf, pythonConsumer } from '../support/manifests.ts';
import { afterPolls, sceneTest } from '../support/scene.ts';

/** It outlives SIGTERM by two seconds, so a successor that does not wait for it is seen beside it. */
const lingering = (version = '1') =>
  podOf({
    command: ['sh', '-c', 'trap "sleep 2; exit" TERM; echo up; while true; do sleep 1; done'],
    env: [{ name: 'VERSION', value: version }],
  });

const specOf = ({ topic, namespace }, { type = globalType(topic), ...rest } = {}) => ({
  topics: [{ name: topic, partitions: 1 }],
  eventTypes: [{ ...type, groupId: namespace }],
  template: lingering(),
  ...rest,
});

async function startOne(scene, spec = specOf(scene)) {
  await scene.apply(spec);
  await scene.ready();
  return (await scene.only('pods')).metadata.name;
}

const evict = (scene, name) =>
  sandbox.api.create(`${scene.path('pods', name)}/eviction`, {
    apiVersion: 'policy/v1',
    kind: 'Eviction',
    metadata: { name },
  });

const recreate = (propagationPolicy) => async (scene) => {
  const spec = (await scene.get()).spec;
  await scene.delete('app', { propagationPolicy });
  await eventually(() => sandbox.api.create(scene.path('orderedconsumergroups'), scene.manifest(spec)));
};

// Jest runs one describe block after another, so there are none here, and the longest tests come first.
const classic = { 'session.timeout.ms': 240_000 };
const clients = {
  'a static member of a classic group': async () => ({
    template: await pythonConsumer(),
    clientConfig: { librdkafka: classic },
  }),
  'a static member of a KIP-848 group': async () => ({
    template: await pythonConsumer(),
    clientConfig: { librdkafka: { 'group.protocol': 'consumer' } },
  }),
  'kafkajs, which has no static membership': () => ({ template: kafkajsConsumer(), profile: 'Available' }),
};
for (const [client, fields] of Object.entries(clients)) {
  sceneTest.concurrent(`a successor reads on before the session would time out, for ${client}`, async (scene) => {
    const pod = await startOne(scene, specOf(scene, await fields()));
    const faults = [
      () => sandbox.nodes.kill(scene.namespace, pod),
      () => sandbox.api.delete(scene.path('pods', pod)),
      () => recreate('Background')(scene),
      () => undefined,
    ];
    for (const [index, fault] of faults.entries()) {
      await scene.send([{ value: String(index) }]);
      // The shortest session here is 45 s, of which 5 s may have passed since the last heartbeat.
      await eventually(() => expect(scene.values('login').at(-1)).toBe(String(index)), {
        timeoutMs: 35_000,
      });
      if (index === faults.length - 1) break;
      await afterPolls(1);
      const running = scene.runs().length;
      await fault();
      await eventually(() => expect(scene.runs()[running - 1].end).toBeDefined());
    }
    expect(overlaps(scene.runs())).toEqual([]);
  });
}

async function withStranger({ namespace: groupId, topic }, body) {
  const consumer = kafkaClient(sandbox.kafka.bootstrap).consumer({
    groupId,
    heartbeatInterval: 500,
    maxWaitTimeInMs: 200,
  });
  await eventually(() => consumer.subscribe({ topic }));
  await consumer.run({ eachMessage: async () => undefined });
  await body().finally(() => consumer.disconnect());
}
const foreign = { status: 'False', reason: 'ForeignMember', message: /"kafkajs" at 127\.0\.0\.1: stop it/ };

sceneTest.concurrent('a member that is not ours holds back our first pod until it leaves', async (scene) => {
  await createTopic(scene.topic);
  await withStranger(scene, async () => {
    await eventually(async () => expect(await membersOf(scene.namespace)).toHaveLength(1));
    await scene.apply(specOf(scene));
    await scene.condition('Ordered', foreign);
    await afterPolls(1);
    expect(scene.runs()).toEqual([]);
  });
  await scene.ready();
});

sceneTest.concurrent(
  'a member that is not ours is reported when it joins later, and our pod runs on',
  async (scene) => {
    await startOne(scene, specOf(scene, { template: kafkajsConsumer() }));
    await eventually(async () => expect(await membersOf(scene.namespace)).toHaveLength(1));
    await withStranger(scene, () => scene.condition('Ordered', foreign));
    await scene.condition('Ordered', { status: 'True' });
    expect(scene.runs().map(({ end }) => end)).toEqual([undefined]);
  },
);

sceneTest.concurrent('a bad image followed by a good one recovers by itself', async (scene) => {
  for (const [command, reason] of [
    ['no-such-program', 'PodCannotStart'],
    ['false', 'CrashLoop'],
  ]) {
    await scene.apply(specOf(scene, { template: podOf({ command: [command] }) }));
    await scene.notReady(reason);
  }
  await startOne(scene);
  expect(overlaps(scene.runs())).toEqual([]);
});

sceneTest.concurrent('a pod that is fenced, as by a predecessor that wakes, restarts and reads on', async (scene) => {
  await startOne(scene, specOf(scene, { template: await pythonConsumer() }));
  await eventually(async () => expect(await membersOf(scene.namespace)).toHaveLength(1));
  const { value: instanceId } = (await scene.only('pods')).spec.containers[0].env.find(
    ({ name }) => name === 'OCG_GROUP_INSTANCE_ID',
  );
  const zombie = `import sys
from confluent_kafka import Consumer
consumer = Consumer(dict(zip(["bootstrap.servers", "group.id", "group.instance.id"], sys.argv[1:])))
consumer.subscribe([sys.argv[4]])
while not consumer.assignment(): consumer.poll(0.1)`;
  await execa(await sandbox.programs.python(), [
    '-c',
    zombie,
    sandbox.kafka.bootstrap,
    scene.namespace,
    instanceId,
    scene.topic,
  ]);
  await eventually(() => expect(scene.runs().length).toBeGreaterThan(1));
  await scene.send([{ value: 'after' }]);
  await eventually(() => expect(scene.processed('login')).toMatchObject([{ value: 'after' }]));
});

const changes = {
  'a rollout': (scene) => scene.apply(specOf(scene, { template: lingering('2') })),
  'an eviction': evict,
  'a crash': (scene, pod) => sandbox.nodes.kill(scene.namespace, pod),
  'delete and recreate, in the background': recreate('Background'),
  'delete and recreate, in the foreground': recreate('Foreground'),
  'a new name for the event type': (scene) =>
    scene.apply(specOf(scene, { type: globalType(scene.topic, { name: 'b' }) })),
  'a new name for the resource': async (scene) => {
    await scene.apply(specOf(scene), 'renamed');
    await scene.delete();
  },
  'a change to PerKey and back': async (scene) => {
    await scene.apply(specOf(scene, { type: perKeyType(scene.topic, { name: 'login' }) }));
    await scene.ready();
    await scene.apply(specOf(scene));
    await scene.ready();
  },
};
for (const [name, change] of Object.entries(changes)) {
  sceneTest.concurrent(`no two pods are alive together in ${name}`, async (scene) => {
    const pod = await startOne(scene);
    await eventually(() => expect(sandbox.nodes.logs(scene.namespace, pod)).toContain('up'));
    await change(scene, pod);
    await eventually(() =>
      expect(
        scene
          .runs()
          .slice(1)
          .map(({ end }) => end),
      ).toContain(undefined),
    );
    expect(overlaps(scene.runs())).toEqual([]);
  });
}

sceneTest.concurrent('two pods are alive together in an eviction from a Deployment with Recreate', async (scene) => {
  const labels = { 'orderedconsumers.io/group': 'none' };
  // It ignores SIGTERM, so it is still there however long its successor takes to start.
  const command = ['sh', '-c', 'trap "" TERM; echo up; while true; do sleep 1; done'];
  const template = { ...podOf({ command }), metadata: { labels } };
  const spec = { strategy: { type: 'Recreate' }, selector: { matchLabels: labels }, template };
  await sandbox.api.create(scene.path('deployments'), { metadata: { name: 'plain' }, spec });
  const { name } = (await scene.only('pods')).metadata;
  await eventually(() => expect(sandbox.nodes.logs(scene.namespace, name)).toContain('up'));
  await evict(scene, name);
  await eventually(() => expect(overlaps(scene.runs())).toHaveLength(1));
});

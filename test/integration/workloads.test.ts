import { overlaps } from '../../chaos/check-order.ts';
import { eventually } from '../../sandbox/wait.ts';
import {
  commitOffsets,
  committedOffsets,
  createTopic,
  describeTopic,
  topicExists,
  withAdmin,
} from '../support/kafka.ts';
import { kafkajsConsumer, globalType, perKeyType, podOf } from '../support/manifests.ts';
import { sceneTest } from '../support/scene.ts';

const both = (topic, spec = {}) => ({
  topics: [{ name: topic, partitions: 4 }],
  eventTypes: [globalType(topic, { key: 'logins' }), perKeyType(topic)],
  ...spec,
});
const containersOf = (workload) => workload.spec.template.spec.containers;

sceneTest.concurrent('a Global pod that Pod Security refuses is reported', async (scene) => {
  await scene.kubectl(['label', 'namespace', scene.namespace, 'pod-security.kubernetes.io/enforce=restricted']);
  await scene.apply({ topics: [{ name: scene.topic }], eventTypes: [globalType(scene.topic)] });
  await scene.notReady('PodsRefused', /kubectl describe statefulset/);
});

sceneTest.concurrent('Global is a StatefulSet of one, and PerKey a Deployment', async (scene) => {
  await scene.apply(both(scene.topic));
  const status = await scene.ready();
  expect((await scene.only('statefulsets', 'login')).spec.replicas).toBe(1);
  expect((await scene.only('deployments', 'view')).spec.replicas).toBe(1);
  expect(status.eventTypes[0]).toMatchObject({
    groupId: `${scene.namespace}.app.login`,
    replicas: 1,
    readyReplicas: 1,
  });

  await scene.send([{ key: 'logins', value: '1' }]);
  const ends = await eventually(() => withAdmin((admin) => admin.fetchTopicOffsets(scene.topic)));
  expect(ends.find(({ high }) => high === '1').partition).toBe(status.eventTypes[0].partition);
  const table = /NAME +READY +ORDERED +PODS +LAG +REASON +AGE\napp +True +True +2\/2/;
  await eventually(async () => expect((await scene.kubectl(['get', 'ocg'])).stdout).toMatch(table));
});

sceneTest.concurrent('the consumer gets its variables and both files, and text stays text', async (scene) => {
  const script = `const { env } = process, read = (name) => fs.readFileSync(env.OCG_CONFIG_DIR + '/' + name, 'utf8');
    console.log(JSON.stringify({ env, java: read('client.properties'), c: read('librdkafka.properties') }));
    setInterval(() => {}, 1000);`;
  const consumer = podOf({ command: ['node', '-e', script], env: [{ name: 'INPUT', value: '$(OCG_TOPIC)' }] });
  const template = {
    metadata: { annotations: { 'kubectl.kubernetes.io/default-container': 'consumer' } },
    spec: { containers: [{ name: 'sidecar', image: 'proxy' }, ...consumer.spec.containers] },
  };
  const [key, groupId] = ['$(OCG_TOPIC) $$', `${scene.namespace} a\\b`];
  await scene.apply({
    topics: [{ name: scene.topic }],
    eventTypes: [globalType(scene.topic, { key, groupId })],
    clientConfig: { java: { 'max.poll.records': 7 } },
    template,
  });
  const pod = await scene.only('pods');
  const { env, java, c } = await eventually(() => JSON.parse(sandbox.nodes.logs(scene.namespace, pod.metadata.name)));

  expect(env).toMatchObject({
    OCG_BOOTSTRAP_SERVERS: sandbox.kafka.bootstrap,
    OCG_TOPIC: scene.topic,
    OCG_GROUP_ID: groupId,
    OCG_EVENT_TYPE: 'login',
    OCG_ORDERING: 'Global',
    OCG_PROFILE: 'Durable',
    OCG_SECURITY_PROTOCOL: 'PLAINTEXT',
    OCG_KEY: key,
    INPUT: scene.topic,
  });
  const instance = `group.instance.id=${env.OCG_GROUP_INSTANCE_ID}`;
  expect(java.split('\n')).toEqual(expect.arrayContaining([instance, 'max.poll.records=7']));
  expect(c.split('\n')).toEqual(expect.arrayContaining([instance, `group.id=${groupId}`]));
  expect(pod.spec.containers[0].env).toBeUndefined();
});

sceneTest.concurrent('what people ordinarily type works', async (scene) => {
  const name = 'a.'.padEnd(63, 'n');
  const input = `
apiVersion: orderedconsumers.io/v1alpha1
kind: OrderedConsumerGroup
metadata: { name: ${name} }
spec:
  minReadySeconds: 0
  kafka:
    bootstrapServers: PLAINTEXT://${sandbox.kafka.bootstrap.replaceAll(',', ', ')}
  topics:
    - name: ${scene.topic}
      config:
        retention.ms: 9223372036854775807
        preallocate: true
        min.cleanable.dirty.ratio: 0.50
        cleanup.policy: compact, delete
  eventTypes:
    - { name: user_login, topic: ${scene.topic}, ordering: Global }
    - { name: user-login, topic: ${scene.topic}, ordering: Global }
  template:
    metadata: { creationTimestamp: null, labels: { app: users } }
    spec:
      containers:
        - name: consumer
          image: example.com/app:1
          ports: [{ containerPort: 8080 }]
          resources: { requests: { cpu: 0.5, memory: 64Mi }, limits: { cpu: 1 } }
`;
  await scene.kubectl(['apply', '-f', '-'], { input });
  await scene.ready(name);
  const pods = await scene.list('pods');
  expect(pods.map((pod) => pod.spec.containers[0].resources.requests.cpu)).toEqual(['500m', '500m']);
  expect(pods[0].metadata.labels.app).toBe('users');
  expect((await describeTopic(scene.topic)).config['retention.ms']).toBe('9223372036854775807');
});

sceneTest.concurrent(
  'a change to a template or to clientConfig replaces the pods, and what was removed goes',
  async (scene) => {
    const template = podOf({ env: [{ name: 'OLD', value: '1' }] });
    await scene.apply(both(scene.topic, { template }));
    await scene.ready();
    const uids = async () => (await scene.list('pods')).map(({ metadata }) => metadata.uid);

    for (const change of [{}, { clientConfig: { librdkafka: { 'fetch.min.bytes': 2 } } }]) {
      const before = await uids();
      await scene.apply(both(scene.topic, change));
      await scene.ready();
      await eventually(async () => expect((await uids()).filter((uid) => before.includes(uid))).toEqual([]));
    }
    expect(containersOf(await scene.only('deployments'))[0].env.map(({ name }) => name)).not.toContain('OLD');
    expect((await scene.only('configmaps', 'view')).data['librdkafka.properties']).toContain('fetch.min.bytes=2');
  },
);

sceneTest.concurrent('a spec that is refused leaves the consumers as they are', async (scene) => {
  await scene.apply(both(scene.topic));
  await scene.ready();
  await scene.apply(both(scene.topic, { clientConfig: { java: { 'ssl.key.password': 'hunter2' } } }));
  await scene.notReady('InvalidSpec', /clientConfig\.java\["ssl\.key\.password"\] holds a secret/);
  await scene.apply(
    both(scene.topic, { template: podOf({ resources: { requests: { cpu: 2 }, limits: { cpu: 1 } } }) }),
  );
  await scene.notReady('WorkloadRefused', /resources\.requests.*must be less than or equal/);

  expect(scene.runs().map(({ end }) => end)).toEqual([undefined, undefined]);
  expect(JSON.stringify(await scene.list('configmaps')) + sandbox.operator.logs()).not.toContain('hunter2');
});

sceneTest.concurrent('drift is repaired, and what others add is left alone', async (scene) => {
  await scene.apply(both(scene.topic));
  await scene.ready();
  const { name } = (await scene.only('deployments')).metadata;
  const { data, metadata: files } = await scene.only('configmaps', 'view');
  const set = await scene.only('statefulsets');

  // This comes first and alone, since a repair of the image could reset the size before the operator has seen it.
  await scene.kubectl(['scale', `deployment/${name}`, '--replicas=3']);
  expect(await scene.event('ScaleUndone')).toMatch(/scaled Deployment .* to 3/);
  await scene.kubectl(['rollout', 'restart', `deployment/${name}`]);
  await scene.kubectl(['set', 'image', `deployment/${name}`, 'consumer=other']);
  await sandbox.api.patch(scene.path('configmaps', files.name), { data: { 'client.properties': '' } });
  await scene.kubectl(['label', `configmap/${files.name}`, 'orderedconsumers.io/group-']);
  await sandbox.api.delete(scene.path('statefulsets', set.metadata.name));

  await eventually(async () => {
    const deployment = await scene.only('deployments');
    expect(deployment.spec.replicas).toBe(1);
    expect(containersOf(deployment)[0].image).toBe('example.com/app:1');
    expect(deployment.spec.template.metadata.annotations).toHaveProperty(['kubectl.kubernetes.io/restartedAt']);
    expect((await scene.only('configmaps', 'view')).data).toEqual(data);
    const successor = await scene.only('statefulsets');
    expect(successor.metadata.uid).not.toBe(set.metadata.uid);
    expect(successor.status.readyReplicas).toBe(1);
  });
});

sceneTest.concurrent("an object that has a child's name is never adopted", async (scene) => {
  await scene.apply(both(scene.topic));
  const { name } = (await scene.only('configmaps', 'view')).metadata;
  await scene.delete();
  await eventually(() => sandbox.api.create(scene.path('configmaps'), { metadata: { name }, data: { theirs: '1' } }));

  await scene.apply(both(scene.topic));
  await scene.notReady('NameTaken', new RegExp(`ConfigMap ${name} .*delete it`));
  expect((await sandbox.api.get(scene.path('configmaps', name))).data).toEqual({ theirs: '1' });
});

sceneTest.concurrent(
  'pausing, removing an event type and deleting the resource end the pods, and keep topics and offsets',
  async (scene) => {
    await scene.apply(both(scene.topic));
    await scene.ready();
    const remaining = (plural, count) => eventually(async () => expect(await scene.list(plural)).toHaveLength(count));

    await scene.apply(both(scene.topic, { eventTypes: [globalType(scene.topic, { key: 'logins', paused: true })] }));
    await scene.eventType('login', { replicas: 0, reason: 'Paused' });
    await Promise.all([remaining('pods', 0), remaining('deployments', 0), remaining('configmaps', 1)]);
    await scene.apply(both(scene.topic));
    await remaining('pods', 2);
    await scene.ready();

    await scene.delete();
    await Promise.all(['pods', 'deployments', 'statefulsets', 'configmaps'].map((plural) => remaining(plural, 0)));
    expect(await topicExists(scene.topic)).toBe(true);
    expect(await committedOffsets(`${scene.namespace}.app.view`, scene.topic)).toEqual([0, 0, 0, 0]);
  },
);

sceneTest.concurrent('startFrom is committed before the first pod, and moves no offset that exists', async (scene) => {
  const second = `${scene.topic}-2`;
  await Promise.all([createTopic(scene.topic, { partitions: 2 }), createTopic(second)]);
  await scene.send([0, 0, 0, 1, 1].map((partition) => ({ partition, value: 'x' })));
  const group = (name) => `${scene.namespace}.app.${name}`;
  await commitOffsets(`${scene.namespace}-old`, scene.topic, [1]);

  await scene.apply({
    eventTypes: [
      { name: 'early', topics: [scene.topic, second], ordering: 'None' },
      perKeyType(scene.topic, { name: 'late', startFrom: 'Latest' }),
      perKeyType(scene.topic, { name: 'old', startFrom: 'Latest', groupId: `${scene.namespace}-old` }),
    ],
  });
  await scene.ready();
  expect(await committedOffsets(group('early'), scene.topic)).toEqual([0, 0]);
  expect(await committedOffsets(group('early'), second)).toEqual([0]);
  expect(await committedOffsets(group('late'), scene.topic)).toEqual([3, 2]);
  expect(await committedOffsets(`${scene.namespace}-old`, scene.topic)).toEqual([1, 0]);
  await scene.eventType('old', { lag: 4 });
});

sceneTest.concurrent('a new groupId starts only once the pods of the old one have ended', async (scene) => {
  const spec = (groupId) =>
    both(scene.topic, { eventTypes: [perKeyType(scene.topic, { groupId })], template: kafkajsConsumer() });
  for (const group of ['a', 'b']) {
    await scene.apply(spec(`${scene.namespace}-${group}`));
    await scene.ready();
  }
  expect(scene.runs()).toHaveLength(2);
  expect(overlaps(scene.runs())).toEqual([]);
});

sceneTest.concurrent('deleted client files are restored while the spec is refused', async (scene) => {
  await scene.apply(both(scene.topic));
  await scene.ready();
  const { data, metadata } = await scene.only('configmaps', 'view');
  await scene.apply(both(scene.topic, { template: podOf({ image: undefined }) }));
  await scene.notReady('InvalidSpec');
  await sandbox.api.delete(scene.path('configmaps', metadata.name));
  expect((await scene.only('configmaps', 'view')).data).toEqual(data);
});

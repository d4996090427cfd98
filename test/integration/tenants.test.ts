/** What a namespace that the chart does not trust can make the operator do. */
import { randomUUID } from 'node:crypto';
import { eventually } from '../../sandbox/wait.ts';
import { createTopic, describeTopic } from '../support/kafka.ts';
import { globalType, perKeyType, podOf } from '../support/manifests.ts';
import { afterPolls, Scene, withOperatorEnv } from '../support/scene.ts';
import { defineKind, objectOf } from '../support/their-setup.ts';

const scenes = [];
async function open(prefix = 'untrusted') {
  const scene = await Scene.open(`${prefix}-${randomUUID().slice(0, 8)}`);
  scenes.push(scene);
  return scene;
}
afterAll(() => Promise.all(scenes.map((scene) => scene.close())));

const listing = ({ topic }, fields) => ({ topics: [{ name: topic, ...fields }] });

test.concurrent.each([
  [{ config: { 'retention.ms': 1 } }, 'retention.ms'],
  [{ config: { 'retention.bytes': '１' } }, 'retention.bytes'],
  [{ config: { 'cleanup.policy': 'compact' } }, 'cleanup.policy'],
  [{ replicationFactor: 1 }, 'replicationFactor'],
])("%j is not written to another team's topic", async (fields, name) => {
  const scene = await open();
  await createTopic(scene.topic, { config: { 'min.insync.replicas': '2', 'unclean.leader.election.enable': 'false' } });
  const before = await describeTopic(scene.topic);
  await scene.apply(listing(scene, fields));
  await scene.notReady('TopicNotOwned', new RegExp(`${name}.*trustedNamespaces`));
  expect(await describeTopic(scene.topic)).toEqual(before);
});

test.concurrent(
  'a topic may be made to keep more by anyone, and less by its creator or a trusted namespace',
  async () => {
    const [stranger, creator, trusted] = await Promise.all([open(), open(), open('t')]);
    await Promise.all([createTopic(stranger.topic), createTopic(trusted.topic)]);
    await creator.apply(listing(creator, { partitions: 1 }));
    await creator.ready();
    // Helm renders a large number in this way.
    for (const [scene, given, stored] of [
      [stranger, '1.2096e+09', '1209600000'],
      [creator, '3.6e+06', '3600000'],
      [trusted, 1000, '1000'],
    ]) {
      await scene.apply(listing(scene, { config: { 'retention.ms': given } }));
      await eventually(async () => expect((await describeTopic(scene.topic)).config['retention.ms']).toBe(stored));
    }
  },
);

test.concurrent('a kind that the chart does not list is not scaled', async () => {
  const scene = await open();
  const scale = { specReplicasPath: '.spec.replicas', statusReplicasPath: '.status.replicas' };
  await Promise.all([
    defineKind('example.com', 'v1', 'Database', { subresources: { scale } }),
    createTopic(scene.topic),
  ]);
  const database = objectOf('example.com/v1', 'Database', 'main', { spec: { replicas: 3 } });
  const collection = `/apis/example.com/v1/namespaces/${scene.namespace}/databases`;
  await sandbox.api.create(collection, database);
  const scaleTargetRef = { apiVersion: 'example.com/v1', kind: 'Database', name: 'main' };
  await scene.apply({
    eventTypes: [perKeyType(scene.topic, { groupId: scene.namespace, paused: true, scaleTargetRef })],
  });
  await scene.notReady('AccessDenied', /rbac\.scalable/);
  expect((await sandbox.api.get(`${collection}/main`)).spec.replicas).toBe(3);
});

test.concurrent(
  'a pod in another namespace with a copied claim neither holds a start nor counts as a second',
  async () => {
    const [victim, tenant] = await Promise.all([open(), open()]);
    const spec = (paused) => ({ ...listing(victim), eventTypes: [globalType(victim.topic, { paused })] });
    await victim.apply(spec(true));
    const { labels, annotations } = (await victim.only('statefulsets')).spec.template.metadata;
    const claim = Object.entries(annotations).filter(([key]) => key.startsWith('orderedconsumers.io/'));
    await sandbox.api.create(tenant.path('pods'), {
      metadata: {
        name: 'copy',
        labels: { 'orderedconsumers.io/group': labels['orderedconsumers.io/group'] },
        annotations: Object.fromEntries(claim),
      },
      spec: { ...podOf().spec, schedulerName: 'none' },
    });
    await afterPolls(1);
    await victim.apply(spec(false));
    await victim.eventType('login', { readyReplicas: 1 });
    await victim.condition('Ordered', { reason: expect.not.stringMatching('SecondPod') });
  },
);

test('allowed addresses differ by namespace', async () => {
  const [limited, other] = await Promise.all([open('limited'), open()]);
  const byNamespace = JSON.stringify({ 'limited-*': ['kafka.limited.svc'] });
  await withOperatorEnv({ OCG_ALLOWED_ADDRESSES_BY_NAMESPACE: byNamespace }, async () => {
    for (const scene of [other, limited]) await scene.apply(listing(scene, { partitions: 1 }));
    await other.ready();
    await limited.notReady('AccessDenied', /allowed addresses/);
  });
});

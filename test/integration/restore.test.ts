/** Status tells the truth about pods, and a resource that loses it carries on where it was. */
import { overlaps } from '../../chaos/check-order.ts';
import { eventually } from '../../sandbox/wait.ts';
import { createTopic, deleteTopic } from '../support/kafka.ts';
import { globalType, perKeyType, podOf, pythonConsumer, series, valuesOf } from '../support/manifests.ts';
import { sceneTest } from '../support/scene.ts';
import { deploymentOf } from '../support/their-setup.ts';

const both = async ({ topic }, rest = {}) => ({
  topics: [{ name: topic, partitions: 1 }],
  eventTypes: [globalType(topic), perKeyType(topic)],
  template: await pythonConsumer(),
  ...rest,
});
const uidsOf = (objects) => objects.map(({ metadata }) => metadata.uid);

/** As a backup tool stores an object. */
const backUp = ({ metadata: { name, labels, annotations }, spec, data }) => ({
  metadata: { name, labels, annotations },
  spec,
  data,
});

sceneTest.concurrent('a resource takes back the children that it left without an owner', async (scene) => {
  // The address is in a Secret, so that the client files are in one too.
  await scene.secret('brokers', { bootstrapServers: sandbox.kafka.bootstrap });
  const kafka = { bootstrapServers: undefined, bootstrapServersFrom: { secretName: 'brokers' } };
  const spec = await both(scene, { kafka });
  await scene.apply(spec);
  await scene.ready();
  await scene.send(series(1, 3));
  await scene.handles('login', valuesOf(series(1, 3)));
  const before = await Promise.all([scene.list('statefulsets'), scene.list('deployments'), scene.list('pods', 'view')]);

  await scene.kubectl(['delete', 'ocg', 'app', '--cascade=orphan']);
  await scene.apply(spec);
  await scene.ready();
  const after = await Promise.all([scene.list('statefulsets'), scene.list('deployments'), scene.list('pods', 'view')]);
  expect(after.map(uidsOf)).toEqual(before.map(uidsOf));
  await scene.send(series(4, 3));
  await scene.handles('login', valuesOf(series(1, 6)));
  expect(overlaps(scene.runs().filter(({ labels }) => labels['orderedconsumers.io/event-type'] === 'login'))).toEqual(
    [],
  );

  await scene.delete();
  for (const plural of ['statefulsets', 'deployments', 'configmaps', 'secrets'])
    await eventually(async () => expect(await scene.list(plural)).toEqual([]));
});

sceneTest.concurrent('workloads that are restored from a backup follow later edits in full', async (scene) => {
  await scene.apply(await both(scene, { template: podOf({ env: [{ name: 'OLD', value: '1' }] }) }));
  await scene.ready();
  const plurals = ['configmaps', 'deployments', 'statefulsets'];
  const backup = await Promise.all(plurals.map((plural) => scene.list(plural)));
  await scene.kubectl(['delete', 'ocg', 'app', '--cascade=foreground']);
  for (const [index, plural] of plurals.entries())
    for (const object of backup[index]) await sandbox.api.create(scene.path(plural), backUp(object));

  await scene.apply(await both(scene, { template: podOf() }));
  await scene.ready();
  for (const plural of ['deployments', 'statefulsets']) {
    const { env } = (await scene.only(plural)).spec.template.spec.containers[0];
    expect(env.map(({ name }) => name)).not.toContain('OLD');
  }
  expect(await scene.event('WorkloadAdopted')).toMatch('Took back');
});

sceneTest.concurrent('a Global pod that is restored without its StatefulSet makes way', async (scene) => {
  const spec = { topics: [{ name: scene.topic }], eventTypes: [globalType(scene.topic)] };
  await scene.apply(spec);
  await scene.ready();
  const pod = await scene.only('pods');
  await scene.kubectl(['delete', 'ocg', 'app', '--cascade=foreground']);
  await sandbox.api.create(scene.path('pods'), backUp(pod));
  await scene.apply(spec);
  await scene.ready();
  await eventually(async () => expect((await scene.only('pods')).metadata.ownerReferences).toHaveLength(1));
});

sceneTest.concurrent('a topic that is lost while the resource is away is reported when it is back', async (scene) => {
  const spec = await both(scene, { template: podOf() });
  await scene.apply(spec);
  await scene.ready();
  await scene.delete();
  await deleteTopic(scene.topic);
  await scene.apply(spec);
  await scene.notReady('DataLost');
});

sceneTest.concurrent('a checkpoint is removed once its resource has been gone for a day', async (scene) => {
  await scene.apply({ topics: [{ name: scene.topic, partitions: 1 }] });
  await scene.ready();
  await scene.delete();
  const checkpoints = async () =>
    (await sandbox.api.get(`${scene.path('configmaps')}?labelSelector=orderedconsumers.io/checkpoint`)).items;
  const { name } = await eventually(async () => {
    const [{ metadata }] = await checkpoints();
    expect(metadata.annotations).toHaveProperty(['orderedconsumers.io/orphaned']);
    return metadata;
  });
  const annotations = { 'orderedconsumers.io/orphaned': new Date(Date.now() - 25 * 3600_000).toISOString() };
  await sandbox.api.patch(scene.path('configmaps', name), { metadata: { annotations } });
  await eventually(async () => expect(await checkpoints()).toEqual([]));
});

for (const [what, fields] of Object.entries({ 'its own': {}, yours: { scaleTargetRef: { name: 'own' } } })) {
  sceneTest.concurrent(
    `a group that may sleep is not ready while a quota refuses every pod of a workload of ${what}`,
    async (scene) => {
      await createTopic(scene.topic);
      await scene.kubectl(['create', 'quota', 'none', '--hard=pods=0']);
      // A quota refuses nothing until its controller has written its status.
      await eventually(async () =>
        expect((await sandbox.api.get(scene.path('resourcequotas', 'none'))).status).toMatchObject({
          hard: { pods: '0' },
        }),
      );
      await sandbox.api.create(scene.path('deployments'), deploymentOf('own', podOf(), 0));
      await scene.apply({
        eventTypes: [perKeyType(scene.topic, { groupId: scene.namespace, scaling: { minReplicas: 0 }, ...fields })],
      });
      await scene.ready();
      await scene.send(series(1, 1));
      await scene.notReady('PodsRefused');
    },
  );
}

sceneTest('a Secret that the operator may no longer read is reported', async (scene) => {
  await scene.secret('brokers', { bootstrapServers: sandbox.kafka.bootstrap });
  const kafka = { bootstrapServers: undefined, bootstrapServersFrom: { secretName: 'brokers' } };
  await scene.apply(await both(scene, { kafka, template: podOf() }));
  await scene.ready();

  const path = '/apis/rbac.authorization.k8s.io/v1/clusterroles/ordered-consumer-operator';
  const { rules } = await sandbox.api.get(path);
  const setRules = (it) =>
    sandbox.kubectl([
      'patch',
      'clusterrole',
      'ordered-consumer-operator',
      '--field-manager=helm',
      '-p',
      JSON.stringify({ rules: it }),
    ]);
  await setRules(rules.filter(({ resources }) => !resources.includes('secrets')));
  try {
    await scene.condition('Ordered', { status: 'Unknown', reason: 'AccessDenied', message: /Secrets brokers/ });
  } finally {
    await setRules(rules);
  }
  await scene.ready();
  expect(scene.runs().map(({ end }) => end)).toEqual([undefined, undefined]);
});

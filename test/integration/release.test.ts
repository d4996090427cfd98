/** The life of the sandbox's own Helm release. It is installed afresh at the end. */
import { cpSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chart, installChart, operatorNamespace } from '../../sandbox/chart.ts';
import { eventually } from '../../sandbox/wait.ts';
import { globalType, perKeyType } from '../support/manifests.ts';
import { afterPolls, Scene, sceneTest } from '../support/scene.ts';

const CRD = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions/orderedconsumergroups.orderedconsumers.io';
const helm = (...args) => sandbox.helm([...args, '--namespace', operatorNamespace]);
const spec = (topic, login = {}) => ({
  topics: [{ name: topic, partitions: 1 }],
  eventTypes: [globalType(topic, login), perKeyType(topic)],
});

async function reinstall(values = {}, source = chart) {
  await sandbox.operator.stop();
  await installChart(sandbox.helm, values, source);
  await sandbox.operator.start();
}

async function can(user, ...what) {
  return (await sandbox.kubectl(['auth', 'can-i', '--as', user, ...what], { reject: false })).exitCode === 0;
}
const operatorCan = (...what) => can(`system:serviceaccount:${operatorNamespace}:ordered-consumer-operator`, ...what);

afterAll(() => reinstall());

sceneTest('an upgrade, a rollback and an uninstall leave the consumers running', async (scene) => {
  await scene.apply(spec(scene.topic));
  await scene.ready();
  const podIds = async () =>
    (await scene.list('pods')).map(({ metadata }) => [metadata.uid, metadata.deletionTimestamp]);
  const before = await podIds();

  const next = mkdtempSync(join(sandbox.dir, 'chart-'));
  cpSync(chart, join(next, 'source'), { recursive: true });
  const file = join(next, 'source/files/orderedconsumergroups.yaml');
  writeFileSync(file, readFileSync(file, 'utf8').replace('The name of the topic.', 'A newer text.'));
  await helm('package', join(next, 'source'), '--version', '9.0.0', '--app-version', '9.0.0', '--destination', next);
  const definition = async () => JSON.stringify((await sandbox.api.get(CRD)).spec);

  await reinstall({}, join(next, 'ordered-consumer-operator-9.0.0.tgz'));
  expect(await definition()).toContain('A newer text.');
  await afterPolls();
  await helm('rollback', 'ocg', '--wait');
  expect(await definition()).not.toContain('A newer text.');

  await sandbox.operator.stop();
  await helm('uninstall', 'ocg', '--wait');
  await eventually(async () => expect(await operatorCan('list', 'pods')).toBe(false));
  expect(await scene.get()).toMatchObject({
    metadata: expect.not.objectContaining({ deletionTimestamp: expect.anything() }),
  });

  await reinstall();
  await afterPolls();
  await scene.ready();
  expect(await podIds()).toEqual(before);
  expect(before).toHaveLength(2);
});

test('the operator may read a Secret by name, and can neither list nor watch them', async () => {
  const answers = await Promise.all(['get', 'list', 'watch'].map((verb) => operatorCan(verb, 'secrets')));
  expect(answers).toEqual([true, false, false]);
});

sceneTest('view may read resources, edit and admin may change them, and none may write status', async (scene) => {
  for (const [role, writes] of Object.entries({ view: false, edit: true, admin: true })) {
    await scene.kubectl(['create', 'rolebinding', role, '--clusterrole', role, '--user', role]);
    const asks = [
      ['list', 'ocg'],
      ['create', 'ocg'],
      ['patch', 'ocg', '--subresource=status'],
    ];
    const answers = () => Promise.all(asks.map((ask) => can(role, ...ask, '-n', scene.namespace)));
    await eventually(async () => expect(await answers()).toEqual([true, writes, false]));
  }
});

sceneTest(
  'limited to namespaces, it has no right elsewhere, and one that it cannot read holds up no other',
  async (scene) => {
    const [outside, revoked] = [await Scene.open(), await Scene.open()];
    try {
      const values = { watchNamespaces: [scene.namespace, revoked.namespace], readNodes: false };
      await sandbox.operator.stop();
      await installChart(sandbox.helm, values);
      await revoked.kubectl(['delete', 'rolebinding', 'ordered-consumer-operator']);
      await sandbox.operator.start();

      for (const it of [outside, revoked, scene]) await it.apply(spec(it.topic));
      await scene.ready();
      expect([
        await operatorCan('list', 'nodes'),
        await operatorCan('get', 'secrets', '-n', outside.namespace),
      ]).toEqual([false, false]);
      await scene.apply(spec(scene.topic, { failoverAfter: '60s' }));
      await scene.notReady('NodesNotRead', /readNodes/);
      expect(await scene.list('pods')).toHaveLength(2);

      await installChart(sandbox.helm, values);
      await revoked.ready();
      expect((await outside.get()).status).toEqual({ observedGeneration: -1 });
    } finally {
      await Promise.all([outside.close(), revoked.close()]);
    }
  },
);

/** The operator as a process: its writes, its restarts, its metrics and its logs. */
import { execa } from 'execa';
import { eventually } from '../../sandbox/wait.ts';
import { globalType, perKeyType } from '../support/manifests.ts';
import { afterPolls, metric, sceneTest } from '../support/scene.ts';

const spec = (topic, view = {}) => ({
  topics: [{ name: topic, partitions: 3 }],
  eventTypes: [globalType(topic, { key: 'k' }), perKeyType(topic, view)],
});

async function settle(scene) {
  await scene.apply(spec(scene.topic));
  await scene.ready();
  await Promise.all(['login', 'view'].map((name) => scene.eventType(name, { lag: 0 })));
  await scene.event('Ready');
}

sceneTest('a settled resource causes no writes, and a clean stop and a restart change nothing', async (scene) => {
  const writes = () => sandbox.controlPlane.operatorWrites().filter(({ namespace }) => namespace === scene.namespace);
  const versions = async () => {
    const objects = await Promise.all(
      ['deployments', 'statefulsets', 'configmaps', 'pods'].map((it) => scene.list(it)),
    );
    return [await scene.get(), ...objects.flat()].map(({ metadata }) => [metadata.name, metadata.resourceVersion]);
  };
  await settle(scene);
  await afterPolls();

  const earlier = writes().length;
  expect(earlier).toBeGreaterThan(0);
  await sandbox.api.patch(scene.path('orderedconsumergroups', 'app'), { metadata: { labels: { nudge: '1' } } });
  await afterPolls();
  expect(writes().slice(earlier)).toEqual([]);

  const before = await versions();
  const exitCode = await sandbox.operator.stop();
  await sandbox.operator.start();
  expect(exitCode).toBe(0);
  await afterPolls();
  expect(await versions()).toEqual(before);
});

sceneTest('it carries on after a restart of the API server, and so do the nodes', async (scene) => {
  await settle(scene);
  await sandbox.controlPlane.restartApiServer();
  await eventually(() => scene.apply(spec(scene.topic, { scaling: { minReplicas: 2 } })));
  await scene.eventType('view', { replicas: 2, readyReplicas: 2 }, 120_000);

  sandbox.nodes.kill(scene.namespace, (await scene.only('pods', 'login')).metadata.name);
  await eventually(async () =>
    expect((await scene.only('pods', 'login')).status.containerStatuses).toMatchObject([{ restartCount: 1 }]),
  );
});

sceneTest('metrics tell of lag and conditions, and go with their resource', async (scene) => {
  const reaches = (name, labels, value) => {
    const series = new RegExp(`^${name}.*"${scene.namespace}".*${labels}`);
    return eventually(async () => expect([series, await metric(series)]).toEqual([series, value]));
  };
  await settle(scene);
  await scene.send([{ value: 'a' }, { value: 'b' }]);
  await reaches('ocg_lag_records', '"view"', 2);
  await reaches('ocg_condition', 'type="Ordered",status="True"', 1);
  await scene.delete();
  await reaches('ocg_', '', 0);
  // A sample that was under way at the deletion must not bring a series back.
  await afterPolls(1);
  await reaches('ocg_', '', 0);
});

test('it answers probes, and logs only JSON', async () => {
  for (const path of ['/healthz', '/readyz']) expect((await fetch(sandbox.operator.url + path)).status).toBe(200);
  for (const line of sandbox.operator.logs().trim().split('\n')) {
    expect(JSON.parse(line)).toMatchObject({ level: expect.any(String), message: expect.any(String) });
  }
});

test('a bad setting stops it with the name of the variable', async () => {
  const result = await execa(process.execPath, ['dist/main.js'], { env: { OCG_HTTP_PORT: 'http' }, reject: false });
  expect(result).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('OCG_HTTP_PORT') });
});

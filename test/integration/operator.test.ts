import { execa } from 'execa';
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

sceneTest('a settled resource causes no writes', async (scene) => {
  await settle(scene);
  await afterPolls();
  // The only PUT is the renewal of the Lease.
  const writes = () => metric(/^rest_client_requests_total.*method="(POST|PATCH|DELETE)"/);
  const before = await writes();
  await sandbox.api.patch(scene.path('orderedconsumergroups', 'app'), { metadata: { labels: { nudge: '1' } } });
  await afterPolls();
  expect(await writes()).toBe(before);
});

sceneTest('SIGTERM stops the operator cleanly, and its restart changes nothing', async (scene) => {
  await settle(scene);
  const versions = async () => {
    const objects = await Promise.all(
      ['deployments', 'statefulsets', 'configmaps', 'pods'].map((it) => scene.list(it)),
    );
    return [await scene.get(), ...objects.flat()].map(({ metadata }) => metadata.resourceVersion);
  };
  await afterPolls();
  const before = await versions();
  expect(await sandbox.operator.stop()).toBe(0);
  await sandbox.operator.start();
  await afterPolls();
  expect(await versions()).toEqual(before);
});

sceneTest('it carries on after a restart of the API server', async (scene) => {
  await settle(scene);
  await sandbox.controlPlane.restartApiServer();
  await scene.apply(spec(scene.topic, { scaling: { minReplicas: 2 } }));
  await scene.eventType('view', { replicas: 2, readyReplicas: 2 }, 120_000);
});

sceneTest('metrics tell of lag and conditions, and go with their resource', async (scene) => {
  await settle(scene);
  await scene.send([{ value: 'a' }, { value: 'b' }]);
  await afterPolls();
  const series = (name, labels) => metric(new RegExp(`^${name}.*"${scene.namespace}".*${labels}`));
  expect(await series('ocg_lag_records', '"view"')).toBe(2);
  expect(await series('ocg_condition', 'type="Ordered",status="True"')).toBe(1);
  await scene.delete();
  await afterPolls();
  expect(await series('ocg_', '')).toBe(0);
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

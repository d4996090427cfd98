import { EventRecorder } from '../../src/kube/events.ts';
import { configMaps, deployments } from '../../src/kube/kinds.ts';
import { createLogger } from '../../src/telemetry/log.ts';
import { adminClient } from '../support/kube.ts';

const namespace = 'kube-client';
const client = adminClient();

beforeAll(() => sandbox.kubectl(['create', 'namespace', namespace]));
afterAll(() => client.close());

test('applying takes over conflicting fields, drops what it no longer sets, and leaves the rest', async () => {
  const metadata = { namespace, name: 'applied' };
  await client.apply(configMaps, { metadata, data: { ours: '1', dropped: '1' } });
  await sandbox.api.patch(`/api/v1/namespaces/${namespace}/configmaps/applied`, { data: { ours: '2', theirs: '2' } });
  const data = { ours: 'naïve 😀\u2028"\n' };
  expect((await client.apply(configMaps, { metadata, data })).data).toEqual({ ...data, theirs: '2' });
});

test('a stale replace, a second create and a delete of another uid are conflicts', async () => {
  const metadata = { namespace, name: 'contested' };
  const first = await client.create(configMaps, { metadata });
  await client.replace(configMaps, { ...first, data: { a: '1' } });
  await expect(client.replace(configMaps, first)).rejects.toMatchObject({ status: 409, reason: 'Conflict' });
  await expect(client.create(configMaps, { metadata })).rejects.toMatchObject({ status: 409, reason: 'AlreadyExists' });
  await expect(client.delete(configMaps, metadata, { uid: 'other' })).rejects.toMatchObject({ status: 409 });
  await client.delete(configMaps, metadata, { uid: first.metadata.uid });
  await client.delete(configMaps, metadata);
  expect(await client.get(configMaps, metadata)).toBeUndefined();
});

test('each kind of patch works, on an object and on a subresource', async () => {
  const metadata = { namespace, name: 'patched' };
  const template = { metadata: { labels: { a: 'b' } }, spec: { containers: [{ name: 'a', image: 'a' }] } };
  const spec = { paused: true, replicas: 0, selector: { matchLabels: { a: 'b' } }, template };
  await client.create(deployments, { metadata, spec });
  const merged = await client.patch(deployments, metadata, { spec: { minReadySeconds: 2 } }, { type: 'merge' });
  expect(merged.spec).toMatchObject({ ...spec, minReadySeconds: 2 });
  const grow = [{ op: 'add', path: '/spec/replicas', value: 2 }];
  const scale = await client.patch(deployments, metadata, grow, { type: 'json', subresource: 'scale' });
  expect(scale).toMatchObject({ kind: 'Scale', spec: { replicas: 2 } });
  await client.delete(deployments, metadata);
});

test('a list of several pages is complete', async () => {
  for (let index = 0; index < 260; index++) {
    await client.create(configMaps, { metadata: { namespace, name: `n${index}`, labels: { many: '' } } });
  }
  expect(await client.list(configMaps, { namespace, labelSelector: 'many' })).toHaveLength(260);
});

test('an event shows in kubectl describe, even for an object with the longest name', async () => {
  const name = `${'a'.repeat(199)}.${'b'.repeat(53)}`;
  const object = await client.create(configMaps, { metadata: { namespace, name } });
  const recorder = new EventRecorder(client, createLogger('warn'));
  recorder.record(object, { type: 'Warning', reason: 'TooFewBrokers', message: 'add a broker' });
  await recorder.flush();
  const { stdout } = await sandbox.kubectl(['describe', 'configmap', name, '-n', namespace]);
  expect(stdout).toMatch(/Warning +TooFewBrokers +\d+s +ordered-consumer-operator +add a broker/);
});

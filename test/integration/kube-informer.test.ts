/** Tests the informer against a real API server, through a proxy that can break the connection. */
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { eventually } from '../../sandbox/wait.ts';
import { Informer } from '../../src/kube/informer.ts';
import { configMaps } from '../../src/kube/kinds.ts';
import { adminClient } from '../support/kube.ts';

const admin = adminClient();
const cleanUps = [];
let namespaces = 0;

afterEach(() => cleanUps.splice(0).forEach((cleanUp) => cleanUp()));
afterAll(() => admin.close());

/** A TCP proxy to the API server, whose connections can be cut or silenced. */
async function startProxy() {
  const { hostname, port } = new URL(sandbox.controlPlane.credentials.server);
  const sockets = new Set();
  let open = true;
  const server = createServer((downstream) => {
    if (!open) return downstream.destroy();
    const upstream = connect(port, hostname);
    for (const socket of [downstream, upstream]) sockets.add(socket.on('error', () => {}));
    downstream.pipe(upstream).pipe(downstream);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const cut = () => {
    open = false;
    sockets.forEach((socket) => socket.destroy());
  };
  cleanUps.push(cut, () => server.close());
  return {
    server: `https://127.0.0.1:${server.address().port}`,
    cut,
    restore() {
      open = true;
    },
    silence: () => sockets.forEach((socket) => socket.unpipe()),
  };
}

async function setUp(kind = configMaps, options = {}) {
  const namespace = `kube-cache-${++namespaces}`;
  await sandbox.api.create('/api/v1/namespaces', { metadata: { name: namespace } });
  const proxy = await startProxy();
  const client = adminClient(proxy.server);
  const changes = [];
  const logged = [];
  const record = (message, { error }) => logged.push(`${message}: ${error?.message}`);
  const log = { child: () => log, debug: record, warn: record, error: record };
  const show = (object) => (object ? `${object.metadata.name}=${object.data.value}` : 'none');
  const onChange = (before, after) => changes.push(`${show(before)} -> ${show(after)}`);
  const informer = new Informer(client, kind, { namespace, labelSelector: 'watched', onChange, log, ...options });
  cleanUps.unshift(
    () => informer.stop(),
    () => client.close(),
  );
  const put = (name, value, labels = { watched: '' }) => {
    const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': '{}', kept: 'yes' };
    return admin.apply(kind, { metadata: { namespace, name, labels, annotations }, data: { value } });
  };
  const remove = (name) => admin.delete(kind, { namespace, name });
  const expectChanges = (...expected) => eventually(() => expect(changes).toEqual(expected));
  return { informer, proxy, namespace, logged, put, remove, expectChanges };
}

/** A kind of our own, so that its storage can be restarted without disturbing other tests. */
function customKind(kind) {
  const plural = `${kind.toLowerCase()}s`;
  const name = `${plural}.cache.test`;
  const install = (description = '') => {
    const openAPIV3Schema = { type: 'object', description, 'x-kubernetes-preserve-unknown-fields': true };
    const versions = [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema } }];
    return sandbox.api.apply(`/apis/apiextensions.k8s.io/v1/customresourcedefinitions/${name}`, {
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name },
      spec: { group: 'cache.test', scope: 'Namespaced', names: { kind, plural }, versions },
    });
  };
  return { kind: { apiVersion: 'cache.test/v1', kind, plural, namespaced: true }, install };
}

test('the informer follows additions, changes, deletions, and objects that stop matching the selector', async () => {
  const { informer, put, remove, expectChanges } = await setUp(configMaps, { index: (object) => [object.data.value] });
  await put('a', '1');
  await informer.start();
  await put('b', '1');
  await put('a', '2');
  await put('c', '1');
  await put('c', '1', {});
  await remove('a');
  await expectChanges('none -> a=1', 'none -> b=1', 'a=1 -> a=2', 'none -> c=1', 'c=1 -> none', 'a=2 -> none');
  expect(informer.byIndex('1').map((object) => object.metadata.name)).toEqual(['b']);
});

test('objects are stored transformed, and without managedFields or the last-applied annotation', async () => {
  const { informer, namespace, put } = await setUp(configMaps, { transform: (object) => ({ ...object, data: {} }) });
  await put('a', '1');
  await informer.start();
  const { kind, metadata, data } = informer.get(namespace, 'a');
  expect([kind, metadata.managedFields, metadata.annotations, data]).toEqual([
    'ConfigMap',
    undefined,
    { kept: 'yes' },
    {},
  ]);
});

test('an event of many chunks arrives whole', async () => {
  const { informer, namespace, put } = await setUp();
  await informer.start();
  const value = '😀é'.repeat(50_000);
  await put('a', value);
  await eventually(() => expect(informer.get(namespace, 'a').data.value === value).toBe(true));
});

test('after a broken connection, the watch resumes and misses no change', async () => {
  const { informer, proxy, namespace, put, expectChanges } = await setUp();
  await informer.start();
  proxy.cut();
  await put('a', '1');
  informer.recordWrite(await put('a', '2'));
  expect(informer.get(namespace, 'a').data.value).toBe('2');
  proxy.restore();
  await expectChanges('none -> a=1', 'a=1 -> a=2');
});

test('a connection that falls silent is abandoned', async () => {
  const { informer, proxy, logged, put, expectChanges } = await setUp(configMaps, { watchSeconds: 1 });
  await informer.start();
  proxy.silence();
  await put('a', '1');
  await expectChanges('none -> a=1');
  expect(logged).toContainEqual(expect.stringContaining('no answer for'));
});

test('the start waits for the API server, and then for the CRD', async () => {
  const { kind, install } = customKind('Latecomer');
  const { informer, proxy, logged } = await setUp(kind);
  proxy.cut();
  const started = informer.start();
  await eventually(() => expect(logged).toContainEqual(expect.stringContaining('watch failed')));
  proxy.restore();
  await eventually(() => expect(logged).toContainEqual(expect.stringContaining('install the CRD')));
  expect(informer.hasSynced).toBe(false);
  await install();
  await started;
  expect(informer.hasSynced).toBe(true);
});

test('after a 410, a new list reports the differences, and a new uid as a deletion and an addition', async () => {
  const { kind, install } = customKind('Straggler');
  await install();
  const { informer, proxy, namespace, logged, put, remove, expectChanges } = await setUp(kind);
  for (const name of ['changed', 'deleted', 'recreated', 'same']) await eventually(() => put(name, '1'));
  await informer.start();
  proxy.cut();
  const { resourceVersion } = (await put('changed', '2')).metadata;
  await Promise.all([remove('deleted'), remove('recreated')]);
  await Promise.all([put('recreated', '2'), put('unseen', '1')]);
  // A changed CRD gets new storage, which knows no history.
  await install('changed');
  const watchFromBefore = () => admin.watch(kind, { namespace, resourceVersion, timeoutSeconds: 1 });
  await eventually(() => expect(Array.fromAsync(watchFromBefore())).rejects.toMatchObject({ status: 410 }));
  proxy.restore();
  await expectChanges(
    ...['changed', 'deleted', 'recreated', 'same'].map((name) => `none -> ${name}=1`),
    ...[
      'changed=1 -> changed=2',
      'deleted=1 -> none',
      'recreated=1 -> none',
      'none -> recreated=2',
      'none -> unseen=1',
    ],
  );
  expect(logged).toContainEqual(expect.stringContaining('too old resource version'));
});

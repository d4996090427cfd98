import { createPrivateKey } from 'node:crypto';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort } from '../../sandbox/ports.ts';
import { eventually } from '../../sandbox/wait.ts';
import { authority, certificate } from '../support/certificates.ts';
import { globalType } from '../support/manifests.ts';
import { TOKEN_AUTHENTICATION, tokenOf } from '../support/pulsar-tokens.ts';
import { usePulsar } from '../support/pulsar.ts';
import { sceneTest } from '../support/scene.ts';

let ca, urls;
const pulsar = usePulsar(async () => {
  ca = await authority('Test');
  const [server, dir] = [await certificate(ca, '127.0.0.1'), mkdtempSync(join(sandbox.dir, 'pulsar-'))];
  writeFileSync(join(dir, 'cert'), server.cert);
  writeFileSync(join(dir, 'key'), createPrivateKey(server.key).export({ type: 'pkcs8', format: 'pem' }));
  const ports = { brokerServicePortTls: await freePort(), webServicePortTls: await freePort() };
  urls = {
    serviceUrl: `pulsar+ssl://127.0.0.1:${ports.brokerServicePortTls}`,
    adminUrl: `https://127.0.0.1:${ports.webServicePortTls}`,
  };
  const config = {
    ...ports,
    tlsCertificateFilePath: join(dir, 'cert'),
    tlsKeyFilePath: join(dir, 'key'),
    ...TOKEN_AUTHENTICATION,
    superUserRoles: 'root',
    brokerClientAuthenticationPlugin: 'org.apache.pulsar.client.impl.auth.AuthenticationToken',
    brokerClientAuthenticationParameters: `token:${tokenOf('root')}`,
    webSocketServiceEnabled: false,
  };
  return { config, token: tokenOf('root') };
});

const tls = { ca: { secretName: 'access' } };
const token = (role) => ({ secretName: 'access', key: role });
const storeSecrets = (scene) =>
  scene.secret('access', {
    'ca.crt': ca.cert,
    wrong: 'not.a.token',
    ...Object.fromEntries(['root', 'app', 'tenant'].map((role) => [role, `${tokenOf(role)}\n`])),
  });

sceneTest.concurrent("a pod logs in with its own token over TLS, and never sees the operator's", async (scene) => {
  await storeSecrets(scene);
  await pulsar.admin('POST', 'namespaces/public/default/permissions/app', ['consume']);
  await scene.apply({
    pulsar: { ...urls, tls, token: token('app'), admin: { token: token('root') } },
    topics: [{ name: scene.topic, replicationFactor: 1 }],
    eventTypes: [globalType(scene.topic, { groupId: 'ours' })],
    template: pulsar.consumer(),
  });
  await scene.ready();
  await eventually(async () =>
    expect((await pulsar.topic('GET', `${scene.topic}/stats`)).subscriptions.ours).toMatchObject({
      type: 'Exclusive',
      consumers: [{ appId: 'app' }],
    }),
  );

  const open = await Promise.all(
    ['orderedconsumergroups', 'configmaps', 'events', 'pods'].map((it) => sandbox.api.get(scene.path(it))),
  );
  for (const role of ['app', 'root'])
    expect(JSON.stringify(open) + sandbox.operator.logs()).not.toContain(tokenOf(role));
  expect(atob((await scene.only('secrets')).data.token)).toBe(tokenOf('app'));
});

sceneTest.concurrent("each mistake is named, and a tenant's admin can do all but set replication", async (scene) => {
  await storeSecrets(scene);
  await pulsar.admin('PUT', 'tenants/shop', { adminRoles: ['tenant'], allowedClusters: ['standalone'] });
  await pulsar.admin('PUT', 'namespaces/shop/orders');
  const spec = (security, name = 'shop/orders/placed') => ({
    pulsar: { ...urls, ...security },
    topics: [{ name }],
    eventTypes: [globalType(name)],
  });
  for (const [security, message] of [
    [{ token: token('root') }, /authority that is not trusted/],
    [{ tls }, /correct its token/],
    [{ tls, token: token('wrong') }, /correct its token/],
    [{ tls, token: token('tenant') }, /cannot count the bookies/],
  ]) {
    await scene.apply(spec(security));
    await scene.notReady('AccessDenied', message);
  }
  await eventually(() => pulsar.admin('PUT', 'persistent/shop/orders/placed/subscription/keeps-it'));
  await scene.apply(spec({ tls, token: token('tenant') }));
  await scene.ready();
});

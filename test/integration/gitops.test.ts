import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LuaFactory } from 'wasmoon';
import { parse, stringify } from 'yaml';
import { prepareKafka } from '../../sandbox/kafka.ts';
import { addPartitions } from '../support/kafka.ts';
import { globalType, perKeyType } from '../support/manifests.ts';
import { sceneTest } from '../support/scene.ts';

function folderOf(files) {
  const dir = mkdtempSync(join(sandbox.dir, 'files-'));
  mkdirSync(join(dir, 'templates'));
  for (const [name, object] of Object.entries(files)) writeFileSync(join(dir, name), stringify(object));
  return dir;
}

/** Argo CD gives a health check the object, and of Lua's libraries only the basic one and `table`. */
async function argoHealth(object) {
  const [script] = Object.values(parse(readFileSync('deploy/argocd-health.yaml', 'utf8')).data);
  const lua = await new LuaFactory().createEngine({ enableProxy: false });
  try {
    lua.global.set('obj', JSON.parse(JSON.stringify(object, (_, value) => value ?? undefined)));
    return await lua.doString(`string, math, os, io = nil\n${script}`);
  } finally {
    lua.global.close();
  }
}

sceneTest.concurrent('a resource may come before its Secret and its broker', async (scene) => {
  const kafka = await prepareKafka({
    config: ({ port, controllerPort }) => ({
      listeners: `SASL://127.0.0.1:${port},CONTROLLER://127.0.0.1:${controllerPort}`,
      'listener.security.protocol.map': 'SASL:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT',
      'inter.broker.listener.name': 'SASL',
      'sasl.enabled.mechanisms': 'PLAIN',
      'sasl.mechanism.inter.broker.protocol': 'PLAIN',
      'listener.name.sasl.plain.sasl.jaas.config':
        'org.apache.kafka.common.security.plain.PlainLoginModule required username=app password=secret user_app=secret;',
    }),
  });
  try {
    const sasl = { mechanism: 'PLAIN', username: 'app', password: { secretName: 'late' }, allowCleartext: true };
    const resource = scene.manifest({
      kafka: { bootstrapServers: kafka.bootstrap, sasl },
      topics: [{ name: scene.topic, replicationFactor: 1 }],
      eventTypes: [globalType(scene.topic)],
    });
    const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'late' }, stringData: { password: 'secret' } };
    const both = folderOf({ 'a.yaml': resource, 'z.yaml': secret });

    await scene.kubectl(['apply', '-f', join(both, 'a.yaml')]);
    await scene.condition('Reconciling', { status: 'True', reason: 'SecretMissing' });
    expect(await argoHealth(await scene.get())).toEqual({
      status: 'Progressing',
      message: expect.stringContaining('"late"'),
    });
    await scene.kubectl(['apply', '-f', both]);
    await scene.condition('Reconciling', { status: 'True', reason: 'BrokerUnreachable' });
    await kafka.start();
    await scene.kubectl(['wait', '--for=condition=Ready', 'ocg/app', '--timeout=90s']);

    const doctor = await scene.ocg(['doctor']);
    expect(doctor).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(/problem +replication +1 replica/) });
    writeFileSync(join(both, 'z.yaml'), stringify({ ...secret, stringData: { password: 'wrong' } }));
    const plan = await scene.ocg(['plan', '-f', both]);
    expect(plan).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('AccessDenied') });
    expect(plan.stdout).not.toContain('wrong');
  } finally {
    await kafka.stop();
  }
});

for (const mode of [[], ['--server-side']]) {
  sceneTest.concurrent(
    `applying again ${mode[0] ?? 'client-side'} does not fight the scaler, and shows no diff`,
    async (scene) => {
      const spec = {
        topics: [{ name: scene.topic, partitions: 4, config: { 'retention.ms': 604800000 } }],
        eventTypes: [perKeyType(scene.topic)],
      };
      const file = join(folderOf({ 'app.yaml': scene.manifest(spec) }), 'app.yaml');
      await scene.kubectl(['apply', ...mode, '-f', file]);
      await scene.ready();
      await scene.send(Array.from({ length: 8000 }, (_, index) => ({ key: String(index), value: '' })));
      await scene.event('ScaledUp');

      await scene.kubectl(['apply', ...mode, '-f', file]);
      expect((await scene.kubectl(['diff', ...mode, '-f', file])).stdout).toBe('');
      expect((await scene.get()).metadata.generation).toBe(1);
      expect((await scene.only('deployments')).spec.replicas).toBeGreaterThan(1);
    },
  );
}

sceneTest.concurrent('helm --wait and Argo CD see when a resource is ready, stalled or out of order', async (scene) => {
  const spec = (partitions) => ({ topics: [{ name: scene.topic, partitions }], eventTypes: [perKeyType(scene.topic)] });
  const release = (partitions, timeout) => {
    const chart = folderOf({
      'Chart.yaml': { apiVersion: 'v2', name: 'app', version: '1.0.0' },
      'templates/app.yaml': scene.manifest(spec(partitions)),
    });
    return sandbox.helm([
      'upgrade',
      '--install',
      'app',
      chart,
      '-n',
      scene.namespace,
      '--wait',
      `--timeout=${timeout}`,
    ]);
  };
  await release(2, '90s');
  const ready = await scene.get();
  expect(ready.status.pods).toBe('1/1');
  expect(await argoHealth(ready)).toMatchObject({ status: 'Healthy' });
  const unseen = await sandbox.api.create(
    `${scene.path('orderedconsumergroups')}?dryRun=All`,
    scene.manifest(spec(2), 'new'),
  );
  const edited = await sandbox.api.patch(`${scene.path('orderedconsumergroups', 'app')}?dryRun=All`, { spec: spec(3) });
  for (const object of [unseen, edited]) expect(await argoHealth(object)).toMatchObject({ status: 'Progressing' });

  await expect(release(1, '5s')).rejects.toThrow(/OrderedConsumerGroup/);
  await scene.notReady('TooManyPartitions');
  expect(await argoHealth(await scene.get())).toEqual({
    status: 'Degraded',
    message: expect.stringContaining('cannot remove'),
  });
  await addPartitions(scene.topic, 3);
  await scene.condition('Ordered', { status: 'False' });
  expect(await argoHealth(await scene.get())).toEqual({
    status: 'Degraded',
    message: expect.stringContaining('someone grew'),
  });
});

import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { manifestOf, perKeyType, podOf } from '../support/manifests.ts';
import { sceneTest } from '../support/scene.ts';

async function build(folder) {
  const { stdout } = await sandbox.kubectl(['kustomize', folder]);
  return Object.fromEntries(parseAllDocuments(stdout).map((it) => [it.get('kind'), it.toJS()]));
}

async function buildFrom(objects, { patches = [], ...kustomization }) {
  const dir = mkdtempSync(join(tmpdir(), 'kustomize-'));
  cpSync('deploy/component', join(dir, 'component'), { recursive: true });
  writeFileSync(join(dir, 'objects.yaml'), objects.map((it) => `---\n${JSON.stringify(it)}\n`).join(''));
  const inline = patches.map((it) => ({ patch: JSON.stringify(it) }));
  const file = { resources: ['objects.yaml'], components: ['component'], patches: inline, ...kustomization };
  writeFileSync(join(dir, 'kustomization.yaml'), JSON.stringify(file));
  return build(dir).finally(() => rmSync(dir, { recursive: true }));
}

const variable = (name) => ({ name, value: '1' });
const containerPatch = { spec: { containers: [{ name: 'consumer', env: [variable('B')] }] } };
const patched = { image: 'example.com/app:1', env: [variable('B'), variable('A')] };
const template = podOf({ env: [variable('A')] });
const deploymentOf = (spec) => ({ apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'own' }, spec });

sceneTest('the example builds to a resource that the API server takes', async (scene) => {
  const { OrderedConsumerGroup: built, Secret } = await build('examples/gitops/kustomize/production');
  expect(built.spec).toMatchObject({
    kafka: { sasl: { password: { secretName: Secret.metadata.name } } },
    eventTypes: [{ topic: 'orders', scaling: { minReplicas: 2 } }],
    template: { spec: { containers: [{ image: 'example.com/orders:1.1', resources: { requests: { cpu: '500m' } } }] } },
  });
  await sandbox.api.create(`${scene.path('orderedconsumergroups')}?dryRun=All`, { ...built, metadata: { name: 'a' } });
});

test("a patch merges into an event type's container, and without the component replaces the lists", async () => {
  const eventTypes = [perKeyType('t', { template }), perKeyType('t', { name: 'other' })];
  const resource = manifestOf({ name: 'app' }, { eventTypes });
  const patches = [{ ...resource, spec: { eventTypes: [{ name: 'view', template: containerPatch }] } }];
  const images = [{ name: 'example.com/app', newTag: '2' }];
  const { spec } = (await buildFrom([resource], { patches, images })).OrderedConsumerGroup;
  expect(spec.eventTypes).toMatchObject([
    { topic: 't', template: { spec: { containers: [{ ...patched, image: 'example.com/app:2' }] } } },
    { name: 'other' },
  ]);
  expect((await buildFrom([resource], { patches, components: [] })).OrderedConsumerGroup.spec.eventTypes).toHaveLength(
    1,
  );
});

test('generated and prefixed names reach every place that refers to them', async () => {
  const [from, named] = [{ secretName: 'secret' }, { name: 'secret', key: 'k' }];
  const pod = podOf({
    env: [{ name: 'A', valueFrom: { secretKeyRef: named } }],
    envFrom: [{ configMapRef: { name: 'map' } }],
  });
  pod.spec.volumes = [{ name: 'v', secret: from }];
  const login = { tls: { ca: from, client: from }, sasl: { usernameFrom: from, password: from, tokenCa: from } };
  const eventTypes = [
    perKeyType('t', { template: pod }),
    perKeyType('t', { name: 'other', scaleTargetRef: { name: 'own' } }),
  ];
  const resource = manifestOf(
    { name: 'app' },
    { kafka: { bootstrapServersFrom: from, ...login, admin: login }, template: pod, eventTypes },
  );
  const built = await buildFrom([resource, deploymentOf({ template })], {
    namePrefix: 'x-',
    secretGenerator: [{ name: 'secret', literals: ['k=v'] }],
    configMapGenerator: [{ name: 'map', literals: ['k=v'] }],
  });
  const renamed = JSON.stringify(resource.spec)
    .replace(/"secret"(?!:)/g, `"${built.Secret.metadata.name}"`)
    .replaceAll('"map"', `"${built.ConfigMap.metadata.name}"`)
    .replace('"own"', '"x-own"');
  expect(built.OrderedConsumerGroup.spec).toEqual(JSON.parse(renamed));
});

test.each([[[]], [[manifestOf({ name: 'app' }, {})]]])(
  "patches of Kubernetes' own kinds still merge (%#)",
  async (others) => {
    const { Deployment } = await buildFrom([...others, deploymentOf({ template })], {
      patches: [deploymentOf({ template: containerPatch })],
    });
    expect(Deployment.spec.template.spec.containers).toMatchObject([patched]);
  },
);

test.each(['includeSelectors', 'includeTemplates'])('labels with %s reach the pods', async (flag) => {
  const built = await buildFrom([manifestOf({ name: 'app' }, {})], {
    labels: [{ pairs: { env: 'live' }, [flag]: true }],
  });
  expect(built.OrderedConsumerGroup.spec.template.metadata.labels).toEqual({ env: 'live' });
});

test("an overlay's image is also the one that dispatchers get", async () => {
  const { metadata, spec } = (await build('examples/gitops/kustomize/operator')).Deployment.spec.template;
  expect(spec.containers[0].image).toMatch(/^example\.com\//);
  expect(metadata.annotations['orderedconsumers.io/dispatcher-image']).toBe(spec.containers[0].image);
});

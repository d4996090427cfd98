import { readFileSync } from 'node:fs';
import { parse, parseAllDocuments } from 'yaml';
import { chart } from '../../sandbox/chart.ts';
import { MANIFEST, renderManifest } from '../../scripts/manifest.ts';

const namespace = 'chart-restricted';

async function render(values = {}, release = 'test') {
  const args = ['template', release, chart, '--namespace', namespace, '--values', '-'];
  const { stdout } = await sandbox.helm(args, { input: JSON.stringify(values) });
  return Object.fromEntries(parseAllDocuments(stdout).map((document) => [document.get('kind'), document.toJS()]));
}

function dryRun(items) {
  const input = JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
  const flags = ['--server-side', '--force-conflicts', '--dry-run=server', '--warnings-as-errors'];
  return sandbox.kubectl(['apply', ...flags, '-f', '-'], { input });
}

beforeAll(() => {
  const labels = {
    'pod-security.kubernetes.io/enforce': 'restricted',
    'pod-security.kubernetes.io/warn': 'restricted',
  };
  return sandbox.api.create('/api/v1/namespaces', { metadata: { name: namespace, labels } });
});

test('the chart passes helm lint', async () => {
  expect((await sandbox.helm(['lint', '--strict', chart])).stdout).toContain('0 chart(s) failed');
});

test('the API server accepts every object under the restricted Pod Security level', async () => {
  const objects = await render();
  await dryRun(Object.values(objects));
  delete objects.Deployment.spec.template.spec.securityContext;
  await expect(dryRun([objects.Deployment])).rejects.toThrow('would violate PodSecurity');
});

test('the CRD is the generated one, and outlives an uninstall', async () => {
  const { CustomResourceDefinition } = await render();
  expect(CustomResourceDefinition).toEqual(parse(readFileSync(`${chart}/files/orderedconsumergroups.yaml`, 'utf8')));
  expect(CustomResourceDefinition.metadata.annotations['helm.sh/resource-policy']).toBe('keep');
});

test('values reach the pod, as strings where they only look like numbers or booleans', async () => {
  const term = { matchExpressions: [{ key: 'zone', operator: 'Exists' }] };
  const passed = {
    imagePullSecrets: [{ name: '123' }],
    tolerations: [{ key: 'dedicated', operator: 'Exists' }],
    affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [term] } } },
  };
  const image = { repository: 'example.com/operator', tag: 20260101 };
  const values = {
    ...passed,
    image,
    podLabels: { team: 1234567, 'app.kubernetes.io/name': 'other' },
    logLevel: 'debug',
    nodeSelector: { infra: true },
    podAnnotations: { port: 8080 },
  };
  const { Deployment } = await render(values, '123');
  await dryRun([Deployment]);
  const { spec, metadata } = Deployment.spec.template;
  expect(metadata.labels).toMatchObject({ team: '1234567', 'app.kubernetes.io/name': 'ordered-consumer-operator' });
  expect(spec).toMatchObject({ ...passed, nodeSelector: { infra: 'true' } });
  expect(spec.containers[0].image).toBe('example.com/operator:20260101');
  expect(spec.containers[0].env).toContainEqual({ name: 'OCG_LOG_LEVEL', value: 'debug' });
});

test.each([
  ['logLevel', 'verbose'],
  ['nodeSelecter', {}],
])('a mistake in the values is refused by name: %s', async (name, value) => {
  await expect(render({ [name]: value })).rejects.toThrow(name);
});

test('the single manifest is that of the chart, and the API server accepts it', async () => {
  expect(readFileSync(MANIFEST, 'utf8')).toBe(await renderManifest(sandbox.helm));
  await sandbox.kubectl(['apply', '--dry-run=server', '-k', 'examples/gitops/kustomize/operator']);
});

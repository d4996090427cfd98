import { join } from 'node:path';
import type { V1CustomResourceDefinition } from '@kubernetes/client-node';
import { parseAllDocuments } from 'yaml';
import type { Deployment, KubeObject } from '../src/api/kubernetes.ts';
import type { Api } from './api.ts';
import type { Tool } from './tool.ts';
import { waitFor } from './wait.ts';
import { repositoryRoot } from './workspace.ts';

export const operatorNamespace = 'ocg-system';

const chart = join(repositoryRoot, 'charts', 'ordered-consumer-operator');

/** Installs all of the chart but its Deployment, which it returns. Resolves when the CRDs are served. */
export async function installChart(api: Api, helm: Tool, kubectl: Tool): Promise<Deployment> {
  const namespace = ['--namespace', operatorNamespace];
  const { stdout } = await helm([
    'template',
    'ocg',
    chart,
    ...namespace,
    '--include-crds',
    '--skip-tests',
    '--dry-run=server',
  ]);
  const objects = parseAllDocuments(stdout).flatMap((document) => (document.toJS() as KubeObject | null) ?? []);
  const deployment = objects.find(({ kind }) => kind === 'Deployment');
  if (!deployment) throw new Error('the chart has no Deployment');

  const home = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: operatorNamespace } };
  const items = [home, ...objects.filter((object) => object !== deployment)];
  const input = JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
  await kubectl(['apply', '--server-side', ...namespace, '--filename', '-'], { input });
  for (const { kind, metadata } of objects) {
    if (kind === 'CustomResourceDefinition') await established(api, metadata.name);
  }
  return deployment;
}

/** Not `kubectl wait`, which fails on a CRD that has no conditions yet. */
async function established(api: Api, name: string): Promise<void> {
  await waitFor(`${name} to be established`, async () => {
    const path = `/apis/apiextensions.k8s.io/v1/customresourcedefinitions/${name}`;
    const crd = await api.get<V1CustomResourceDefinition>(path);
    return crd?.status?.conditions?.some(({ type, status }) => type === 'Established' && status === 'True');
  });
}

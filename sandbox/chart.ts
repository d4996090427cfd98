import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import type { Deployment, KubeObject } from '../src/api/kubernetes.ts';
import type { Tool } from './tool.ts';
import { repositoryRoot } from './workspace.ts';

export const operatorNamespace = 'ocg-system';

const chart = join(repositoryRoot, 'charts', 'ordered-consumer-operator');

/** Installs all of the chart but its Deployment, which it returns. Resolves when the CRDs are served. */
export async function installChart(helm: Tool, kubectl: Tool): Promise<Deployment> {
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
  if (objects.some(({ kind }) => kind === 'CustomResourceDefinition')) {
    await kubectl(['wait', '--for=condition=Established', 'customresourcedefinitions', '--all']);
  }
  return deployment;
}

import { join } from 'node:path';
import type { Tool } from './tool.ts';
import { repositoryRoot } from './workspace.ts';

export const operatorNamespace = 'ocg-system';
export const chart = join(repositoryRoot, 'charts', 'ordered-consumer-operator');

/** Installs or upgrades the release. Its pods have no command, so the sandbox's nodes run no process for them. */
export async function installChart(helm: Tool, values: object = {}, source = chart): Promise<void> {
  const release = ['ocg', source, '--namespace', operatorNamespace, '--create-namespace'];
  await helm(['upgrade', '--install', ...release, '--reset-values', '--values', '-'], {
    input: JSON.stringify(values),
  });
}

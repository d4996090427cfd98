import { parse } from 'yaml';
import { importConsumers } from '../../src/cli/import/command.ts';
import { podOf } from './manifests.ts';
import { deploymentOf, fileOf, objectOf, scaledObjectOf } from './their-setup.ts';

export const TRIGGER = { bootstrapServers: 'main-kafka-bootstrap:9092', consumerGroup: 'billing', topic: 'orders' };
export const deployment = deploymentOf('orders', podOf());
export const scaled = (metadata = {}, ...rest) => scaledObjectOf('orders', { ...TRIGGER, ...metadata }, ...rest);

function withResources(result) {
  const [resource, ...others] = result.stdout
    .split(/^---\n/m)
    .slice(1)
    .map((it) => parse(it, { version: '1.1' }));
  return { ...result, resource, others, eventType: resource?.spec.eventTypes[0] };
}

/** No server is there to ask. */
export async function imported(objects, ...flags) {
  const input = typeof objects === 'string' ? objects : fileOf(...objects);
  const args = ['ocg', 'import', '-f', '-', '--kubeconfig=/dev/null', ...flags];
  return withResources(await sandbox.kubectl(args, { input, reject: false }));
}

/**
 * The same command for one consumer and without flags, but inside the test's process. That saves the start of the
 * plugin for each row of a long table. The real kubectl still parses the manifests.
 */
export async function importedInProcess(objects) {
  const input = fileOf(...objects);
  const run = async (args) => (await sandbox.kubectl(['--kubeconfig=/dev/null', ...args], { input })).stdout;
  const [report] = await importConsumers({ kubectl: { run } }, { filename: ['-'], ordering: 'PerKey' });
  const { exitCode, lines, stderrLines = [] } = report;
  return withResources({ exitCode, stdout: lines.join('\n'), stderr: stderrLines.join('\n') });
}

export function secured(stringData, metadata = {}) {
  const secretTargetRef = Object.keys(stringData).map((key) => ({ parameter: key, name: 'login', key }));
  return [
    deployment,
    scaled(metadata, {}, { authenticationRef: { name: 'auth' } }),
    objectOf('keda.sh/v1alpha1', 'TriggerAuthentication', 'auth', { spec: { secretTargetRef } }),
    objectOf('v1', 'Secret', 'login', { stringData }),
  ];
}

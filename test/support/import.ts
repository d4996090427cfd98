import { parse } from 'yaml';
import { podOf } from './manifests.ts';
import { deploymentOf, fileOf, objectOf, scaledObjectOf } from './their-setup.ts';

export const TRIGGER = { bootstrapServers: 'main-kafka-bootstrap:9092', consumerGroup: 'billing', topic: 'orders' };
export const deployment = deploymentOf('orders', podOf());
export const scaled = (metadata = {}, ...rest) => scaledObjectOf('orders', { ...TRIGGER, ...metadata }, ...rest);

/** No server is there to ask. */
export async function imported(objects, ...flags) {
  const input = typeof objects === 'string' ? objects : fileOf(...objects);
  const result = await sandbox.kubectl(['ocg', 'import', '-f', '-', '--kubeconfig=/dev/null', ...flags], {
    input,
    reject: false,
  });
  const [resource, ...others] = result.stdout
    .split(/^---\n/m)
    .slice(1)
    .map((it) => parse(it, { version: '1.1' }));
  return { ...result, resource, others, eventType: resource?.spec.eventTypes[0] };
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

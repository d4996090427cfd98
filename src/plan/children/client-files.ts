import { formatAddress, parseServers } from '../../api/address.ts';
import type { Files, KubeObject } from '../../api/kubernetes.ts';
import { FILES_ANNOTATION } from '../../api/names.ts';
import { groupIdOf, type Resource } from '../../api/resource.ts';
import type { EventTypeSpec, Spec } from '../../api/spec.ts';
import { clientSettings } from '../client-config.ts';
import type { Checked } from '../finding.ts';
import type { Settings } from '../settings.ts';
import { childMeta, digest, instanceIdOf } from './naming.ts';

export const bootstrapOf = ({ kafka }: Spec) => parseServers(kafka.bootstrapServers).map(formatAddress).join(',');

/** `Properties.load` reads Latin-1, and takes a backslash as an escape. */
const escapeForJava = (value: string) =>
  value.replaceAll('\\', '\\\\').replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

function render(settings: Settings, escape = (value: string) => value): string {
  const lines = Object.entries(settings).map(([key, value]) => `${key}=${escape(value)}\n`);
  return lines.sort().join('');
}

export const filesNameOf = ({ metadata }: KubeObject) => metadata.annotations?.[FILES_ANNOTATION];

/**
 * There are two files because librdkafka refuses the keys that only Java knows. The ConfigMap is named by its content,
 * so pods of an older template keep the files that they are known to work with.
 */
export function clientFiles(resource: Resource, eventType: EventTypeSpec): Checked<Files> {
  const java = clientSettings(resource.spec, 'java');
  if (java.finding) return java;
  const librdkafka = clientSettings(resource.spec, 'librdkafka');
  if (librdkafka.finding) return librdkafka;
  const membership = {
    'bootstrap.servers': bootstrapOf(resource.spec),
    'group.id': groupIdOf(resource, eventType),
    ...(eventType.ordering === 'Global' && { 'group.instance.id': instanceIdOf(resource, eventType.name) }),
  };
  const data = {
    'client.properties': render({ ...java.value, ...membership }, escapeForJava),
    'librdkafka.properties': render({ ...librdkafka.value, ...membership }),
  };
  const meta = childMeta(resource, eventType.name);
  const metadata = { ...meta, name: `${meta.name}-${digest(JSON.stringify(data), 8)}` };
  return { value: { apiVersion: 'v1', kind: 'ConfigMap', metadata, data } };
}

import { formatAddress, parseServers } from '../../api/address.ts';
import type { Files, KubeObject } from '../../api/kubernetes.ts';
import { FILES_ANNOTATION, HAS_SECRET_ANNOTATION } from '../../api/names.ts';
import { groupIdOf, type Resource } from '../../api/resource.ts';
import type { Credentials } from '../../api/security.ts';
import type { EventTypeSpec, Spec } from '../../api/spec.ts';
import { clientSettings } from '../client-config.ts';
import type { Checked } from '../finding.ts';
import type { Client } from '../profiles.ts';
import type { Settings } from '../settings.ts';
import { certificateFiles, needsSecret, secretSettings } from './client-security.ts';
import { childMeta, digest, instanceIdOf } from './naming.ts';

export const bootstrapOf = ({ kafka }: Spec) => parseServers(kafka.bootstrapServers).map(formatAddress).join(',');

export const filesNameOf = ({ metadata }: KubeObject) => metadata.annotations?.[FILES_ANNOTATION];

/** `Properties.load` reads Latin-1, and takes a backslash as an escape. */
const escapeForJava = (value: string) =>
  value.replaceAll('\\', '\\\\').replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

function render(settings: Settings, escape = (value: string) => value): string {
  const lines = Object.entries(settings).map(([key, value]) => `${key}=${escape(value)}\n`);
  return lines.sort().join('');
}

/** There are two files because librdkafka refuses the keys that only Java knows. */
const propertiesFiles = (settingsFor: (client: Client) => Settings) => ({
  'client.properties': render(settingsFor('java'), escapeForJava),
  'librdkafka.properties': render(settingsFor('librdkafka')),
});

export interface ClientFiles {
  name: string;
  /**
   * A ConfigMap. With credentials, also a Secret of the same name with the complete files, which pods mount instead.
   * Secrets are never listed, so the ConfigMap is how it is found again.
   */
  objects: Files[];
}

/**
 * The name is a digest of what the spec says, so pods of an older template keep the files that they are known to work
 * with. What a Secret holds is no part of it, so a rotation rewrites the files in place and replaces no pod.
 */
export function clientFiles(
  resource: Resource,
  eventType: EventTypeSpec,
  credentials: Checked<Credentials>,
): Checked<ClientFiles> {
  const { spec } = resource;
  const [java, librdkafka] = [clientSettings(spec, 'java'), clientSettings(spec, 'librdkafka')];
  if (java.finding) return java;
  if (librdkafka.finding) return librdkafka;
  if (credentials.finding) return credentials;
  const open = (client: Client) => ({
    ...{ java, librdkafka }[client].value,
    'bootstrap.servers': bootstrapOf(spec),
    'group.id': groupIdOf(resource, eventType),
    ...(eventType.ordering === 'Global' && { 'group.instance.id': instanceIdOf(resource, eventType.name) }),
  });
  const data = propertiesFiles(open);
  const meta = childMeta(resource, eventType.name);
  const name = `${meta.name}-${digest(JSON.stringify([data, spec.kafka.tls, spec.kafka.sasl]), 8)}`;
  const metadata = { ...meta, name };
  const configMap: Files = { apiVersion: 'v1', kind: 'ConfigMap', metadata, data };
  if (!needsSecret(spec.kafka)) return { value: { name, objects: [configMap] } };

  const complete = propertiesFiles((client) => ({ ...open(client), ...secretSettings(credentials.value, client) }));
  const files = Object.entries({ ...complete, ...certificateFiles(credentials.value) });
  const encoded = Object.fromEntries(files.map(([file, text]) => [file, Buffer.from(text).toString('base64')]));
  const marked = { ...configMap, metadata: { ...metadata, annotations: { [HAS_SECRET_ANNOTATION]: 'true' } } };
  return { value: { name, objects: [marked, { apiVersion: 'v1', kind: 'Secret', metadata, data: encoded }] } };
}

import { securityOf } from '../../api/brokers/index.ts';
import { EVENT_TYPES_FILE, type ListedEventType } from '../../api/event-types-file.ts';
import type { FilesObject, KubeObject } from '../../api/kubernetes.ts';
import { FILES_ANNOTATION, HAS_SECRET_ANNOTATION } from '../../api/names.ts';
import { topicsOf, type Resource } from '../../api/resource.ts';
import type { Credentials } from '../../api/security.ts';
import type { EventTypeSpec } from '../../api/spec.ts';
import type { Checked } from '../../model/finding.ts';
import type { Observation } from '../../model/observation.ts';
import { childMeta, digest } from './naming.ts';

export const CONFIG_DIR = '/etc/ocg';

export const filesNameOf = ({ metadata }: KubeObject) => metadata.annotations?.[FILES_ANNOTATION];

export function certificateFiles({ tls }: Credentials): Record<string, string> {
  return {
    ...(tls?.ca !== undefined && { 'ca.crt': tls.ca }),
    ...(tls?.client && { 'tls.crt': tls.client.cert, 'tls.key': tls.client.key }),
  };
}

export interface ClientFiles {
  name: string;
  /**
   * A ConfigMap. With credentials, also a Secret of the same name with the complete files, which pods mount instead.
   * Secrets are never listed, so the ConfigMap is how it is found again.
   */
  objects: FilesObject[];
}

/** The pod of a resource's only event type learns all that it needs from its variables. */
function eventTypesFile({ spec: { eventTypes } }: Resource): Record<string, string> {
  if (eventTypes.length < 2) return {};
  const listed = eventTypes.map((it): ListedEventType => {
    const { name, ordering, key, accepts } = it;
    return { name, topics: topicsOf(it), ordering, key, accepts };
  });
  return { [EVENT_TYPES_FILE]: `${JSON.stringify(listed)}\n` };
}

/**
 * The name is a digest of what the spec says, so pods of an older template keep the files that they are known to work
 * with. What a Secret holds is no part of it, and nor are the other event types, so a change to those
 * rewrites the files in place and replaces no pod.
 */
export function clientFiles(
  { resource, driver, credentials }: Observation,
  eventType: EventTypeSpec,
): Checked<ClientFiles> {
  const setup = driver.clientSetup(resource, eventType, credentials);
  if (setup.finding) return setup;
  const { open: data, complete } = setup.value;
  const { tls, sasl, token, bootstrapServersFrom } = securityOf(resource.spec);

  const meta = childMeta(resource, eventType.name);
  const name = `${meta.name}-${digest(JSON.stringify([data, tls, sasl ?? token, bootstrapServersFrom]), 8)}`;
  const metadata = { ...meta, name };
  const list = eventTypesFile(resource);
  const configMap: FilesObject = { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { ...data, ...list } };
  if (!complete) return { value: { name, objects: [configMap] } };

  const encoded = Object.fromEntries(
    Object.entries({ ...complete, ...list }).map(([file, text]) => [file, Buffer.from(text).toString('base64')]),
  );
  const marked = { ...configMap, metadata: { ...metadata, annotations: { [HAS_SECRET_ANNOTATION]: 'true' } } };
  return { value: { name, objects: [marked, { apiVersion: 'v1', kind: 'Secret', metadata, data: encoded }] } };
}

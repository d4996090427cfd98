/**
 * Builds the ConfigMap, and with credentials also the Secret, from which an event type's pods mount their client
 * configuration.
 */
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

/** The length of the digest that ends the name of the ConfigMap and the Secret. */
const NAME_DIGEST_LENGTH = 8;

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
   * A ConfigMap and, if there are credentials, a Secret of the same name with the complete files. Pods then mount the
   * Secret instead. The operator never lists Secrets, so it finds the Secret again through the ConfigMap.
   */
  objects: FilesObject[];
}

/**
 * The file that lists all event types. A resource with only one needs none, since its pods learn enough from their
 * variables.
 */
function eventTypesFile({ spec: { eventTypes } }: Resource): Record<string, string> {
  if (eventTypes.length < 2) return {};
  const listed = eventTypes.map((eventType): ListedEventType => {
    const { name, ordering, key, accepts } = eventType;
    return { name, topics: topicsOf(eventType), ordering, key, accepts };
  });
  return { [EVENT_TYPES_FILE]: `${JSON.stringify(listed)}\n` };
}

/**
 * The objects' name contains a digest of what the spec says, so pods of an older template keep the files that they are
 * known to work with. The digest covers neither the content of Secrets nor the other event types. A change to those
 * therefore rewrites the files in place, and replaces no pod.
 */
export function clientFiles(
  { resource, driver, credentials }: Observation,
  eventType: EventTypeSpec,
): Checked<ClientFiles> {
  const setup = driver.clientSetup(resource, eventType, credentials);
  if (setup.finding) return setup;
  const { withoutSecrets: data, withSecrets: complete } = setup.value;
  const { tls, sasl, token, bootstrapServersFrom } = securityOf(resource.spec);

  const meta = childMeta(resource, eventType.name);
  const name = `${meta.name}-${digest(JSON.stringify([data, tls, sasl ?? token, bootstrapServersFrom]), NAME_DIGEST_LENGTH)}`;
  const metadata = { ...meta, name };
  const list = eventTypesFile(resource);
  const configMap: FilesObject = { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { ...data, ...list } };
  if (!complete) return { value: { name, objects: [configMap] } };

  const encoded = Object.fromEntries(
    Object.entries({ ...complete, ...list }).map(([file, text]) => [file, Buffer.from(text).toString('base64')]),
  );
  const annotated = { ...configMap, metadata: { ...metadata, annotations: { [HAS_SECRET_ANNOTATION]: 'true' } } };
  return { value: { name, objects: [annotated, { apiVersion: 'v1', kind: 'Secret', metadata, data: encoded }] } };
}

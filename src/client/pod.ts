/**
 * Reads the configuration that the operator gives a pod: environment variables, the list of event types, and the
 * librdkafka properties file, which contains the credentials and the user's settings.
 */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { EVENT_TYPES_FILE, type ListedEventType } from '../api/event-types-file.ts';
import type { SaslCredentials } from '../api/sasl.ts';
import type { Credentials } from '../api/security.ts';

export interface PodConfig {
  variables: NodeJS.ProcessEnv;
  settings: Partial<Record<string, string>>;
  credentials: Credentials;
  /**
   * Returns the event types of the pod's resource, as the mounted file lists them now. The same array is returned until
   * the file changes.
   */
  eventTypes(): ListedEventType[];
}

/**
 * The file is read again because the operator updates it in place. The kubelet passes that on within a minute or so.
 */
const REREAD_AFTER_MS = 1000;
const NO_EVENT_TYPES: ListedEventType[] = [];

function readSettings(dir: string): PodConfig['settings'] {
  const lines = readFileSync(join(dir, 'librdkafka.properties'), 'utf8').matchAll(/^([\w.-]+)=([^\n]*)/gm);
  return Object.fromEntries(Array.from(lines, ([, key = '', value]) => [key, value]));
}

function eventTypesReader(dir: string): PodConfig['eventTypes'] {
  const path = join(dir, EVENT_TYPES_FILE);
  let last = { text: '[]', list: NO_EVENT_TYPES, readAt: -Infinity };
  return () => {
    const readAt = performance.now();
    if (readAt - last.readAt < REREAD_AFTER_MS) return last.list;
    const text = existsSync(path) ? readFileSync(path, 'utf8') : '[]';
    last = { text, readAt, list: text === last.text ? last.list : (JSON.parse(text) as ListedEventType[]) };
    return last.list;
  };
}

const readOptionalFile = (path: string | undefined) => path && readFileSync(path, 'utf8');

function saslIn(settings: PodConfig['settings']): SaslCredentials {
  const mechanism = settings['sasl.mechanism'] as SaslCredentials['mechanism'];
  if (mechanism !== 'OAUTHBEARER')
    return { mechanism, username: settings['sasl.username'] ?? '', password: settings['sasl.password'] ?? '' };
  const oauth = (key: string) => settings[`sasl.oauthbearer.${key}`];
  const pairs = oauth('extensions')?.matchAll(/(\w+)=((?:\\.|[^,])*)/g) ?? [];
  return {
    mechanism,
    username: oauth('client.id') ?? '',
    password: oauth('client.secret') ?? '',
    tokenUrl: oauth('token.endpoint.url') ?? '',
    scope: oauth('scope'),
    tokenCa: readOptionalFile(settings['https.ca.location']),
    extensions: Object.fromEntries(
      Array.from(pairs, ([, name = '', value = '']) => [name, value.replace(/\\(.)/g, '$1')]),
    ),
  };
}

function credentialsIn(settings: PodConfig['settings']): Credentials {
  const cert = readOptionalFile(settings['ssl.certificate.location']);
  const key = readOptionalFile(settings['ssl.key.location']);
  const { 'security.protocol': protocol = '' } = settings;
  return {
    ...(protocol.endsWith('SSL') && {
      tls: { ca: readOptionalFile(settings['ssl.ca.location']), ...(cert && key && { client: { cert, key } }) },
    }),
    ...(protocol.startsWith('SASL') && { sasl: saslIn(settings) }),
  };
}

/**
 * Reads the pod's configuration. If `bootstrapServers` names another cluster than the pod's, the result is empty, so
 * that the pod's credentials are never sent there.
 */
export function readPodConfig(bootstrapServers: string | undefined, variables = process.env): PodConfig {
  const { OCG_BOOTSTRAP_SERVERS: podServers, OCG_CONFIG_DIR: dir } = variables;
  if (podServers !== undefined && bootstrapServers !== undefined && bootstrapServers !== podServers)
    return { variables: {}, settings: {}, credentials: {}, eventTypes: () => NO_EVENT_TYPES };
  const settings = dir ? readSettings(dir) : {};
  return {
    variables,
    settings,
    credentials: credentialsIn(settings),
    eventTypes: dir ? eventTypesReader(dir) : () => NO_EVENT_TYPES,
  };
}

/** What the operator gives a pod: its variables, and librdkafka's file, which holds the credentials and the user's settings. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { EVENT_TYPES_FILE, type ListedEventType } from '../api/event-types-file.ts';
import type { SaslCredentials } from '../api/sasl.ts';
import type { Credentials } from '../api/security.ts';

export interface Pod {
  variables: NodeJS.ProcessEnv;
  settings: Partial<Record<string, string>>;
  credentials: Credentials;
  /** Those of the pod's resource, as the file has them now. It gives the same array until that changes. */
  eventTypes(): ListedEventType[];
}

/** The operator rewrites the file in place, and the kubelet passes that on within a minute or so. */
const REREAD_AFTER_MS = 1000;
const NONE: ListedEventType[] = [];

function readSettings(dir: string): Pod['settings'] {
  const lines = readFileSync(join(dir, 'librdkafka.properties'), 'utf8').matchAll(/^([\w.-]+)=([^\n]*)/gm);
  return Object.fromEntries(Array.from(lines, ([, key = '', value]) => [key, value]));
}

function eventTypesIn(dir: string): Pod['eventTypes'] {
  const path = join(dir, EVENT_TYPES_FILE);
  let last = { text: '[]', list: NONE, at: -Infinity };
  return () => {
    const at = performance.now();
    if (at - last.at < REREAD_AFTER_MS) return last.list;
    const text = existsSync(path) ? readFileSync(path, 'utf8') : '[]';
    last = { text, at, list: text === last.text ? last.list : (JSON.parse(text) as ListedEventType[]) };
    return last.list;
  };
}

const fileAt = (path: string | undefined) => path && readFileSync(path, 'utf8');

function saslIn(settings: Pod['settings']): SaslCredentials {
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
    tokenCa: fileAt(settings['https.ca.location']),
    extensions: Object.fromEntries(
      Array.from(pairs, ([, name = '', value = '']) => [name, value.replace(/\\(.)/g, '$1')]),
    ),
  };
}

function credentialsIn(settings: Pod['settings']): Credentials {
  const [cert, key] = [fileAt(settings['ssl.certificate.location']), fileAt(settings['ssl.key.location'])];
  const { 'security.protocol': protocol = '' } = settings;
  return {
    ...(protocol.endsWith('SSL') && {
      tls: { ca: fileAt(settings['ssl.ca.location']), ...(cert && key && { client: { cert, key } }) },
    }),
    ...(protocol.startsWith('SASL') && { sasl: saslIn(settings) }),
  };
}

/** Nothing of the pod applies to another cluster, least of all its credentials. */
export function podOn(bootstrapServers: string | undefined, variables = process.env): Pod {
  const { OCG_BOOTSTRAP_SERVERS: own, OCG_CONFIG_DIR: dir } = variables;
  if (own !== undefined && bootstrapServers !== undefined && bootstrapServers !== own)
    return { variables: {}, settings: {}, credentials: {}, eventTypes: () => NONE };
  const settings = dir ? readSettings(dir) : {};
  return {
    variables,
    settings,
    credentials: credentialsIn(settings),
    eventTypes: dir ? eventTypesIn(dir) : () => NONE,
  };
}

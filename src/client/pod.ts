/** What the operator gives a pod: its variables, and librdkafka's file, which holds the credentials and the user's settings. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Credentials, Sasl } from '../api/security.ts';

export interface Pod {
  variables: NodeJS.ProcessEnv;
  settings: Partial<Record<string, string>>;
  credentials: Credentials;
}

function readSettings(dir: string): Pod['settings'] {
  const lines = readFileSync(join(dir, 'librdkafka.properties'), 'utf8').matchAll(/^([\w.-]+)=([^\n]*)/gm);
  return Object.fromEntries(Array.from(lines, ([, key = '', value]) => [key, value]));
}

const fileAt = (path: string | undefined) => path && readFileSync(path, 'utf8');

function saslIn(settings: Pod['settings']): Sasl {
  const mechanism = settings['sasl.mechanism'] as Sasl['mechanism'];
  if (mechanism !== 'OAUTHBEARER')
    return { mechanism, username: settings['sasl.username'] ?? '', password: settings['sasl.password'] ?? '' };
  const oauth = (key: string) => settings[`sasl.oauthbearer.${key}`];
  const pairs = oauth('extensions')?.matchAll(/(\w+)=((?:\\.|[^,])*)/g) ?? [];
  return {
    ...{ mechanism, username: oauth('client.id') ?? '', password: oauth('client.secret') ?? '' },
    ...{ tokenUrl: oauth('token.endpoint.url'), scope: oauth('scope'), tokenCa: fileAt(settings['https.ca.location']) },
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
    return { variables: {}, settings: {}, credentials: {} };
  const settings = dir ? readSettings(dir) : {};
  return { variables, settings, credentials: credentialsIn(settings) };
}

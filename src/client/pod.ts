/** What the operator gives a pod: its variables, and librdkafka's file, which holds the credentials and the user's settings. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Credentials } from '../api/security.ts';

export interface Pod {
  variables: NodeJS.ProcessEnv;
  settings: Partial<Record<string, string>>;
  credentials: Credentials;
}

function readSettings(dir: string): Pod['settings'] {
  const lines = readFileSync(join(dir, 'librdkafka.properties'), 'utf8').matchAll(/^([\w.-]+)=([^\n]*)/gm);
  return Object.fromEntries(Array.from(lines, ([, key = '', value]) => [key, value]));
}

function credentialsIn(settings: Pod['settings']): Credentials {
  const file = (key: string) => settings[key] && readFileSync(settings[key], 'utf8');
  const [cert, key] = [file('ssl.certificate.location'), file('ssl.key.location')];
  const {
    'security.protocol': protocol = '',
    'sasl.username': username = '',
    'sasl.password': password = '',
  } = settings;
  const mechanism = settings['sasl.mechanism'] as NonNullable<Credentials['sasl']>['mechanism'];
  return {
    ...(protocol.endsWith('SSL') && {
      tls: { ca: file('ssl.ca.location'), ...(cert && key && { client: { cert, key } }) },
    }),
    ...(protocol.startsWith('SASL') && { sasl: { mechanism, username, password } }),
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

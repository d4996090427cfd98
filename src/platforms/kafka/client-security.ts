/** The settings and files with which a pod's client reaches a secured cluster. `kafka.admin` plays no part here. */
import type { Credentials, Login } from '../../api/security.ts';
import { CONFIG_DIR } from '../../plan/children/client-files.ts';
import type { Client } from './profiles.ts';
import type { Settings } from '../../plan/settings.ts';

export const needsSecret = ({ tls, sasl }: Login = {}) => Boolean(tls?.ca ?? tls?.client ?? sasl);

/** What the spec alone decides. None of it is secret. */
export function protocolSettings({ tls, sasl }: Login, client: Client): Settings {
  if (!tls && !sasl) return {};
  const protocol = `${sasl ? 'SASL_' : ''}${tls ? 'SSL' : 'PLAINTEXT'}`;
  const trust: Settings =
    client === 'java'
      ? { 'ssl.truststore.type': 'PEM', 'ssl.truststore.location': `${CONFIG_DIR}/ca.crt` }
      : { 'ssl.ca.location': `${CONFIG_DIR}/ca.crt` };
  const identity: Settings =
    client === 'java'
      ? { 'ssl.keystore.type': 'PEM' }
      : { 'ssl.certificate.location': `${CONFIG_DIR}/tls.crt`, 'ssl.key.location': `${CONFIG_DIR}/tls.key` };
  return {
    'security.protocol': protocol,
    ...(tls?.ca && trust),
    ...(tls?.client && identity),
    ...(sasl && { 'sasl.mechanism': sasl.mechanism }),
  };
}

const quotedForJaas = (text: string) => `"${text.replace(/["\\]/g, '\\$&')}"`;

function jaas({ mechanism, username, password }: NonNullable<Credentials['sasl']>): string {
  const module = mechanism === 'PLAIN' ? 'plain.PlainLoginModule' : 'scram.ScramLoginModule';
  return `org.apache.kafka.common.security.${module} required username=${quotedForJaas(username)} password=${quotedForJaas(password)};`;
}

/** Java's key is inline because older clients refuse a key file that has no password. */
export function secretSettings({ tls, sasl }: Credentials, client: Client): Settings {
  if (client === 'librdkafka')
    return { ...(sasl && { 'sasl.username': sasl.username, 'sasl.password': sasl.password }) };
  return {
    ...(tls?.client && { 'ssl.keystore.certificate.chain': tls.client.cert, 'ssl.keystore.key': tls.client.key }),
    ...(sasl && { 'sasl.jaas.config': jaas(sasl) }),
  };
}

/**
 * The settings, files and variables with which a pod's client reaches a secured cluster. The credentials in
 * `kafka.admin` are only for the operator, so they are never used here.
 */
import type { Credentials, Login } from '../../../api/security.ts';
import type { Spec } from '../../../api/spec.ts';
import type { ConfigValues } from '../../../model/config-values.ts';
import type { EnvVariables } from '../../../model/driver-policy.ts';
import { certificateFiles, CONFIG_DIR } from '../../../plan/children/client-files.ts';
import { saslFiles, saslSettings, saslVariables, secretSaslSettings } from './client-sasl.ts';
import type { ClientFlavor } from './profiles.ts';

const pathOf = (file: string) => `${CONFIG_DIR}/${file}`;

/** Whether the client files contain anything that was read from a Secret. */
export const needsSecret = ({ kafka }: Spec) =>
  Boolean(kafka?.tls?.ca ?? kafka?.tls?.client ?? kafka?.sasl ?? kafka?.bootstrapServersFrom);

const protocolOf = ({ tls, sasl }: Login) => `${sasl ? 'SASL_' : ''}${tls ? 'SSL' : 'PLAINTEXT'}`;

/** The security settings that follow from the spec alone. None of them is secret. */
export function protocolSettings({ tls, sasl }: Login, client: ClientFlavor): ConfigValues {
  if (!tls && !sasl) return {};
  const trust: ConfigValues =
    client === 'java'
      ? { 'ssl.truststore.type': 'PEM', 'ssl.truststore.location': pathOf('ca.crt') }
      : { 'ssl.ca.location': pathOf('ca.crt') };
  const identity: ConfigValues =
    client === 'java'
      ? { 'ssl.keystore.type': 'PEM' }
      : { 'ssl.certificate.location': pathOf('tls.crt'), 'ssl.key.location': pathOf('tls.key') };
  return {
    'security.protocol': protocolOf({ tls, sasl }),
    ...(tls?.ca && trust),
    ...(tls?.client && identity),
    ...(sasl && saslSettings(sasl, client)),
  };
}

/**
 * The settings whose values come from Secrets. Java's private key is given inline, because older clients refuse a key
 * file that has no password.
 */
export function secretSettings({ servers, tls, sasl }: Credentials, client: ClientFlavor): ConfigValues {
  const identity = client === 'java' ? tls?.client : undefined;
  return {
    ...(identity && { 'ssl.keystore.certificate.chain': identity.cert, 'ssl.keystore.key': identity.key }),
    ...(sasl && secretSaslSettings(sasl, client)),
    ...(servers !== undefined && { 'bootstrap.servers': servers }),
  };
}

/** The files that the Secret contains in addition to the two properties files. */
export function secretFiles(credentials: Credentials): Record<string, string> {
  const { servers, tls, sasl } = credentials;
  return {
    ...certificateFiles(credentials),
    ...(tls?.client && { 'keystore.pem': tls.client.key + tls.client.cert }),
    ...(servers !== undefined && { 'bootstrap-servers': servers }),
    ...(sasl && saslFiles(sasl)),
  };
}

/** The security settings as environment variables, for applications that load no properties file. */
export function securityVariables({ tls, sasl }: Login): EnvVariables {
  return {
    OCG_SECURITY_PROTOCOL: protocolOf({ tls, sasl }),
    ...(tls?.ca && { OCG_TLS_CA_FILE: pathOf('ca.crt') }),
    ...(tls?.client && {
      OCG_TLS_CERT_FILE: pathOf('tls.crt'),
      OCG_TLS_KEY_FILE: pathOf('tls.key'),
      OCG_TLS_KEYSTORE_FILE: pathOf('keystore.pem'),
    }),
    ...(sasl && saslVariables(sasl)),
  };
}

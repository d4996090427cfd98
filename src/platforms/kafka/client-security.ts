/** The settings, files and variables with which a pod's client reaches a secured cluster. `kafka.admin` plays no part here. */
import type { Credentials, Login, Sasl, SaslSpec } from '../../api/security.ts';
import type { Spec } from '../../api/spec.ts';
import { certificateFiles, CONFIG_DIR } from '../../plan/children/client-files.ts';
import type { Variables } from '../../plan/platform.ts';
import type { Settings } from '../../plan/settings.ts';
import type { Client } from './profiles.ts';

const SECURITY = 'org.apache.kafka.common.security';
const OAUTH_HANDLER = `${SECURITY}.oauthbearer.OAuthBearerLoginCallbackHandler`;
const pathOf = (file: string) => `${CONFIG_DIR}/${file}`;

export const needsSecret = ({ kafka }: Spec) =>
  Boolean(kafka?.tls?.ca ?? kafka?.tls?.client ?? kafka?.sasl ?? kafka?.bootstrapServersFrom);

const protocolOf = ({ tls, sasl }: Login) => `${sasl ? 'SASL_' : ''}${tls ? 'SSL' : 'PLAINTEXT'}`;

/** As librdkafka reads them. */
const listOf = (extensions: SaslSpec['extensions'] = {}) =>
  Object.entries(extensions)
    .map((pair) => pair.join('=').replace(/[,\\]/g, '\\$&'))
    .join();

function oauthSettings({ tokenUrl, scope, extensions, tokenCa }: SaslSpec, client: Client): Settings {
  if (tokenUrl === undefined) return {};
  const url = { 'sasl.oauthbearer.token.endpoint.url': tokenUrl };
  if (client === 'java') return { ...url, 'sasl.login.callback.handler.class': OAUTH_HANDLER };
  const pairs = listOf(extensions);
  return {
    ...url,
    'sasl.oauthbearer.method': 'oidc',
    ...(scope && { 'sasl.oauthbearer.scope': scope }),
    ...(pairs && { 'sasl.oauthbearer.extensions': pairs }),
    ...(tokenCa && { 'https.ca.location': pathOf('token-ca.crt') }),
  };
}

/** What the spec alone decides. None of it is secret. */
export function protocolSettings({ tls, sasl }: Login, client: Client): Settings {
  if (!tls && !sasl) return {};
  const trust: Settings =
    client === 'java'
      ? { 'ssl.truststore.type': 'PEM', 'ssl.truststore.location': pathOf('ca.crt') }
      : { 'ssl.ca.location': pathOf('ca.crt') };
  const identity: Settings =
    client === 'java'
      ? { 'ssl.keystore.type': 'PEM' }
      : { 'ssl.certificate.location': pathOf('tls.crt'), 'ssl.key.location': pathOf('tls.key') };
  return {
    'security.protocol': protocolOf({ tls, sasl }),
    ...(tls?.ca && trust),
    ...(tls?.client && identity),
    ...(sasl && { 'sasl.mechanism': sasl.mechanism, ...oauthSettings(sasl, client) }),
  };
}

function jaas({ mechanism, username, password, scope, extensions = {}, tokenCa }: Sasl): string {
  const oauth = {
    ...{ clientId: username, clientSecret: password, ...(scope && { scope }) },
    ...Object.fromEntries(Object.entries(extensions).map(([name, value]) => [`extension_${name}`, value])),
    ...(tokenCa !== undefined && { 'ssl.truststore.type': 'PEM', 'ssl.truststore.location': pathOf('token-ca.crt') }),
  };
  const [module, options] =
    mechanism === 'OAUTHBEARER'
      ? ['oauthbearer.OAuthBearer', oauth]
      : [mechanism === 'PLAIN' ? 'plain.Plain' : 'scram.Scram', { username, password }];
  // JAAS reads an octal escape as its character. Spring would take a plain `${` for a placeholder.
  const quoted = (value: string) => value.replace(/["\\]/g, '\\$&').replaceAll('$', '\\044');
  const pairs = Object.entries(options).map(([name, value]) => `${name}="${quoted(value)}"`);
  return `${SECURITY}.${module}LoginModule required ${pairs.join(' ')};`;
}

/** Java's key is inline because older clients refuse a key file that has no password. */
export function secretSettings({ servers, tls, sasl }: Credentials, client: Client): Settings {
  const [user, secret] =
    sasl?.mechanism === 'OAUTHBEARER'
      ? ['oauthbearer.client.id', 'oauthbearer.client.secret']
      : ['username', 'password'];
  const own: Settings =
    client === 'librdkafka'
      ? { ...(sasl && { [`sasl.${user}`]: sasl.username, [`sasl.${secret}`]: sasl.password }) }
      : {
          ...(tls?.client && { 'ssl.keystore.certificate.chain': tls.client.cert, 'ssl.keystore.key': tls.client.key }),
          ...(sasl && { 'sasl.jaas.config': jaas(sasl) }),
        };
  return { ...own, ...(servers !== undefined && { 'bootstrap.servers': servers }) };
}

/** Beside the two properties files. */
export function secretFiles(credentials: Credentials): Record<string, string> {
  const { servers, tls, sasl } = credentials;
  return {
    ...certificateFiles(credentials),
    ...(tls?.client && { 'keystore.pem': tls.client.key + tls.client.cert }),
    ...(servers !== undefined && { 'bootstrap-servers': servers }),
    ...(sasl && { username: sasl.username, password: sasl.password, 'jaas-config': jaas(sasl) }),
    ...(sasl?.tokenCa !== undefined && { 'token-ca.crt': sasl.tokenCa }),
  };
}

/** For applications that load no properties file. */
export function securityVariables({ tls, sasl }: Login): Variables {
  return {
    OCG_SECURITY_PROTOCOL: protocolOf({ tls, sasl }),
    ...(tls?.ca && { OCG_TLS_CA_FILE: pathOf('ca.crt') }),
    ...(tls?.client && {
      OCG_TLS_CERT_FILE: pathOf('tls.crt'),
      OCG_TLS_KEY_FILE: pathOf('tls.key'),
      OCG_TLS_KEYSTORE_FILE: pathOf('keystore.pem'),
    }),
    ...(sasl && {
      OCG_SASL_MECHANISM: sasl.mechanism,
      OCG_SASL_USERNAME: { file: 'username' },
      OCG_SASL_PASSWORD: { file: 'password' },
      OCG_SASL_JAAS_CONFIG: { file: 'jaas-config' },
    }),
    ...(sasl?.tokenUrl && { OCG_SASL_TOKEN_URL: sasl.tokenUrl }),
    ...(sasl?.scope && { OCG_SASL_SCOPE: sasl.scope }),
    ...(sasl?.extensions && { OCG_SASL_EXTENSIONS: listOf(sasl.extensions) }),
    ...(sasl?.tokenCa && { OCG_SASL_TOKEN_CA_FILE: pathOf('token-ca.crt') }),
  };
}

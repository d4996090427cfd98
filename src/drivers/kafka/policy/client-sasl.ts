/** The settings, files and variables that each SASL mechanism needs in a pod, for Java's client and for librdkafka. */
import {
  saslMechanismOf,
  type OAuthCredentials,
  type OAuthMechanism,
  type SaslCredentials,
} from '../../../api/sasl.ts';
import type { SaslSpec, SecretEntry } from '../../../api/security.ts';
import type { ConfigValues } from '../../../model/config-values.ts';
import type { EnvVariables } from '../../../model/driver-policy.ts';
import { CONFIG_DIR } from '../../../plan/children/client-files.ts';
import type { ClientFlavor } from './profiles.ts';

const JAVA_PACKAGE = 'org.apache.kafka.common.security';
const JAVA_OAUTH_HANDLER = `${JAVA_PACKAGE}.oauthbearer.OAuthBearerLoginCallbackHandler`;
const TOKEN_CA_FILE = 'token-ca.crt';
const TOKEN_CA_PATH = `${CONFIG_DIR}/${TOKEN_CA_FILE}`;

/** Writes SASL extensions as librdkafka reads them: `name=value` pairs between commas, with backslash escapes. */
function extensionList(extensions: Record<string, string> = {}): string {
  return Object.entries(extensions)
    .map((pair) => pair.join('=').replace(/[,\\]/g, '\\$&'))
    .join();
}

function oauthSettings(oauth: OAuthMechanism<SecretEntry>, client: ClientFlavor): ConfigValues {
  const url = { 'sasl.oauthbearer.token.endpoint.url': oauth.tokenUrl };
  if (client === 'java') return { ...url, 'sasl.login.callback.handler.class': JAVA_OAUTH_HANDLER };
  const extensions = extensionList(oauth.extensions);
  return {
    ...url,
    'sasl.oauthbearer.method': 'oidc',
    ...(oauth.scope && { 'sasl.oauthbearer.scope': oauth.scope }),
    ...(extensions && { 'sasl.oauthbearer.extensions': extensions }),
    ...(oauth.tokenCa && { 'https.ca.location': TOKEN_CA_PATH }),
  };
}

/** The settings that the spec alone decides. None of them is secret. */
export function saslSettings(spec: SaslSpec, client: ClientFlavor): ConfigValues {
  const sasl = saslMechanismOf(spec);
  return {
    'sasl.mechanism': sasl.mechanism,
    ...(sasl.mechanism === 'OAUTHBEARER' && oauthSettings(sasl, client)),
  };
}

function oauthJaasOptions({ username, password, scope, extensions = {}, tokenCa }: OAuthCredentials): ConfigValues {
  return {
    clientId: username,
    clientSecret: password,
    ...(scope && { scope }),
    ...Object.fromEntries(Object.entries(extensions).map(([name, value]) => [`extension_${name}`, value])),
    ...(tokenCa !== undefined && { 'ssl.truststore.type': 'PEM', 'ssl.truststore.location': TOKEN_CA_PATH }),
  };
}

function jaasLine(loginModule: string, options: ConfigValues): string {
  // `$` is written as an octal escape, which JAAS decodes, because Spring would treat a plain `${` as a placeholder.
  const escape = (value: string) => value.replace(/["\\]/g, '\\$&').replaceAll('$', '\\044');
  const pairs = Object.entries(options).map(([name, value]) => `${name}="${escape(value)}"`);
  return `${JAVA_PACKAGE}.${loginModule} required ${pairs.join(' ')};`;
}

function jaasConfig(sasl: SaslCredentials): string {
  const { username, password } = sasl;
  switch (sasl.mechanism) {
    case 'PLAIN':
      return jaasLine('plain.PlainLoginModule', { username, password });
    case 'SCRAM-SHA-256':
    case 'SCRAM-SHA-512':
      return jaasLine('scram.ScramLoginModule', { username, password });
    case 'OAUTHBEARER':
      return jaasLine('oauthbearer.OAuthBearerLoginModule', oauthJaasOptions(sasl));
  }
}

/** The settings that contain the password. */
export function secretSaslSettings(sasl: SaslCredentials, client: ClientFlavor): ConfigValues {
  if (client === 'java') return { 'sasl.jaas.config': jaasConfig(sasl) };
  switch (sasl.mechanism) {
    case 'PLAIN':
    case 'SCRAM-SHA-256':
    case 'SCRAM-SHA-512':
      return { 'sasl.username': sasl.username, 'sasl.password': sasl.password };
    case 'OAUTHBEARER':
      return { 'sasl.oauthbearer.client.id': sasl.username, 'sasl.oauthbearer.client.secret': sasl.password };
  }
}

export function saslFiles(sasl: SaslCredentials): Record<string, string> {
  return {
    username: sasl.username,
    password: sasl.password,
    'jaas-config': jaasConfig(sasl),
    ...(sasl.mechanism === 'OAUTHBEARER' && sasl.tokenCa !== undefined && { [TOKEN_CA_FILE]: sasl.tokenCa }),
  };
}

function oauthVariables({ tokenUrl, scope, extensions, tokenCa }: OAuthMechanism<SecretEntry>): EnvVariables {
  return {
    OCG_SASL_TOKEN_URL: tokenUrl,
    ...(scope && { OCG_SASL_SCOPE: scope }),
    ...(extensions && { OCG_SASL_EXTENSIONS: extensionList(extensions) }),
    ...(tokenCa && { OCG_SASL_TOKEN_CA_FILE: TOKEN_CA_PATH }),
  };
}

export function saslVariables(spec: SaslSpec): EnvVariables {
  const sasl = saslMechanismOf(spec);
  return {
    OCG_SASL_MECHANISM: sasl.mechanism,
    OCG_SASL_USERNAME: { file: 'username' },
    OCG_SASL_PASSWORD: { file: 'password' },
    OCG_SASL_JAAS_CONFIG: { file: 'jaas-config' },
    ...(sasl.mechanism === 'OAUTHBEARER' && oauthVariables(sasl)),
  };
}

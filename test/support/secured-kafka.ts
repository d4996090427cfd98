import { createPrivateKey } from 'node:crypto';
import { startKafka } from '../../sandbox/kafka.ts';
import { freePort } from '../../sandbox/ports.ts';
import { authority, certificate } from './certificates.ts';
import { startTokenServer } from './token-server.ts';

export const PASSWORD = 'a "quoted" \\back\\slash; é${HOME}#';
export const CLIENT_SECRET = 'c1ient+s3cret/=';

const jaas = (module, options = '') => `org.apache.kafka.common.security.${module} required ${options};`;

/** Tests expect these addresses to stay out of the operator's log, where an earlier test's server may have left one. */
async function unloggedAddress() {
  const address = `127.0.0.1:${await freePort()}`;
  return sandbox.operator?.logs().includes(address) ? unloggedAddress() : address;
}

/** One broker with a listener of each kind, and Kafka's own authorizer. Its plain listener may do anything. */
export async function startSecuredKafka() {
  const ca = await authority('Test');
  const server = await certificate(ca, '127.0.0.1');
  const tokens = await startTokenServer(ca, 'client', CLIENT_SECRET, 15);
  const protocols = { TLS: 'SSL', MUTUAL: 'SSL', SASL: 'SASL_SSL', CLEAR: 'SASL_PLAINTEXT', OAUTH: 'SASL_SSL' };
  const addresses = {};
  for (const name of Object.keys(protocols)) addresses[name] = await unloggedAddress();
  const logins = ['sasl', 'clear'].flatMap((listener) => [
    [
      `listener.name.${listener}.plain.sasl.jaas.config`,
      jaas('plain.PlainLoginModule', `user_plain=${JSON.stringify(PASSWORD)}`),
    ],
    ...[256, 512].map((bits) => [
      `listener.name.${listener}.scram-sha-${bits}.sasl.jaas.config`,
      jaas('scram.ScramLoginModule'),
    ]),
  ]);
  const join = (first, entries, separator) =>
    [first, ...Object.entries(entries).map((entry) => entry.join(separator))].join();
  const oauth = Object.entries({
    'sasl.jaas.config': jaas('oauthbearer.OAuthBearerLoginModule'),
    'sasl.server.callback.handler.class':
      'org.apache.kafka.common.security.oauthbearer.OAuthBearerValidatorCallbackHandler',
    // So that it is the token's expiry that ends a login.
    'connections.max.reauth.ms': 3600_000,
  }).map(([key, value]) => [`listener.name.oauth.oauthbearer.${key}`, value]);
  const kafka = await startKafka({
    flags: [`-Dorg.apache.kafka.sasl.oauthbearer.allowed.urls=${tokens.keysUrl}`],
    config: (_, defaults) => ({
      listeners: join(defaults.listeners, addresses, '://'),
      'listener.security.protocol.map': join(defaults['listener.security.protocol.map'], protocols, ':'),
      'ssl.keystore.type': 'PEM',
      'ssl.keystore.key': createPrivateKey(server.key).export({ type: 'pkcs8', format: 'pem' }),
      'ssl.keystore.certificate.chain': server.cert,
      'ssl.truststore.type': 'PEM',
      'ssl.truststore.certificates': ca.cert,
      'listener.name.mutual.ssl.client.auth': 'required',
      'ssl.principal.mapping.rules': 'RULE:^.*CN=([a-z]+).*$/$1/',
      'sasl.enabled.mechanisms': 'PLAIN,SCRAM-SHA-256,SCRAM-SHA-512',
      'listener.name.clear.sasl.enabled.mechanisms': 'PLAIN,SCRAM-SHA-256',
      'listener.name.oauth.sasl.enabled.mechanisms': 'OAUTHBEARER',
      'sasl.oauthbearer.jwks.endpoint.url': tokens.keysUrl,
      'sasl.oauthbearer.expected.audience': 'kafka',
      'sasl.oauthbearer.expected.issuer': 'test',
      'sasl.oauthbearer.clock.skew.seconds': 0,
      ...Object.fromEntries([...logins, ...oauth]),
      // Logins expire, as they do on hosted clusters.
      'connections.max.reauth.ms': 5000,
      'authorizer.class.name': 'org.apache.kafka.metadata.authorizer.StandardAuthorizer',
      'super.users': 'User:ANONYMOUS;User:plain;User:scram;User:client',
    }),
  });
  return { ...kafka, ca, addresses, tokens, stop: () => kafka.stop().finally(tokens.stop) };
}

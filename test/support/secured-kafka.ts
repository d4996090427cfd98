import { createPrivateKey } from 'node:crypto';
import { startKafka } from '../../sandbox/kafka.ts';
import { freePort } from '../../sandbox/ports.ts';
import { authority, certificate } from './certificates.ts';

export const PASSWORD = 'a "quoted" \\back\\slash; é${HOME}#';

const jaas = (module, options = '') => `org.apache.kafka.common.security.${module} required ${options};`;

/** One broker with a listener of each kind, and Kafka's own authorizer. Its plain listener may do anything. */
export async function startSecuredKafka() {
  const ca = await authority('Test');
  const server = await certificate(ca, '127.0.0.1');
  const protocols = { TLS: 'SSL', MUTUAL: 'SSL', SASL: 'SASL_SSL', CLEAR: 'SASL_PLAINTEXT' };
  const addresses = {};
  for (const name of Object.keys(protocols)) addresses[name] = `127.0.0.1:${await freePort()}`;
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
  const kafka = await startKafka({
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
      ...Object.fromEntries(logins),
      // Logins expire, as they do on hosted clusters.
      'connections.max.reauth.ms': 5000,
      'authorizer.class.name': 'org.apache.kafka.metadata.authorizer.StandardAuthorizer',
      'super.users': 'User:ANONYMOUS;User:plain;User:scram;User:client',
    }),
  });
  return { ...kafka, ca, addresses };
}

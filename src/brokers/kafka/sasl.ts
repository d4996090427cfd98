/** Logs in with kafkajs' mechanisms. Its own handshake would drop the reason for a refusal. */
import plain, { type AuthenticationProvider } from 'kafkajs/src/broker/saslAuthenticator/plain.js';
import scram256 from 'kafkajs/src/broker/saslAuthenticator/scram256.js';
import scram512 from 'kafkajs/src/broker/saslAuthenticator/scram512.js';
import type { Credentials } from '../../api/security.ts';
import { BrokerError } from '../broker.ts';
import { bytes, decode, encode } from './codec.ts';
import { type Connection, mute } from './connection.ts';
import { Code } from './errors.ts';
import { SaslAuthenticate, SaslHandshake } from './protocol.ts';

type Sasl = NonNullable<Credentials['sasl']>;

const mechanisms: Record<Sasl['mechanism'], AuthenticationProvider> = {
  PLAIN: plain,
  'SCRAM-SHA-256': scram256,
  'SCRAM-SHA-512': scram512,
};

/** Kafka's own limit. A server that asked for more could keep the threads busy that all resources share. */
const maxIterations = 16_384;

const denied = (message: string) => new BrokerError('Denied', message);

async function agree(connection: Connection, mechanism: string): Promise<void> {
  const { errorCode, mechanisms: offered } = await connection.send(SaslHandshake, { mechanism });
  if (errorCode === Code.None) return;
  if (errorCode === Code.IllegalSaslState)
    throw denied("this listener does not use SASL: remove sasl, or use another listener's port");
  const known = Object.keys(mechanisms).filter((name) => offered.includes(name));
  throw denied(
    `this listener does not offer ${mechanism}: ${known.length > 0 ? `set sasl.mechanism to ${known.join(' or ')}` : 'use another listener'}`,
  );
}

export async function logIn(connection: Connection, sasl: Sasl): Promise<void> {
  await agree(connection, sasl.mechanism);
  let cut: unknown;
  const authenticator = mechanisms[sasl.mechanism](sasl)({
    logger: mute,
    // kafkajs puts a length before each token, and expects one.
    async saslAuthenticate({ request, response }) {
      const token = decode(bytes, await request.encode(), false);
      const answer = await connection.send(SaslAuthenticate, { token }).catch((error: unknown) => {
        throw (cut = error);
      });
      if (answer.errorCode !== Code.None) throw new Error('the login is refused');
      const parsed = await response.parse(await response.decode(encode(bytes, answer.token, false)));
      if (parseInt(parsed.i ?? '0') > maxIterations) throw new Error('too many iterations');
      return parsed;
    },
  });
  await authenticator.authenticate().catch(() => {
    // kafkajs reports a lost connection as a failed login too.
    if (cut instanceof Error) throw cut;
    throw denied(
      `Kafka refuses the ${sasl.mechanism} login of user "${sasl.username}": correct sasl.username, or the password in its Secret, which is read without a final line break`,
    );
  });
}

/** Logs in with kafkajs' mechanisms. Its own handshake would drop the reason for a refusal. */
import plain, { type AuthenticationProvider } from 'kafkajs/src/broker/saslAuthenticator/plain.js';
import scram256 from 'kafkajs/src/broker/saslAuthenticator/scram256.js';
import scram512 from 'kafkajs/src/broker/saslAuthenticator/scram512.js';
import { MECHANISMS, type OAuthCredentials, type PasswordMechanism, type SaslCredentials } from '../api/sasl.ts';
import { BrokerError } from '../model/broker-error.ts';
import { bytes, decode, encode, type Decoded } from './codec.ts';
import { Code } from './codes.ts';
import { mute, type Connection } from './connection.ts';
import type { Tokens } from './oauth.ts';
import { SaslAuthenticate, SaslHandshake } from './protocol.ts';

const mechanisms: Record<PasswordMechanism['mechanism'], AuthenticationProvider> = {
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
  const known = MECHANISMS.filter((name) => offered.includes(name));
  throw denied(
    `this listener does not offer ${mechanism}: ${known.length > 0 ? `set sasl.mechanism to ${known.join(' or ')}` : 'use another listener'}`,
  );
}

type Authenticate = (token: Buffer) => Promise<Decoded<typeof SaslAuthenticate.response>>;

/** RFC 7628. A broker that refuses the token answers with a challenge, and no error. */
async function bear(
  authenticate: Authenticate,
  { extensions }: OAuthCredentials,
  tokens: Tokens | undefined,
): Promise<number> {
  const pairs = Object.entries({ auth: `Bearer ${(await tokens?.get()) ?? ''}`, ...extensions }).map(
    (pair) => `${pair.join('=')}\x01`,
  );
  const answer = await authenticate(Buffer.from(`n,,\x01${pairs.join('')}\x01`));
  if (answer.errorCode === Code.None && answer.token.length === 0) return answer.sessionLifetimeMs || Infinity;
  tokens?.forget();
  throw denied(
    'Kafka refuses the token: correct sasl.scope or sasl.extensions, or the audience and issuer that the broker expects',
  );
}

/** Resolves to how long the login lasts. `version` is that of SaslAuthenticate. */
export async function logIn(
  connection: Connection,
  version: number,
  sasl: SaslCredentials,
  tokens: Tokens | undefined,
): Promise<number> {
  await agree(connection, sasl.mechanism);
  const authenticate: Authenticate = (token) => connection.send(SaslAuthenticate, { token }, version);
  if (sasl.mechanism === 'OAUTHBEARER') return bear(authenticate, sasl, tokens);
  let lastsMs = 0;
  let cut: unknown;
  const authenticator = mechanisms[sasl.mechanism](sasl)({
    logger: mute,
    // kafkajs puts a length before each token, and expects one.
    async saslAuthenticate({ request, response }) {
      const token = decode(bytes, await request.encode(), false);
      const answer = await authenticate(token).catch((error: unknown) => {
        throw (cut = error);
      });
      if (answer.errorCode !== Code.None) throw new Error('the login is refused');
      lastsMs = answer.sessionLifetimeMs;
      const parsed = await response.parse(await response.decode(encode(bytes, answer.token, false)));
      if (parseInt(parsed.i ?? '0') > maxIterations) throw new Error('too many iterations');
      return parsed;
    },
  });
  await authenticator.authenticate().catch(() => {
    // kafkajs reports a lost connection as a failed login too.
    if (cut instanceof Error) throw cut;
    throw denied(
      `Kafka refuses the ${sasl.mechanism} login: correct the user, or the password in its Secret, which is read without a final line break`,
    );
  });
  return lastsMs || Infinity;
}

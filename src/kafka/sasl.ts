/**
 * Authenticates a connection with SASL. PLAIN and SCRAM use the mechanisms of kafkajs, but not its handshake, which
 * would drop the reason for a refusal.
 */
import plain, { type AuthenticationProvider } from 'kafkajs/src/broker/saslAuthenticator/plain.js';
import scram256 from 'kafkajs/src/broker/saslAuthenticator/scram256.js';
import scram512 from 'kafkajs/src/broker/saslAuthenticator/scram512.js';
import { MECHANISMS, type OAuthCredentials, type PasswordMechanism, type SaslCredentials } from '../api/sasl.ts';
import { BrokerError } from '../model/broker-error.ts';
import { silentLogger, type KafkaChannel } from './channel.ts';
import { bytes, decode, encode, type Decoded } from './codec.ts';
import { ErrorCode } from './error-codes.ts';
import type { OAuthTokenCache } from './oauth.ts';
import { SaslAuthenticate, SaslHandshake } from './protocol.ts';

const mechanisms: Record<PasswordMechanism['mechanism'], AuthenticationProvider> = {
  PLAIN: plain,
  'SCRAM-SHA-256': scram256,
  'SCRAM-SHA-512': scram512,
};

/** This is Kafka's own limit. A server that asked for more could occupy the threads that all resources share. */
const MAX_SCRAM_ITERATIONS = 16_384;

const denied = (message: string) => new BrokerError('Denied', message);

async function negotiateMechanism(connection: KafkaChannel, mechanism: string): Promise<void> {
  const { errorCode, mechanisms: offered } = await connection.send(SaslHandshake, { mechanism });
  if (errorCode === ErrorCode.None) return;
  if (errorCode === ErrorCode.IllegalSaslState)
    throw denied("this listener does not use SASL: remove sasl, or use another listener's port");
  const usable = MECHANISMS.filter((name) => offered.includes(name));
  const cure = usable.length > 0 ? `set sasl.mechanism to ${usable.join(' or ')}` : 'use another listener';
  throw denied(`this listener does not offer ${mechanism}: ${cure}`);
}

type Authenticate = (token: Buffer) => Promise<Decoded<typeof SaslAuthenticate.response>>;

/** Logs in with OAUTHBEARER (RFC 7628). A broker that refuses the token responds with a challenge and no error code. */
async function sendBearerToken(
  authenticate: Authenticate,
  { extensions }: OAuthCredentials,
  tokens: OAuthTokenCache | undefined,
): Promise<number> {
  const token = (await tokens?.get()) ?? '';
  const pairs = Object.entries({ auth: `Bearer ${token}`, ...extensions }).map((pair) => `${pair.join('=')}\x01`);
  const result = await authenticate(Buffer.from(`n,,\x01${pairs.join('')}\x01`));
  if (result.errorCode === ErrorCode.None && result.token.length === 0) return result.sessionLifetimeMs || Infinity;
  tokens?.forget();
  throw denied(
    'Kafka refuses the token: correct sasl.scope or sasl.extensions, or the audience and issuer that the broker expects',
  );
}

/**
 * Logs in, and resolves to the lifetime of the SASL session in milliseconds, which is `Infinity` if the broker sets
 * none. `version` is the negotiated version of SaslAuthenticate.
 */
export async function logIn(
  connection: KafkaChannel,
  version: number,
  sasl: SaslCredentials,
  tokens: OAuthTokenCache | undefined,
): Promise<number> {
  await negotiateMechanism(connection, sasl.mechanism);
  const authenticate: Authenticate = (token) => connection.send(SaslAuthenticate, { token }, version);
  if (sasl.mechanism === 'OAUTHBEARER') return sendBearerToken(authenticate, sasl, tokens);
  let lifetimeMs = 0;
  let connectionError: unknown;
  const authenticator = mechanisms[sasl.mechanism](sasl)({
    logger: silentLogger,
    // kafkajs puts a length before each token that it sends, and expects a length before each that it receives.
    async saslAuthenticate({ request, response }) {
      const token = decode(bytes, await request.encode(), false);
      const result = await authenticate(token).catch((error: unknown) => {
        connectionError = error;
        throw error;
      });
      if (result.errorCode !== ErrorCode.None) throw new Error('the login is refused');
      lifetimeMs = result.sessionLifetimeMs;
      const parsed = await response.parse(await response.decode(encode(bytes, result.token, false)));
      // In SCRAM, `i` is the iteration count that the server asks for.
      if (parseInt(parsed.i ?? '0') > MAX_SCRAM_ITERATIONS) throw new Error('too many iterations');
      return parsed;
    },
  });
  await authenticator.authenticate().catch(() => {
    // kafkajs reports a lost connection as a failed login too.
    if (connectionError instanceof Error) throw connectionError;
    throw denied(
      `Kafka refuses the ${sasl.mechanism} login: correct the user, or the password in its Secret, which is read without a final line break`,
    );
  });
  return lifetimeMs || Infinity;
}

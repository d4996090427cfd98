/** Tokens for the roles of a test, and the settings with which a Pulsar broker accepts them. */
import { createHmac, randomBytes } from 'node:crypto';

const key = randomBytes(32);

export const TOKEN_AUTHENTICATION = {
  authenticationEnabled: true,
  authorizationEnabled: true,
  authenticationProviders: 'org.apache.pulsar.broker.authentication.AuthenticationProviderToken',
  tokenSecretKey: `data:;base64,${key.toString('base64')}`,
};

export function tokenOf(role) {
  const claims = [{ alg: 'HS256' }, { sub: role }]
    .map((it) => Buffer.from(JSON.stringify(it)).toString('base64url'))
    .join('.');
  return `${claims}.${createHmac('sha256', key).update(claims).digest('base64url')}`;
}

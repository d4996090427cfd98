/** The APIs that set up a connection: version negotiation and SASL authentication. */
import { array, bytes, int16, int64, since, string, struct } from '../codec.ts';
import { api, errorFields, list } from './api.ts';

export const ApiVersions = api({
  name: 'ApiVersions',
  key: 18,
  versions: [0, 0],
  request: struct({}),
  response: struct({ errorCode: int16, apis: list({ key: int16, min: int16, max: int16 }) }),
});

export const SaslHandshake = api({
  name: 'SaslHandshake',
  key: 17,
  versions: [1, 1],
  request: struct({ mechanism: string }),
  response: struct({ errorCode: int16, mechanisms: array(string) }),
});

export const SaslAuthenticate = api({
  name: 'SaslAuthenticate',
  key: 36,
  versions: [0, 1],
  request: struct({ token: bytes }),
  response: struct({ ...errorFields, token: bytes, sessionLifetimeMs: since(1, int64, 0) }),
});

import { array, bytes, int16, int64, string, struct } from '../codec.ts';
import { api, list, outcome } from './api.ts';

export const ApiVersions = api({
  name: 'ApiVersions',
  key: 18,
  version: 0,
  flexible: false,
  request: struct({}),
  response: struct({ errorCode: int16, apis: list({ key: int16, min: int16, max: int16 }) }),
});

export const SaslHandshake = api({
  name: 'SaslHandshake',
  key: 17,
  version: 1,
  flexible: false,
  request: struct({ mechanism: string }),
  response: struct({ errorCode: int16, mechanisms: array(string) }),
});

export const SaslAuthenticate = api({
  name: 'SaslAuthenticate',
  key: 36,
  version: 1,
  flexible: false,
  request: struct({ token: bytes }),
  response: struct({ ...outcome, token: bytes, sessionLifetimeMs: int64 }),
});

/** An OAuth server for one client, with the client credentials grant and short-lived JWTs. */
import { generateKeyPairSync, sign } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { certificate } from './certificates.ts';

const encoded = (part) => Buffer.from(JSON.stringify(part)).toString('base64url');

export async function startTokenServer(ca, client, secret, seconds) {
  const { publicKey, privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const dir = mkdtempSync(join(tmpdir(), 'tokens-'));
  writeFileSync(
    join(dir, 'keys'),
    JSON.stringify({ keys: [{ ...publicKey.export({ format: 'jwk' }), kid: '1', alg: 'RS256', use: 'sig' }] }),
  );
  const issued = [];

  const server = createServer(await certificate(ca, '127.0.0.1'), async (request, response) => {
    const form = new URLSearchParams(await text(request));
    const known = request.headers.authorization === `Basic ${Buffer.from(`${client}:${secret}`).toString('base64')}`;
    // As careless servers do, it echoes what it was sent.
    if (!known || form.get('grant_type') !== 'client_credentials')
      return response.writeHead(401).end(atob(request.headers.authorization.slice(6)));
    const [iat, scope] = [Math.floor(Date.now() / 1000), form.get('scope') ?? ''];
    const claims = { iss: 'test', sub: client, aud: scope.split(' '), scope, iat, exp: iat + seconds };
    const content = `${encoded({ alg: 'RS256', kid: '1', typ: 'JWT' })}.${encoded(claims)}`;
    const token = `${content}.${sign('sha256', Buffer.from(content), privateKey).toString('base64url')}`;
    issued.push({ token, expires: 1000 * claims.exp });
    response.writeHead(200, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ access_token: token, token_type: 'Bearer', expires_in: seconds }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `https://127.0.0.1:${server.address().port}/token`,
    keysUrl: `file:${join(dir, 'keys')}`,
    issued,
    stop() {
      server.close().closeAllConnections();
      rmSync(dir, { recursive: true });
    },
  };
}

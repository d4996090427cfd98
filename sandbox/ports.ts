import { randomInt } from 'node:crypto';
import getPort from 'get-port';

export const loopback = '127.0.0.1';

const given = new Set<number>();

/**
 * A free port that is never given twice. It lies below the ephemeral range, so that no outgoing connection takes it
 * while its server is down.
 */
export async function freePort(): Promise<number> {
  const candidates = Array.from({ length: 50 }, () => randomInt(15_000, 32_000));
  const port = await getPort({ host: loopback, port: candidates, exclude: given });
  given.add(port);
  return port;
}

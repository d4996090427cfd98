/** One HTTP exchange with an allowed address. It follows no redirect. */
import { once } from 'node:events';
import http, { type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import https, { type RequestOptions } from 'node:https';
import { isIP } from 'node:net';
import type { AddressRule } from '../api/allowed-addresses.ts';
import { BrokerError } from '../model/broker-error.ts';
import { forbidden, guardedLookup } from './socket.ts';

export interface Reply {
  status: number;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

export interface Exchange extends RequestOptions {
  allows: AddressRule;
  body?: string | undefined;
  mostMebibytes: number;
}

/** Rejects with the socket's own error, for `reasonOf`. */
export async function exchange(url: URL, { allows, body, mostMebibytes, ...options }: Exchange): Promise<Reply> {
  const secure = url.protocol === 'https:';
  const address = { host: url.hostname.replace(/^\[|\]$/g, ''), port: Number(url.port || (secure ? 443 : 80)) };
  // Node looks up no literal address.
  if (isIP(address.host) && !allows(address, address.host)) throw forbidden();
  const guarded = { ...options, autoSelectFamily: true, lookup: guardedLookup(address, allows) };
  const request = (secure ? https : http).request(url, guarded).end(body);
  // Once the response has begun, an error also surfaces there.
  request.on('error', () => undefined);
  const [response] = (await once(request, 'response')) as [IncomingMessage];

  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    if ((bytes += chunk.length) > mostMebibytes * 2 ** 20)
      throw new BrokerError(
        'Refused',
        `a reply is over ${mostMebibytes} MiB: check the URL, and the size of the topic`,
      );
    chunks.push(chunk);
  }
  return { status: response.statusCode ?? 0, headers: response.headers, body: Buffer.concat(chunks) };
}

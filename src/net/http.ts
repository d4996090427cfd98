/** Makes one HTTP request to an allowed address, with a limit on the response's size. It follows no redirect. */
import { once } from 'node:events';
import http, { type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import https, { type RequestOptions } from 'node:https';
import { isIP } from 'node:net';
import type { AddressRule } from '../api/allowed-addresses.ts';
import { BrokerError } from '../model/broker-error.ts';
import { forbiddenAddress, guardedLookup } from './socket.ts';

export interface HttpResponse {
  status: number;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

export interface HttpRequestOptions extends RequestOptions {
  allows: AddressRule;
  body?: string | undefined;
  /** The request fails if the response's body is larger than this. */
  maxMebibytes: number;
}

/** If the connection fails, this rejects with the socket's own error, which `endReasonOf` can classify. */
export async function httpRequest(
  url: URL,
  { allows, body, maxMebibytes, ...options }: HttpRequestOptions,
): Promise<HttpResponse> {
  const isHttps = url.protocol === 'https:';
  const address = { host: url.hostname.replace(/^\[|\]$/g, ''), port: Number(url.port || (isHttps ? 443 : 80)) };
  // Node does not call `lookup` for an IP address, so an IP address is checked here.
  if (isIP(address.host) && !allows(address, address.host)) throw forbiddenAddress();
  const guardedOptions = { ...options, autoSelectFamily: true, lookup: guardedLookup(address, allows) };
  const request = (isHttps ? https : http).request(url, guardedOptions).end(body);
  // Once the response has begun, an error also surfaces on the response, so this listener only prevents a crash.
  request.on('error', () => undefined);
  const [response] = (await once(request, 'response')) as [IncomingMessage];

  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > maxMebibytes * 2 ** 20) {
      throw new BrokerError('Refused', `a reply is over ${maxMebibytes} MiB: check the URL, and the size of the topic`);
    }
    chunks.push(chunk);
  }
  return { status: response.statusCode ?? 0, headers: response.headers, body: Buffer.concat(chunks) };
}

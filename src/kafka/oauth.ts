/**
 * Gets and caches tokens for SASL/OAUTHBEARER with OAuth's client credentials grant. Error messages contain nothing of
 * the token server's response but its status code.
 */
import { z } from 'zod';
import type { AddressRule } from '../api/allowed-addresses.ts';
import type { OAuthCredentials } from '../api/sasl.ts';
import { BrokerError } from '../model/broker-error.ts';
import { httpRequest } from '../net/http.ts';
import { endReasonOf, explainEndReason } from '../net/socket.ts';

const DEADLINE_MS = 3000;
/** A token is used only for this share of its lifetime, because a connection lasts no longer than its token. */
const USABLE_LIFETIME_SHARE = 0.5;
/** The lifetime that is assumed if the server states none. */
const DEFAULT_LIFETIME_SECONDS = 60;
const tokenResponse = z.object({
  access_token: z.string().regex(/^[!-~]+$/),
  expires_in: z.coerce.number().positive().catch(DEFAULT_LIFETIME_SECONDS),
});

async function requestToken({ username, password, tokenUrl, scope, tokenCa }: OAuthCredentials, allows: AddressRule) {
  const url = new URL(tokenUrl);
  const { status, body } = await httpRequest(url, {
    method: 'POST',
    allows,
    ca: tokenCa,
    agent: false,
    maxMebibytes: 1,
    signal: AbortSignal.timeout(DEADLINE_MS),
    // The id and secret are sent as the Java client and librdkafka send them, without the RFC's form encoding.
    auth: `${username}:${password}`,
    headers: { 'content-type': 'application/x-www-form-urlencoded', accept: 'application/json' },
    body: new URLSearchParams({ grant_type: 'client_credentials', ...(scope && { scope }) }).toString(),
  }).catch((error: unknown) => {
    if (error instanceof BrokerError) throw error;
    const { kind, fact, cure } = explainEndReason(endReasonOf(error as NodeJS.ErrnoException));
    // The standard cures are worded for a broker.
    const ownCure = cure.replace('tls.ca', 'sasl.tokenCa').replace('the broker', 'it');
    throw new BrokerError(kind, `the token server ${url.host} ${fact}: ${ownCure}, or correct sasl.tokenUrl`);
  });

  if (status >= 500 || status === 429)
    throw new BrokerError(
      'Unavailable',
      `the token server ${url.host} answers ${status}: wait, and check it if that lasts`,
    );
  try {
    return tokenResponse.parse(JSON.parse(status === 200 ? body.toString() : ''));
  } catch {
    throw new BrokerError(
      'Denied',
      `the token server ${url.host} gives no token (${status}): correct the client's id, its secret, sasl.scope or sasl.tokenUrl`,
    );
  }
}

/** Shares one token among all the connections to a cluster. */
export class OAuthTokenCache {
  readonly #request: () => ReturnType<typeof requestToken>;
  #latest: { token: Promise<string>; until: number } | undefined;

  constructor(sasl: OAuthCredentials, allows: AddressRule) {
    this.#request = () => requestToken(sasl, allows);
  }

  get(): Promise<string> {
    if (this.#latest && performance.now() < this.#latest.until) return this.#latest.token;
    const requestedAt = performance.now();
    const token = this.#request().then(({ access_token, expires_in }) => {
      latest.until = requestedAt + 1000 * expires_in * USABLE_LIFETIME_SHARE;
      return access_token;
    });
    // A pending or failed request is cached briefly too, so that many connections cause only one request.
    const latest = { token, until: requestedAt + DEADLINE_MS };
    this.#latest = latest;
    return token;
  }

  /** Drops the cached token. It is called when a broker has refused the token. */
  forget(): void {
    this.#latest = undefined;
  }
}

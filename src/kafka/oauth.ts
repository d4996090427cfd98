/** Gets tokens by OAuth's client credentials grant. Nothing of a reply but its status reaches a message. */
import { z } from 'zod';
import type { AddressRule } from '../api/allowed-addresses.ts';
import type { OAuthCredentials } from '../api/sasl.ts';
import { BrokerError } from '../model/broker-error.ts';
import { exchange } from '../net/http.ts';
import { endingOf, reasonOf } from '../net/socket.ts';

const DEADLINE_MS = 3000;
/** A connection lasts only as long as its token, so an old one is not worth using. */
const USED_FOR = 0.5;
const granted = z.object({
  access_token: z.string().regex(/^[!-~]+$/),
  expires_in: z.coerce.number().positive().catch(60),
});

async function request({ username, password, tokenUrl, scope, tokenCa }: OAuthCredentials, allows: AddressRule) {
  const url = new URL(tokenUrl);
  const { status, body } = await exchange(url, {
    ...{
      method: 'POST',
      allows,
      ca: tokenCa,
      agent: false,
      mostMebibytes: 1,
      signal: AbortSignal.timeout(DEADLINE_MS),
    },
    // As Java's client and librdkafka send them, without the form encoding that the RFC asks for.
    auth: `${username}:${password}`,
    headers: { 'content-type': 'application/x-www-form-urlencoded', accept: 'application/json' },
    body: new URLSearchParams({ grant_type: 'client_credentials', ...(scope && { scope }) }).toString(),
  }).catch((error: unknown) => {
    if (error instanceof BrokerError) throw error;
    const { kind, fact, cure } = endingOf(reasonOf(error as NodeJS.ErrnoException));
    throw new BrokerError(
      kind,
      `the token server ${url.host} ${fact}: ${cure.replace('tls.ca', 'sasl.tokenCa').replace('the broker', 'it')}, or correct sasl.tokenUrl`,
    );
  });

  if (status >= 500 || status === 429)
    throw new BrokerError(
      'Unavailable',
      `the token server ${url.host} answers ${status}: wait, and check it if that lasts`,
    );
  try {
    return granted.parse(JSON.parse(status === 200 ? body.toString() : ''));
  } catch {
    throw new BrokerError(
      'Denied',
      `the token server ${url.host} gives no token (${status}): correct the client's id, its secret, sasl.scope or sasl.tokenUrl`,
    );
  }
}

export class Tokens {
  readonly #request: () => ReturnType<typeof request>;
  #latest: { token: Promise<string>; until: number } | undefined;

  constructor(sasl: OAuthCredentials, allows: AddressRule) {
    this.#request = () => request(sasl, allows);
  }

  get(): Promise<string> {
    if (this.#latest && performance.now() < this.#latest.until) return this.#latest.token;
    const asked = performance.now();
    const token = this.#request().then(({ access_token, expires_in }) => {
      latest.until = asked + 1000 * expires_in * USED_FOR;
      return access_token;
    });
    // A failure is remembered for a moment too, so that many connections make one request.
    const latest = (this.#latest = { token, until: asked + DEADLINE_MS });
    return token;
  }

  /** The broker has refused the token. */
  forget(): void {
    this.#latest = undefined;
  }
}

import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Address } from '../api/address.ts';
import type { Credentials } from '../api/security.ts';
import type { ConnectionHooks } from '../model/admin-client.ts';
import { BrokerError } from '../model/broker-error.ts';
import { NotLeaderError } from '../model/write-gate.ts';
import { withinTimeout } from '../net/retry.ts';
import type { SocketOptions } from '../net/socket.ts';
import { AnswerTooLarge, Connection, ConnectionEnded } from './connection.ts';
import type { Tokens } from './oauth.ts';
import { closed, notABroker, throttled, TooLarge, unreachable, unsupported, type Peer } from './peer.ts';
import { ApiVersions, Metadata, metadataRequest, OffsetFetch, SaslAuthenticate, type Api } from './protocol.ts';
import { logIn } from './sasl.ts';

export interface LinkOptions extends ConnectionHooks, SocketOptions {
  sasl?: Credentials['sasl'];
  tokens?: Tokens | undefined;
  /** The addresses are a secret, so messages leave them out. */
  discreet?: boolean;
  clientId?: string;
  /** For a client that writes all the time. It also waits out a throttle of any length. */
  keepsWriting?: boolean;
}

type Offer = Pick<Api<unknown, unknown>, 'key' | 'versions'>;

interface Session {
  connection: Connection;
  /** By `performance.now()`. Soon after, the broker cuts off the login. */
  goodUntil: number;
  /** The highest version that both ends know. */
  versionOf(api: Offer): number | undefined;
}

const backOffMs = 500;
/** A refused login costs the broker more, and may lock the account. */
const deniedBackOffMs = 3000;
/** How long calls wait for a connection to a broker that failed last time. */
const graceMs = 250;
/** The operator's calls have a deadline, and would only pile up behind a longer throttle. */
const longestWaitMs = 4000;
/** A broker that has owed an answer for this long is passed over where any broker will do. */
export const slowMs = 500;

/**
 * A connection to one broker, opened on demand and as often as needed.
 *
 * After a failure, calls reject with that failure at once, and reconnecting goes on behind them. So nothing piles up
 * behind a silent broker, and a broker that nobody asks for costs nothing.
 */
export class Link {
  readonly #peer: Address & Peer;
  readonly #idleMs: number;
  readonly #options: LinkOptions;
  #connection?: Connection;
  #session?: Session;
  /** Earlier connections, which may still owe answers. */
  #retired: Connection[] = [];
  #opening?: Promise<Session | undefined>;
  #failure?: { error: BrokerError; retryAt: number };
  /** A new connection would not be muted, but the quota holds for it too. */
  #mutedUntil = 0;
  readonly #closing = new AbortController();

  constructor(peer: Address & Peer, idleMs: number, options: LinkOptions) {
    this.#peer = peer;
    this.#idleMs = idleMs;
    this.#options = options;
    setMaxListeners(0, this.#closing.signal);
  }

  get health(): 'answering' | 'untried' | 'failing' {
    if (this.#failure || (this.#connection?.stalledMs ?? 0) >= slowMs) return 'failing';
    return this.#session && !this.#session.connection.ended ? 'answering' : 'untried';
  }

  get isOpen(): boolean {
    return this.#connection !== undefined && !this.#connection.ended;
  }

  /** For how much longer the broker has asked us to send nothing. */
  get throttledMs(): number {
    return Math.max(0, this.#mutedUntil - performance.now());
  }

  async offers(api: Offer): Promise<boolean> {
    return (await this.#ready()).versionOf(api) !== undefined;
  }

  async send<Request, Response>(api: Api<Request, Response>, request: Request, again = !api.writes): Promise<Response> {
    while (this.throttledMs > 0) await this.#outwaitThrottle();
    const session = await this.#ready();
    const version = session.versionOf(api);
    if (version === undefined && api.fallback) return api.fallback(request, (older, part) => this.send(older, part));
    if (version === undefined) throw unsupported(this.#peer, api);
    const { connection } = session;
    this.#options.onRequest?.(api.name);
    try {
      const { gate } = this.#options;
      const exchange = () => connection.send(api, request, version);
      return await (api.writes && gate ? gate.pass(exchange, () => connection.end('hungUp')) : exchange());
    } catch (error) {
      if (error instanceof NotLeaderError) throw new BrokerError('Unavailable', error.message);
      if (error instanceof AnswerTooLarge) throw new TooLarge(this.#peer, api);
      // A broker may close an idle connection just as a request sets out, and closes one whose login has expired.
      const crossed = error instanceof ConnectionEnded && error.reason === 'cut' && connection.answers > 1;
      if (crossed && again) return await this.send(api, request, false);
      throw error instanceof ConnectionEnded ? this.#fail(unreachable(this.#peer, error.reason)) : error;
    } finally {
      this.#mutedUntil = Math.max(this.#mutedUntil, connection.mutedUntil);
    }
  }

  close(): void {
    this.#closing.abort();
    for (const connection of [this.#connection, ...this.#retired]) connection?.end('hungUp');
  }

  async #outwaitThrottle(): Promise<void> {
    if (!this.#options.keepsWriting && this.throttledMs > longestWaitMs) throw throttled(this.#peer);
    await sleep(this.throttledMs, undefined, { signal: this.#closing.signal }).catch(() => {
      throw closed();
    });
  }

  async #ready(): Promise<Session> {
    if (this.#closing.signal.aborted) throw closed();
    if (this.#session && performance.now() > this.#session.goodUntil) {
      this.#retired = [...this.#retired.filter(({ ended }) => !ended), this.#session.connection.retire()];
      this.#session = undefined;
    }
    if (this.#session && !this.#session.connection.ended) return this.#session;
    if (!this.#opening && performance.now() >= (this.#failure?.retryAt ?? 0)) {
      const opened = this.#open().finally(() => (this.#opening = undefined));
      this.#opening = this.#failure ? withinTimeout(graceMs, opened) : opened;
    }
    const session = await this.#opening;
    if (session) return session;
    throw this.#failure?.error ?? closed();
  }

  /** Resolves to `undefined` once it has recorded a failure. */
  async #open(): Promise<Session | undefined> {
    const connection = (this.#connection = new Connection(this.#peer, this.#options, this.#idleMs));
    try {
      this.#session = await this.#greet(connection);
      if (this.#failure) this.#options.log.info('A Kafka broker answers again', { broker: this.#peer.address });
      this.#failure = undefined;
      return this.#session;
    } catch (error) {
      const { reason } = connection.end('hungUp');
      this.#fail(error instanceof BrokerError ? error : unreachable(this.#peer, reason));
      return undefined;
    }
  }

  async #greet(connection: Connection): Promise<Session> {
    this.#options.onRequest?.(ApiVersions.name);
    const { apis } = await connection.send(ApiVersions, {});
    const ranges = new Map(apis.map((range) => [range.key, range]));
    const versionOf = ({ key, versions: [first, last] }: Offer) => {
      const range = ranges.get(key);
      return range && range.min <= last && first <= range.max ? Math.min(last, range.max) : undefined;
    };
    if (!ranges.has(Metadata.key) || !ranges.has(OffsetFetch.key)) throw notABroker(this.#peer);
    const { sasl, tokens } = this.#options;
    const began = performance.now();
    const lastsMs = sasl ? await logIn(connection, versionOf(SaslAuthenticate) ?? 0, sasl, tokens) : Infinity;
    // A listener that wants a login answers the greeting too, so that alone does not show that a failure is over.
    if (!sasl && this.#failure) {
      const version = versionOf(Metadata);
      if (version === undefined) throw unsupported(this.#peer, Metadata);
      await connection.send(Metadata, metadataRequest([]), version);
    }
    return { connection, versionOf, goodUntil: began + 0.8 * lastsMs };
  }

  #fail(error: BrokerError): BrokerError {
    if (this.#closing.signal.aborted) return closed();
    if (!this.#failure) this.#options.log.warn('A Kafka broker cannot be used', { problem: error.message });
    this.#failure = { error, retryAt: performance.now() + (error.kind === 'Denied' ? deniedBackOffMs : backOffMs) };
    return error;
  }
}

/**
 * A connection to one broker that is opened on demand and reopened as often as needed. It negotiates API versions,
 * authenticates, respects throttle times and backs off after a failure.
 */
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Address } from '../api/address.ts';
import type { Credentials } from '../api/security.ts';
import type { ConnectionHooks } from '../model/admin-client.ts';
import { BrokerError } from '../model/broker-error.ts';
import { NotLeaderError } from '../model/write-gate.ts';
import { withinTimeout } from '../net/retry.ts';
import type { SocketOptions } from '../net/socket.ts';
import { ChannelClosedError, KafkaChannel, ResponseDroppedError } from './channel.ts';
import {
  closedError,
  notABrokerError,
  ResponseTooLargeError,
  throttledError,
  unreachableError,
  unsupportedApiError,
  type BrokerEndpoint,
} from './connection-errors.ts';
import type { OAuthTokenCache } from './oauth.ts';
import { ApiVersions, Metadata, metadataRequest, OffsetFetch, SaslAuthenticate, type KafkaApi } from './protocol.ts';
import { logIn } from './sasl.ts';

export interface BrokerConnectionOptions extends ConnectionHooks, SocketOptions {
  sasl?: Credentials['sasl'];
  tokens?: OAuthTokenCache | undefined;
  /** Set when the addresses come from a Secret, so that messages leave them out. */
  hideAddresses?: boolean;
  clientId?: string;
  /**
   * Set by a client that writes all the time. Its connection for writes then stays open as long as the one for reads,
   * and it waits out a throttle of any length.
   */
  keepsWriting?: boolean;
}

type ApiVersionRange = Pick<KafkaApi<unknown, unknown>, 'key' | 'versions'>;

/** A connection on which versions have been negotiated and any SASL login has succeeded. */
interface BrokerSession {
  connection: KafkaChannel;
  /** When to replace the connection, by `performance.now()`. The broker ends the SASL session soon afterwards. */
  renewAt: number;
  /** Returns the highest version that both ends support, if there is one. */
  versionOf(api: ApiVersionRange): number | undefined;
}

const BACKOFF_MS = 500;
/** The backoff is longer after a refused login, which costs the broker more and may lock the account. */
const DENIED_BACKOFF_MS = 3000;
/** How long calls wait for a connection to a broker that failed last time. */
const RECONNECT_WAIT_MS = 250;
/** The operator's calls have a deadline, so they fail at once rather than pile up behind a longer throttle. */
const MAX_THROTTLE_WAIT_MS = 4000;
/** A connection is replaced after this share of its SASL session's lifetime, well before the broker would close it. */
const SESSION_RENEWAL_SHARE = 0.8;
/** A broker that has left a request unanswered for this long is passed over where any broker will do. */
export const SLOW_BROKER_MS = 500;

/**
 * After a failure, calls reject at once with that failure, and they trigger the reconnection in the background. So no
 * calls pile up behind a silent broker, and a broker that nobody calls costs nothing.
 */
export class BrokerConnection {
  readonly #peer: Address & BrokerEndpoint;
  readonly #idleMs: number;
  readonly #options: BrokerConnectionOptions;
  #connection?: KafkaChannel;
  #session?: BrokerSession;
  /** Replaced connections, which may still have requests in flight. */
  #retired: KafkaChannel[] = [];
  #opening?: Promise<BrokerSession | undefined>;
  #failure?: { error: BrokerError; retryAt: number };
  /** When the throttle ends. The broker would not mute a new connection, but the quota applies to that one too. */
  #mutedUntil = 0;
  readonly #closing = new AbortController();

  constructor(peer: Address & BrokerEndpoint, idleMs: number, options: BrokerConnectionOptions) {
    this.#peer = peer;
    this.#idleMs = idleMs;
    this.#options = options;
    setMaxListeners(0, this.#closing.signal);
  }

  get health(): 'answering' | 'untried' | 'failing' {
    if (this.#failure || (this.#connection?.stalledMs ?? 0) >= SLOW_BROKER_MS) return 'failing';
    return this.#session && !this.#session.connection.ended ? 'answering' : 'untried';
  }

  get isOpen(): boolean {
    return this.#connection !== undefined && !this.#connection.ended;
  }

  /** The throttle time that remains, during which nothing is sent to the broker. */
  get throttledMs(): number {
    return Math.max(0, this.#mutedUntil - performance.now());
  }

  /** Whether the broker supports any version in the range. */
  async offers(api: ApiVersionRange): Promise<boolean> {
    return (await this.#ensureSession()).versionOf(api) !== undefined;
  }

  /**
   * Sends a request in the negotiated version. By default a read is retried once on a dropped connection, and a write
   * is not.
   */
  async send<Request, Response>(
    api: KafkaApi<Request, Response>,
    request: Request,
    mayRetry = !api.writes,
  ): Promise<Response> {
    while (this.throttledMs > 0) await this.#waitOutThrottle();
    const session = await this.#ensureSession();
    const version = session.versionOf(api);
    if (version === undefined && api.fallback) return api.fallback(request, (older, part) => this.send(older, part));
    if (version === undefined) throw unsupportedApiError(this.#peer, api);
    const { connection } = session;
    this.#options.onRequest?.(api.name);
    try {
      const { gate } = this.#options;
      const roundTrip = () => connection.send(api, request, version);
      if (api.writes && gate) return await gate.pass(roundTrip, () => connection.end('closedLocally'));
      return await roundTrip();
    } catch (error) {
      if (error instanceof NotLeaderError) throw new BrokerError('Unavailable', error.message);
      if (error instanceof ResponseDroppedError) throw new ResponseTooLargeError(this.#peer, api);
      if (!(error instanceof ChannelClosedError)) throw error;
      // A broker may close an idle connection just as a request is sent, and it closes a connection whose SASL session
      // has expired. Neither means that the broker has failed.
      const wasDroppedAfterUse = error.reason === 'closedByPeer' && connection.responseCount > 1;
      if (wasDroppedAfterUse && mayRetry) return await this.send(api, request, false);
      throw this.#recordFailure(unreachableError(this.#peer, error.reason));
    } finally {
      this.#mutedUntil = Math.max(this.#mutedUntil, connection.mutedUntil);
    }
  }

  close(): void {
    this.#closing.abort();
    for (const connection of [this.#connection, ...this.#retired]) connection?.end('closedLocally');
  }

  async #waitOutThrottle(): Promise<void> {
    if (!this.#options.keepsWriting && this.throttledMs > MAX_THROTTLE_WAIT_MS) throw throttledError(this.#peer);
    await sleep(this.throttledMs, undefined, { signal: this.#closing.signal }).catch(() => {
      throw closedError();
    });
  }

  async #ensureSession(): Promise<BrokerSession> {
    if (this.#closing.signal.aborted) throw closedError();
    if (this.#session && performance.now() > this.#session.renewAt) {
      this.#retired = this.#retired.filter((connection) => !connection.ended);
      this.#retired.push(this.#session.connection.closeWhenIdle());
      this.#session = undefined;
    }
    if (this.#session && !this.#session.connection.ended) return this.#session;
    if (!this.#opening && performance.now() >= (this.#failure?.retryAt ?? 0)) {
      const opened = this.#open().finally(() => {
        this.#opening = undefined;
      });
      this.#opening = this.#failure ? withinTimeout(RECONNECT_WAIT_MS, opened) : opened;
    }
    const session = await this.#opening;
    if (session) return session;
    throw this.#failure?.error ?? closedError();
  }

  /** Opens a connection. If that fails, it records the failure and resolves to `undefined`. */
  async #open(): Promise<BrokerSession | undefined> {
    const connection = new KafkaChannel(this.#peer, this.#options, this.#idleMs);
    this.#connection = connection;
    try {
      this.#session = await this.#handshake(connection);
      if (this.#failure) this.#options.log.info('A Kafka broker answers again', { broker: this.#peer.address });
      this.#failure = undefined;
      return this.#session;
    } catch (error) {
      const { reason } = connection.end('closedLocally');
      this.#recordFailure(error instanceof BrokerError ? error : unreachableError(this.#peer, reason));
      return undefined;
    }
  }

  async #handshake(connection: KafkaChannel): Promise<BrokerSession> {
    this.#options.onRequest?.(ApiVersions.name);
    const { apis } = await connection.send(ApiVersions, {});
    const ranges = new Map(apis.map((range) => [range.key, range]));
    const versionOf = ({ key, versions: [first, last] }: ApiVersionRange) => {
      const range = ranges.get(key);
      return range && range.min <= last && first <= range.max ? Math.min(last, range.max) : undefined;
    };
    if (!ranges.has(Metadata.key) || !ranges.has(OffsetFetch.key)) throw notABrokerError(this.#peer);
    const { sasl, tokens } = this.#options;
    const startedAt = performance.now();
    const lifetimeMs = sasl ? await logIn(connection, versionOf(SaslAuthenticate) ?? 0, sasl, tokens) : Infinity;
    // A listener that requires SASL answers ApiVersions too, so only another request shows that a failure is over.
    if (!sasl && this.#failure) {
      const version = versionOf(Metadata);
      if (version === undefined) throw unsupportedApiError(this.#peer, Metadata);
      await connection.send(Metadata, metadataRequest([]), version);
    }
    return { connection, versionOf, renewAt: startedAt + SESSION_RENEWAL_SHARE * lifetimeMs };
  }

  #recordFailure(error: BrokerError): BrokerError {
    if (this.#closing.signal.aborted) return closedError();
    if (!this.#failure) this.#options.log.warn('A Kafka broker cannot be used', { problem: error.message });
    this.#failure = { error, retryAt: performance.now() + (error.kind === 'Denied' ? DENIED_BACKOFF_MS : BACKOFF_MS) };
    return error;
  }
}

import type { Address } from '../../api/address.ts';
import type { Credentials } from '../../api/security.ts';
import { NotLeading } from '../../api/write-gate.ts';
import { BrokerError, type Observers } from '../broker.ts';
import { Connection, ConnectionEnded } from './connection.ts';
import { closed, type Peer, unreachable, unsupported } from './peer.ts';
import { within } from '../patience.ts';
import { type Api, ApiVersions, Metadata, metadataRequest, OffsetFetch, requiredApis } from './protocol.ts';
import type { Tokens } from './oauth.ts';
import { logIn } from './sasl.ts';
import type { Route } from '../socket.ts';

export interface LinkOptions extends Observers, Route {
  sasl?: Credentials['sasl'];
  tokens?: Tokens | undefined;
  /** The addresses are a secret, so messages leave them out. */
  discreet?: boolean;
  clientId?: string;
  /** For a client that writes all the time. */
  keepsWriting?: boolean;
}

interface Session {
  connection: Connection;
  /** By `performance.now()`. Soon after, the broker cuts off the login. */
  goodUntil: number;
  offers(api: Api<unknown, unknown>): boolean;
}

const backOffMs = 500;
/** A refused login costs the broker more, and may lock the account. */
const deniedBackOffMs = 3000;
/** How long calls wait for a connection to a broker that failed last time. */
const graceMs = 250;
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
  #closed = false;

  constructor(peer: Address & Peer, idleMs: number, options: LinkOptions) {
    this.#peer = peer;
    this.#idleMs = idleMs;
    this.#options = options;
  }

  get health(): 'answering' | 'untried' | 'failing' {
    if (this.#failure || (this.#connection?.stalledMs ?? 0) >= slowMs) return 'failing';
    return this.#session && !this.#session.connection.ended ? 'answering' : 'untried';
  }

  get isOpen(): boolean {
    return this.#connection !== undefined && !this.#connection.ended;
  }

  async offers(api: Api<unknown, unknown>): Promise<boolean> {
    return (await this.#ready()).offers(api);
  }

  async send<Request, Response>(api: Api<Request, Response>, request: Request, again = !api.writes): Promise<Response> {
    const session = await this.#ready();
    if (!session.offers(api)) throw unsupported(this.#peer, api, true);
    const { connection } = session;
    this.#options.onRequest?.(api.name);
    try {
      const { gate } = this.#options;
      const exchange = () => connection.send(api, request);
      return await (api.writes && gate ? gate.pass(exchange, () => connection.end('hungUp')) : exchange());
    } catch (error) {
      if (error instanceof NotLeading) throw new BrokerError('Unavailable', error.message);
      // A broker may close an idle connection just as a request sets out, and closes one whose login has expired.
      const crossed = error instanceof ConnectionEnded && error.reason === 'cut' && connection.answers > 1;
      if (crossed && again) return this.send(api, request, false);
      throw error instanceof ConnectionEnded ? this.#fail(unreachable(this.#peer, error.reason)) : error;
    }
  }

  close(): void {
    this.#closed = true;
    for (const connection of [this.#connection, ...this.#retired]) connection?.end('hungUp');
  }

  async #ready(): Promise<Session> {
    if (this.#closed) throw closed();
    if (this.#session && performance.now() > this.#session.goodUntil) {
      this.#retired = [...this.#retired.filter(({ ended }) => !ended), this.#session.connection.retire()];
      this.#session = undefined;
    }
    if (this.#session && !this.#session.connection.ended) return this.#session;
    if (!this.#opening && performance.now() >= (this.#failure?.retryAt ?? 0)) {
      const opened = this.#open().finally(() => (this.#opening = undefined));
      this.#opening = this.#failure ? within(graceMs, opened) : opened;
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
    const offers = ({ key, version }: Api<unknown, unknown>) => {
      const range = ranges.get(key);
      return range !== undefined && range.min <= version && version <= range.max;
    };
    const lacking = requiredApis.find((api) => !offers(api));
    if (lacking) throw unsupported(this.#peer, lacking, ranges.has(Metadata.key) && ranges.has(OffsetFetch.key));
    const [{ sasl, tokens }, began] = [this.#options, performance.now()];
    const lastsMs = sasl ? await logIn(connection, sasl, tokens) : Infinity;
    // A listener that wants a login answers the greeting too, so that alone does not show that a failure is over.
    if (!sasl && this.#failure) await connection.send(Metadata, metadataRequest([]));
    return { connection, offers, goodUntil: began + 0.8 * lastsMs };
  }

  #fail(error: BrokerError): BrokerError {
    if (this.#closed) return closed();
    if (!this.#failure) this.#options.log.warn('A Kafka broker cannot be used', { problem: error.message });
    this.#failure = { error, retryAt: performance.now() + (error.kind === 'Denied' ? deniedBackOffMs : backOffMs) };
    return error;
  }
}

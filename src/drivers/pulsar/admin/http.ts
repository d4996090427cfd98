/** Calls Pulsar's admin API. What a reply says in words never leaves this file, since anything may answer at a URL. */
import http from 'node:http';
import https from 'node:https';
import pLimit from 'p-limit';
import type { z } from 'zod';
import type { ConnectionOptions } from '../../../model/admin-client.ts';
import { BrokerError } from '../../../model/broker-error.ts';
import { NotLeaderError } from '../../../model/write-gate.ts';
import { exchange, type Reply } from '../../../net/http.ts';
import { reasonOf } from '../../../net/socket.ts';
import { badRedirect, cleartext, refusal, strange, unreachable } from './errors.ts';
import { MOST_REDIRECTS, Redirects } from './redirects.ts';

const DEADLINE_MS = 5000;
const AT_ONCE = 16;
/** After a broker has not answered, calls fail at once for this long, so that none pile up. */
const BACK_OFF_MS = 500;

export interface Call {
  method?: 'GET' | 'PUT' | 'POST' | 'DELETE';
  /** Below `/admin/v2/`, and already encoded. */
  path: string;
  /** Follows "cannot". */
  action: string;
  body?: unknown;
  contentType?: string;
  /** A POST that changes nothing. */
  reads?: boolean;
  /** Statuses that are answers, beside 2xx. */
  accepts?: number[];
}

export class AdminApi {
  readonly #base: URL;
  readonly #access: ConnectionOptions;
  readonly #agents: Record<string, http.Agent>;
  readonly #redirects: Redirects;
  readonly #limit = pLimit(AT_ONCE);
  readonly #reading = new Map<string, Promise<Reply>>();
  #failure: { error: BrokerError; until: number } | undefined;
  #closed = false;

  constructor(url: string, access: ConnectionOptions) {
    const { ca, client } = access.credentials.tls ?? {};
    this.#base = new URL(`${url.replace(/\/+$/, '').replace(/\/admin\/v2$/, '')}/admin/v2/`);
    this.#access = access;
    const root = new URL('../../', this.#base);
    this.#redirects = new Redirects(root, (to) => this.#exchange(to, {}, to.origin === root.origin));
    // Shorter than the 30 s after which a broker closes an idle connection.
    const pooling = { keepAlive: true, timeout: 20_000 };
    this.#agents = { 'http:': new http.Agent(pooling), 'https:': new https.Agent({ ...pooling, ca, ...client }) };
  }

  /** An empty reply is `undefined` to the schema. */
  async json<T>(call: Call, schema: z.ZodType<T>): Promise<T> {
    const { status, body } = await this.send(call);
    try {
      return schema.parse(status >= 300 || body.length === 0 ? undefined : JSON.parse(body.toString()));
    } catch {
      throw strange(this.#base.host);
    }
  }

  /** Reads of one path that overlap share a request. */
  send(call: Call): Promise<Reply> {
    if (call.method) return this.#limit(() => this.#follow(call));
    const reply =
      this.#reading.get(call.path) ??
      this.#limit(() => this.#follow(call)).finally(() => this.#reading.delete(call.path));
    this.#reading.set(call.path, reply);
    return reply;
  }

  get connections(): number {
    return Object.values(this.#agents)
      .flatMap((agent) => [agent.sockets, agent.freeSockets])
      .flatMap((sockets) => Object.values(sockets).flat()).length;
  }

  close(): void {
    this.#closed = true;
    for (const agent of Object.values(this.#agents)) agent.destroy();
  }

  async #follow(call: Call): Promise<Reply> {
    if (this.#closed) throw unreachable(this.#base.host, true, 'hungUp');
    if (this.#failure && performance.now() < this.#failure.until) throw this.#failure.error;
    // A topic that had no owner may have been given another than the first redirect named. By now it has one.
    const reply = (await this.#askOwner(call)) ?? (await this.#askOwner(call));
    if (!reply) throw badRedirect(call.action, 'to a server that it does not name as one of its brokers');
    return reply;
  }

  /** A broker redirects to the one that owns the topic. Gives `undefined` if a redirect leads to no known broker. */
  async #askOwner(call: Call): Promise<Reply | undefined> {
    let url = new URL(call.path, this.#base);
    for (let hops = 0; hops <= MOST_REDIRECTS; hops++) {
      const reply = await this.#exchange(url, call, hops === 0);
      if (reply.status < 300 || call.accepts?.includes(reply.status)) return reply;
      if (reply.status !== 307) throw refusal(reply.status, call.action);
      const next = this.#redirects.targetOf(url, reply);
      if (!next) throw badRedirect(call.action, 'to another request, or away from TLS');
      if (!(await this.#redirects.leadsToBroker(next, call.path))) return undefined;
      url = next;
    }
    throw badRedirect(call.action, 'without end');
  }

  async #exchange(url: URL, call: Partial<Call>, first: boolean): Promise<Reply> {
    const { token, allowCleartext } = this.#access.credentials;
    if (token !== undefined && url.protocol !== 'https:' && !allowCleartext) throw cleartext();
    const { gate, onRequest } = this.#access;
    const cut = new AbortController();
    const send = () => this.#request(url, call, AbortSignal.any([cut.signal, AbortSignal.timeout(DEADLINE_MS)]));
    onRequest?.(`Pulsar ${call.method ?? 'GET'}`);
    try {
      return await (gate && call.method && !call.reads ? gate.pass(send, () => cut.abort()) : send());
    } catch (cause) {
      if (cause instanceof BrokerError) throw cause;
      if (cause instanceof NotLeaderError) throw new BrokerError('Unavailable', cause.message);
      const reason = reasonOf(cause as NodeJS.ErrnoException);
      const error = unreachable(this.#base.host, first, reason);
      if (first && reason === 'silent' && !call.method)
        this.#failure = { error, until: performance.now() + BACK_OFF_MS };
      throw error;
    }
  }

  #request(
    url: URL,
    { method = 'GET', body, contentType = 'application/json' }: Partial<Call>,
    signal: AbortSignal,
  ): Promise<Reply> {
    const {
      allows,
      credentials: { token },
    } = this.#access;
    const headers = { 'content-type': contentType, ...(token !== undefined && { authorization: `Bearer ${token}` }) };
    return exchange(url, {
      method,
      headers,
      signal,
      allows,
      agent: this.#agents[url.protocol],
      body: JSON.stringify(body),
      mostMebibytes: 32,
    });
  }
}

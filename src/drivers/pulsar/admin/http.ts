/**
 * The HTTP client for Pulsar's admin API. Any server may answer at a URL that a user gives, so the text of a response
 * never goes into an error message.
 */
import http from 'node:http';
import https from 'node:https';
import pLimit from 'p-limit';
import type { z } from 'zod';
import type { ConnectionOptions } from '../../../model/admin-client.ts';
import { BrokerError } from '../../../model/broker-error.ts';
import { NotLeaderError } from '../../../model/write-gate.ts';
import { httpRequest, type HttpResponse } from '../../../net/http.ts';
import { endReasonOf } from '../../../net/socket.ts';
import { badRedirectError, cleartextTokenError, errorForStatus, notPulsarError, unreachableError } from './errors.ts';
import { MAX_REDIRECTS, RedirectGuard } from './redirects.ts';

const DEADLINE_MS = 5000;
const MAX_CONCURRENT_REQUESTS = 16;
/** After a broker has timed out, calls fail at once for this long, so that they do not pile up. */
const BACKOFF_MS = 500;
/** This is shorter than the 30 s after which a broker closes an idle connection. */
const IDLE_TIMEOUT_MS = 20_000;
const MAX_RESPONSE_MEBIBYTES = 32;

export interface AdminApiCall {
  method?: 'GET' | 'PUT' | 'POST' | 'DELETE';
  /** The path below `/admin/v2/`, already URL-encoded. */
  path: string;
  /** The words that follow "cannot" in an error message. */
  action: string;
  body?: unknown;
  contentType?: string;
  /** Marks a POST that changes nothing, and so need not pass the write gate. */
  reads?: boolean;
  /** The status codes, besides 2xx, that do not count as errors. */
  accepts?: number[];
}

export class AdminApi {
  readonly #base: URL;
  readonly #options: ConnectionOptions;
  readonly #agents: Record<string, http.Agent>;
  readonly #redirects: RedirectGuard;
  readonly #limit = pLimit(MAX_CONCURRENT_REQUESTS);
  readonly #pendingReads = new Map<string, Promise<HttpResponse>>();
  #failure: { error: BrokerError; until: number } | undefined;
  #closed = false;

  constructor(url: string, options: ConnectionOptions) {
    const { ca, client } = options.credentials.tls ?? {};
    this.#base = new URL(`${url.replace(/\/+$/, '').replace(/\/admin\/v2$/, '')}/admin/v2/`);
    this.#options = options;
    const root = new URL('../../', this.#base);
    this.#redirects = new RedirectGuard(root, (to) => this.#exchange(to, {}, to.origin === root.origin));
    const pooling = { keepAlive: true, timeout: IDLE_TIMEOUT_MS };
    this.#agents = { 'http:': new http.Agent(pooling), 'https:': new https.Agent({ ...pooling, ca, ...client }) };
  }

  /** Parses the response with `schema`, which gets `undefined` for an empty body or an accepted error status. */
  async json<T>(call: AdminApiCall, schema: z.ZodType<T>): Promise<T> {
    const { status, body } = await this.send(call);
    try {
      return schema.parse(status >= 300 || body.length === 0 ? undefined : JSON.parse(body.toString()));
    } catch {
      throw notPulsarError(this.#base.host);
    }
  }

  /** Concurrent GETs of the same path share one request. */
  send(call: AdminApiCall): Promise<HttpResponse> {
    if (call.method) return this.#limit(() => this.#sendWithRetry(call));
    const response =
      this.#pendingReads.get(call.path) ??
      this.#limit(() => this.#sendWithRetry(call)).finally(() => this.#pendingReads.delete(call.path));
    this.#pendingReads.set(call.path, response);
    return response;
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

  async #sendWithRetry(call: AdminApiCall): Promise<HttpResponse> {
    if (this.#closed) throw unreachableError(this.#base.host, true, 'closedLocally');
    if (this.#failure && performance.now() < this.#failure.until) throw this.#failure.error;
    // A topic that had no owner may have been assigned to another broker than the one that the first redirect named. By
    // the second try it has an owner.
    const response = (await this.#followRedirects(call)) ?? (await this.#followRedirects(call));
    if (!response) throw badRedirectError(call.action, 'to a server that it does not name as one of its brokers');
    return response;
  }

  /**
   * A broker redirects a request to the topic's owner. This resolves to `undefined` if a redirect leads to a server
   * that is not a known broker.
   */
  async #followRedirects(call: AdminApiCall): Promise<HttpResponse | undefined> {
    let url = new URL(call.path, this.#base);
    for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
      const response = await this.#exchange(url, call, hops === 0);
      if (response.status < 300 || call.accepts?.includes(response.status)) return response;
      if (response.status !== 307) throw errorForStatus(response.status, call.action);
      const next = this.#redirects.targetOf(url, response);
      if (!next) throw badRedirectError(call.action, 'to another request, or away from TLS');
      if (!(await this.#redirects.leadsToBroker(next, call.path))) return undefined;
      url = next;
    }
    throw badRedirectError(call.action, 'without end');
  }

  async #exchange(url: URL, call: Partial<AdminApiCall>, isAdminUrl: boolean): Promise<HttpResponse> {
    const { token, allowCleartext } = this.#options.credentials;
    if (token !== undefined && url.protocol !== 'https:' && !allowCleartext) throw cleartextTokenError();
    const { gate, onRequest } = this.#options;
    const cancellation = new AbortController();
    const send = () =>
      this.#request(url, call, AbortSignal.any([cancellation.signal, AbortSignal.timeout(DEADLINE_MS)]));
    onRequest?.(`Pulsar ${call.method ?? 'GET'}`);
    try {
      return await (gate && call.method && !call.reads ? gate.pass(send, () => cancellation.abort()) : send());
    } catch (cause) {
      if (cause instanceof BrokerError) throw cause;
      if (cause instanceof NotLeaderError) throw new BrokerError('Unavailable', cause.message);
      const reason = endReasonOf(cause as NodeJS.ErrnoException);
      const error = unreachableError(this.#base.host, isAdminUrl, reason);
      if (isAdminUrl && reason === 'timedOut' && !call.method)
        this.#failure = { error, until: performance.now() + BACKOFF_MS };
      throw error;
    }
  }

  #request(
    url: URL,
    { method = 'GET', body, contentType = 'application/json' }: Partial<AdminApiCall>,
    signal: AbortSignal,
  ): Promise<HttpResponse> {
    const { allows, credentials } = this.#options;
    const { token } = credentials;
    const headers = { 'content-type': contentType, ...(token !== undefined && { authorization: `Bearer ${token}` }) };
    return httpRequest(url, {
      method,
      headers,
      signal,
      allows,
      agent: this.#agents[url.protocol],
      body: JSON.stringify(body),
      maxMebibytes: MAX_RESPONSE_MEBIBYTES,
    });
  }
}

import { addAbortListener } from 'node:events';
import http, { type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import https, { type RequestOptions } from 'node:https';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { NotLeaderError, WriteGate } from '../model/write-gate.ts';
import type { Metrics } from '../telemetry/metrics.ts';
import { KubeError } from './error.ts';
import type { KubeConfig } from './kubeconfig.ts';
import { queryString, type Query } from './paths.ts';

export interface Request {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  path: string;
  query?: Query;
  body?: unknown;
  contentType?: string;
  signal?: AbortSignal | undefined;
}

export interface TransportOptions {
  deadlineMs?: number;
  gate?: WriteGate;
}

/** Load balancers drop a connection that has idled for a minute, often without a word. */
const IDLE_MS = 50_000;
const DEFAULT_RETRY_AFTER_MS = 1000;

/** HTTP to one API server, over kept-alive connections. Every call ends: by an answer, a deadline or `close`. */
export class Transport {
  readonly #server: URL;
  readonly #protocol: typeof http | typeof https;
  readonly #agent: http.Agent;
  readonly #config: KubeConfig;
  readonly #metrics: Metrics;
  readonly #deadlineMs: number;
  readonly #gate: WriteGate;
  readonly #calls = new Set<AbortController>();
  #closed = false;

  constructor(config: KubeConfig, metrics: Metrics, { deadlineMs = 30_000, gate = new WriteGate() }: TransportOptions) {
    const cluster = config.getCurrentCluster();
    if (!cluster) throw new Error('the kubeconfig has no current cluster: run `kubectl config use-context`');
    this.#server = new URL(cluster.server);
    this.#protocol = this.#server.protocol === 'http:' ? http : https;
    this.#agent = new this.#protocol.Agent({ keepAlive: true, timeout: IDLE_MS });
    this.#config = config;
    this.#metrics = metrics;
    this.#deadlineMs = deadlineMs;
    this.#gate = gate;
  }

  /** Returns the parsed answer. A 429 is tried again when the server says, for as long as the deadline allows. */
  async json(request: Request): Promise<unknown> {
    const giveUpAt = performance.now() + this.#deadlineMs;
    const call = this.#begin(request, this.#deadlineMs);
    try {
      for (;;) {
        const answer = await this.#send(request, call.signal);
        if (!(answer instanceof KubeError)) return JSON.parse(await text(answer));
        const wait = answer.retryAfterMs ?? DEFAULT_RETRY_AFTER_MS;
        if (answer.status !== 429 || performance.now() + wait >= giveUpAt) throw answer;
        await sleep(wait, undefined, { signal: call.signal });
      }
    } catch (error) {
      throw this.#explain(request, error, call.signal);
    } finally {
      call.end();
    }
  }

  /** Yields each line of a streamed answer, parsed. Fails once nothing has arrived for `silenceMs`. */
  async *lines(request: Request, silenceMs: number): AsyncGenerator {
    const call = this.#begin(request, silenceMs);
    try {
      const answer = await this.#send(request, call.signal);
      if (answer instanceof KubeError) throw answer;
      let unfinished = '';
      for await (const chunk of answer.setEncoding('utf8') as AsyncIterable<string>) {
        call.watchdog.refresh();
        const lines = chunk.split('\n');
        lines[0] = unfinished + (lines[0] ?? '');
        unfinished = lines.pop() ?? '';
        for (const line of lines.filter(Boolean)) yield JSON.parse(line);
      }
    } catch (error) {
      throw this.#explain(request, error, call.signal);
    } finally {
      call.end();
    }
  }

  /** Fails the calls that are under way, and all later ones. */
  close(): void {
    this.#closed = true;
    for (const call of this.#calls) call.abort(new Error('the client is closed'));
    this.#agent.destroy();
  }

  #begin({ signal }: Request, limitMs: number) {
    if (this.#closed) throw new Error('the client is closed');
    signal?.throwIfAborted();
    const call = new AbortController();
    const link = signal && addAbortListener(signal, () => call.abort(signal.reason));
    const watchdog = setTimeout(() => {
      call.abort(new Error(`no answer for ${limitMs / 1000} s`));
      this.#dropIdleConnections();
    }, limitMs);
    this.#calls.add(call);
    const end = () => {
      clearTimeout(watchdog);
      link?.[Symbol.dispose]();
      this.#calls.delete(call);
    };
    return { signal: call.signal, watchdog, end };
  }

  async #send(request: Request, signal: AbortSignal): Promise<IncomingMessage | KubeError> {
    const response = await this.#exchange(request, signal).catch((error: unknown) => {
      this.#metrics.requested(request.method, undefined);
      throw error;
    });
    const status = response.statusCode ?? 0;
    this.#metrics.requested(request.method, status);
    if (status >= 200 && status < 300) return response;
    return KubeError.fromResponse(status, await text(response), response.headers['retry-after']);
  }

  async #exchange(request: Request, signal: AbortSignal): Promise<IncomingMessage> {
    const { method, contentType = 'application/json' } = request;
    const proof = await this.#prove(signal);
    const path = this.#server.pathname.replace(/\/$/, '') + request.path + queryString(request.query);
    const body = request.body === undefined ? undefined : JSON.stringify(request.body);
    const headers = {
      ...(proof.headers as OutgoingHttpHeaders),
      accept: 'application/json',
      'user-agent': 'ordered-consumer-operator',
      ...(body !== undefined && { 'content-type': contentType, 'content-length': Buffer.byteLength(body) }),
    };
    let outgoing: http.ClientRequest | undefined;
    const exchange = () =>
      new Promise<IncomingMessage>((resolve, reject) => {
        // client-node's own agent keeps no connection alive, but it alone knows the way through a proxy.
        const agent = this.#config.getCurrentCluster()?.proxyUrl ? proof.agent : this.#agent;
        const options = { ...proof, method, path, headers, signal, agent };
        outgoing = this.#protocol.request(this.#server, options, resolve).on('error', reject).end(body);
      });
    return method === 'GET' ? exchange() : this.#gate.pass(exchange, () => outgoing?.destroy(new NotLeaderError()));
  }

  /** An exec plugin may hang. It then fails the call like a silent server. */
  #prove(signal: AbortSignal): Promise<RequestOptions> {
    return new Promise((resolve, reject) => {
      const link = addAbortListener(signal, () => reject(signal.reason as Error));
      const proof: RequestOptions = { headers: {} };
      void this.#config
        .applyToHTTPSOptions(proof)
        .then(() => resolve(proof), reject)
        .finally(() => link[Symbol.dispose]());
    });
  }

  #explain({ method, path }: Request, error: unknown, signal: AbortSignal): Error {
    if (error instanceof KubeError) return error;
    const cause = (signal.aborted ? signal.reason : error) as NodeJS.ErrnoException;
    return new Error(`${method} ${this.#server.origin}${path}: ${cause.message || String(cause.code)}`, { cause });
  }

  /** What silenced one connection has probably silenced the others, and each would cost a deadline to find. */
  #dropIdleConnections(): void {
    for (const socket of Object.values(this.#agent.freeSockets).flat()) socket?.destroy();
  }
}

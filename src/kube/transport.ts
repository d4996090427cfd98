/** Sends HTTP requests to one Kubernetes API server, with authentication, keep-alive connections and deadlines. */
import { addAbortListener } from 'node:events';
import http, { type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import https, { type RequestOptions } from 'node:https';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { NotLeaderError, WriteGate } from '../model/write-gate.ts';
import type { OperatorMetrics } from '../telemetry/metrics.ts';
import { KubeError } from './error.ts';
import type { KubeConfig } from './kubeconfig.ts';
import { queryString, type QueryParameters } from './paths.ts';

export interface KubeRequest {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  path: string;
  query?: QueryParameters;
  body?: unknown;
  contentType?: string;
  signal?: AbortSignal | undefined;
}

export interface KubeTransportOptions {
  deadlineMs?: number;
  /** Every write passes through this gate, which stops it when this replica is no longer the leader. */
  gate?: WriteGate;
}

/** Load balancers drop a connection that has been idle for a minute, often silently, so we close it before that. */
const IDLE_TIMEOUT_MS = 50_000;
const DEFAULT_DEADLINE_MS = 30_000;
const DEFAULT_RETRY_AFTER_MS = 1000;

/** No call can hang: each ends with a response, at its deadline, or when `close` is called. */
export class KubeTransport {
  readonly #server: URL;
  readonly #protocol: typeof http | typeof https;
  readonly #agent: http.Agent;
  readonly #config: KubeConfig;
  readonly #metrics: OperatorMetrics;
  readonly #deadlineMs: number;
  readonly #gate: WriteGate;
  readonly #calls = new Set<AbortController>();
  #closed = false;

  constructor(config: KubeConfig, metrics: OperatorMetrics, options: KubeTransportOptions) {
    const { deadlineMs = DEFAULT_DEADLINE_MS, gate = new WriteGate() } = options;
    const cluster = config.getCurrentCluster();
    if (!cluster) throw new Error('the kubeconfig has no current cluster: run `kubectl config use-context`');
    this.#server = new URL(cluster.server);
    this.#protocol = this.#server.protocol === 'http:' ? http : https;
    this.#agent = new this.#protocol.Agent({ keepAlive: true, timeout: IDLE_TIMEOUT_MS });
    this.#config = config;
    this.#metrics = metrics;
    this.#deadlineMs = deadlineMs;
    this.#gate = gate;
  }

  /**
   * Returns the parsed response. A 429 is retried after the delay that the server asks for, while the deadline allows.
   */
  async requestJson(request: KubeRequest): Promise<unknown> {
    const deadline = performance.now() + this.#deadlineMs;
    const call = this.#startCall(request, this.#deadlineMs);
    try {
      for (;;) {
        const response = await this.#send(request, call.signal);
        if (!(response instanceof KubeError)) return JSON.parse(await text(response));
        const waitMs = response.retryAfterMs ?? DEFAULT_RETRY_AFTER_MS;
        if (response.status !== 429 || performance.now() + waitMs >= deadline) throw response;
        await sleep(waitMs, undefined, { signal: call.signal });
      }
    } catch (error) {
      throw this.#describeFailure(request, error, call.signal);
    } finally {
      call.end();
    }
  }

  /** Yields each line of a streamed response as parsed JSON. Fails once nothing has arrived for `maxSilenceMs`. */
  async *streamJson(request: KubeRequest, maxSilenceMs: number): AsyncGenerator {
    const call = this.#startCall(request, maxSilenceMs);
    try {
      const response = await this.#send(request, call.signal);
      if (response instanceof KubeError) throw response;
      let partialLine = '';
      for await (const chunk of response.setEncoding('utf8') as AsyncIterable<string>) {
        call.watchdog.refresh();
        const lines = chunk.split('\n');
        lines[0] = partialLine + (lines[0] ?? '');
        partialLine = lines.pop() ?? '';
        for (const line of lines.filter(Boolean)) yield JSON.parse(line);
      }
    } catch (error) {
      throw this.#describeFailure(request, error, call.signal);
    } finally {
      call.end();
    }
  }

  /** Fails the calls that are in flight, and every later call. */
  close(): void {
    this.#closed = true;
    for (const call of this.#calls) call.abort(new Error('the client is closed'));
    this.#agent.destroy();
  }

  /** Starts the call's deadline timer, and links the call to the caller's signal. The caller must call `end`. */
  #startCall({ signal }: KubeRequest, timeoutMs: number) {
    if (this.#closed) throw new Error('the client is closed');
    signal?.throwIfAborted();
    const call = new AbortController();
    const abortListener = signal && addAbortListener(signal, () => call.abort(signal.reason));
    const watchdog = setTimeout(() => {
      call.abort(new Error(`no answer for ${timeoutMs / 1000} s`));
      this.#dropIdleConnections();
    }, timeoutMs);
    this.#calls.add(call);
    const end = () => {
      clearTimeout(watchdog);
      abortListener?.[Symbol.dispose]();
      this.#calls.delete(call);
    };
    return { signal: call.signal, watchdog, end };
  }

  async #send(request: KubeRequest, signal: AbortSignal): Promise<IncomingMessage | KubeError> {
    const response = await this.#exchange(request, signal).catch((error: unknown) => {
      this.#metrics.recordRequest(request.method, undefined);
      throw error;
    });
    const status = response.statusCode ?? 0;
    this.#metrics.recordRequest(request.method, status);
    if (status >= 200 && status < 300) return response;
    return KubeError.fromResponse(status, await text(response), response.headers['retry-after']);
  }

  async #exchange(request: KubeRequest, signal: AbortSignal): Promise<IncomingMessage> {
    const { method, contentType = 'application/json' } = request;
    const auth = await this.#authenticate(signal);
    const path = this.#server.pathname.replace(/\/$/, '') + request.path + queryString(request.query);
    const body = request.body === undefined ? undefined : JSON.stringify(request.body);
    const headers = {
      ...(auth.headers as OutgoingHttpHeaders),
      accept: 'application/json',
      'user-agent': 'ordered-consumer-operator',
      ...(body !== undefined && { 'content-type': contentType, 'content-length': Buffer.byteLength(body) }),
    };
    let outgoing: http.ClientRequest | undefined;
    const exchange = () =>
      new Promise<IncomingMessage>((resolve, reject) => {
        // client-node's agent does not keep connections alive, so it is used only for a proxy, which ours cannot
        // handle.
        const agent = this.#config.getCurrentCluster()?.proxyUrl ? auth.agent : this.#agent;
        const options = { ...auth, method, path, headers, signal, agent };
        outgoing = this.#protocol.request(this.#server, options, resolve).on('error', reject).end(body);
      });
    if (method === 'GET') return exchange();
    return this.#gate.pass(exchange, () => outgoing?.destroy(new NotLeaderError()));
  }

  /**
   * Returns the TLS options and headers that the kubeconfig gives. An exec credential plugin may hang, in which case
   * the call fails at its deadline, as it does with a silent server.
   */
  #authenticate(signal: AbortSignal): Promise<RequestOptions> {
    return new Promise((resolve, reject) => {
      const abortListener = addAbortListener(signal, () => reject(signal.reason as Error));
      const auth: RequestOptions = { headers: {} };
      void this.#config
        .applyToHTTPSOptions(auth)
        .then(() => resolve(auth), reject)
        .finally(() => abortListener[Symbol.dispose]());
    });
  }

  #describeFailure({ method, path }: KubeRequest, error: unknown, signal: AbortSignal): Error {
    if (error instanceof KubeError) return error;
    const cause = (signal.aborted ? signal.reason : error) as NodeJS.ErrnoException;
    return new Error(`${method} ${this.#server.origin}${path}: ${cause.message || String(cause.code)}`, { cause });
  }

  /**
   * Whatever silenced one connection has probably silenced the idle ones too. Finding that out by using them would cost
   * a whole deadline for each.
   */
  #dropIdleConnections(): void {
    for (const socket of Object.values(this.#agent.freeSockets).flat()) socket?.destroy();
  }
}

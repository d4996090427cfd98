/** The dispatcher's connections to the application, which listens on a port of the pod's loopback interface. */
import { once } from 'node:events';
import { connect, isIPv6 } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
// The package's index also loads fetch, WebSocket and more, which would take memory in every pod.
import Pool from 'undici/lib/dispatcher/pool.js';
import type { HeaderList } from './request-headers.ts';

/** An application that binds "localhost" may get either of these. */
const LOOPBACK_ADDRESSES = ['127.0.0.1', '::1'];
const PROBE_EVERY_MS = 250;
const PROBE_TIMEOUT_MS = 1000;
/** This is below the limit of the usual servers, so that none closes a connection just as a request is sent on it. */
const KEEP_IDLE_MS = 1000;
/** A request that could not be written for this long is dropped. The process may have been frozen, and its partition moved. */
const WRITE_WITHIN_MS = 2500;

/** How a request has ended. */
export interface ApplicationReply {
  /** This is the HTTP status, or says why there is none. */
  outcome: number | 'refused' | 'closed';
  retryAfter?: string | undefined;
}

export interface OpenRequest {
  /** This resolves when the application has sent its whole answer or the connection has ended. It never rejects. */
  reply: Promise<ApplicationReply>;
  abandon(): void;
}

async function accepts(host: string, port: number): Promise<boolean> {
  const socket = connect({ host, port });
  try {
    await once(socket, 'connect', { signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) });
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}

/** This sends no request, because a simple handler would take any request for a record. */
export async function listeningAddress(port: number): Promise<string | undefined> {
  for (const address of LOOPBACK_ADDRESSES) {
    if (await accepts(address, port)) return address;
  }
  return undefined;
}

/** Resolves to `undefined` if the signal aborts first. */
export async function untilListening(port: number, signal: AbortSignal): Promise<string | undefined> {
  while (!signal.aborted) {
    const address = await listeningAddress(port);
    if (address) return address;
    await sleep(PROBE_EVERY_MS);
  }
  return undefined;
}

export class Application {
  readonly #pool: Pool;
  readonly #path: string;
  readonly #host: string;

  constructor(address: string, port: number, path: string) {
    const origin = `http://${isIPv6(address) ? `[${address}]` : address}:${port}`;
    // Each request has a connection to itself, and the caller decides how long to wait.
    this.#pool = new Pool(origin, { pipelining: 1, headersTimeout: 0, bodyTimeout: 0, keepAliveTimeout: KEEP_IDLE_MS });
    this.#path = path;
    this.#host = `localhost:${port}`;
  }

  post(headers: HeaderList, body: Buffer | null): OpenRequest {
    const { promise: reply, resolve } = Promise.withResolvers<ApplicationReply>();
    let answer: ApplicationReply | undefined;
    let abort: ((reason: Error) => void) | undefined;
    const deadline = performance.now() + WRITE_WITHIN_MS;
    this.#pool.dispatch(
      { method: 'POST', path: this.#path, headers: ['host', this.#host, ...headers], body },
      {
        onRequestStart(controller) {
          abort = (reason) => controller.abort(reason);
          if (performance.now() > deadline) abort(new Error('too late to send'));
        },
        onResponseStart(_controller, status, { 'retry-after': retryAfter }) {
          if (status >= 200) answer = { outcome: status, retryAfter: retryAfter?.toString() };
        },
        onResponseData: () => undefined,
        onResponseEnd: () => resolve(answer ?? { outcome: 'closed' }),
        // An application may send its status first and work afterwards. So a success counts only once it is complete.
        onResponseError() {
          const isRefusal = typeof answer?.outcome === 'number' && answer.outcome >= 300;
          resolve(answer && isRefusal ? answer : { outcome: abort ? 'closed' : 'refused' });
        },
      },
    );
    return { reply, abandon: () => abort?.(new Error('abandoned')) };
  }

  close(): Promise<void> {
    return this.#pool.destroy();
  }
}

import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { Agent, request } from 'node:https';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import type { KubeObject } from '../src/api/kubernetes.ts';

export interface Credentials {
  server: string;
  /** PEM. */
  ca: string;
  token: string;
}

export interface WatchEvent<T> {
  type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK' | 'ERROR';
  object: T;
}

export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

const deadlineMs = 30_000;

/** Raw JSON calls by REST path, over connections that stay open. Failures throw an `ApiError`; nothing is retried. */
export class Api {
  readonly #credentials: Credentials;
  readonly #agent: Agent;
  #closed = false;

  constructor(credentials: Credentials) {
    this.#credentials = credentials;
    this.#agent = new Agent({ keepAlive: true, timeout: 60_000, ca: credentials.ca });
  }

  /** Undefined if there is no such object. */
  get<T = KubeObject>(path: string): Promise<T | undefined> {
    return this.#call<T>('GET', path).catch(unlessNotFound);
  }

  /** `path` is the collection's. */
  create<T = KubeObject>(path: string, object: object): Promise<T> {
    return this.#call('POST', path, object);
  }

  /** Server-side apply, forced. `path` is the object's. */
  apply<T = KubeObject>(path: string, object: object, fieldManager = 'sandbox'): Promise<T> {
    const query = `${path.includes('?') ? '&' : '?'}fieldManager=${fieldManager}&force=true`;
    return this.#call('PATCH', path + query, object, 'application/apply-patch+yaml');
  }

  patch<T = KubeObject>(path: string, patch: object, type: 'merge' | 'strategic-merge' = 'merge'): Promise<T> {
    return this.#call('PATCH', path, patch, `application/${type}-patch+json`);
  }

  /** Undefined if there was no such object. `options` are Kubernetes' DeleteOptions. */
  delete<T = KubeObject>(path: string, options: object = {}): Promise<T | undefined> {
    return this.#call<T>('DELETE', path, options).catch(unlessNotFound);
  }

  /** The events of one watch request, until it ends. `path` includes `watch=true`. */
  async *watch<T>(path: string): AsyncGenerator<WatchEvent<T>> {
    const response = await this.#send('GET', path);
    try {
      for await (const line of createInterface({ input: response })) yield JSON.parse(line) as WatchEvent<T>;
    } finally {
      response.destroy();
    }
  }

  /** Cuts the calls and watches under way, and fails all later ones. */
  close(): void {
    this.#closed = true;
    this.#agent.destroy();
  }

  async #call<T>(method: string, path: string, body?: object, contentType?: string): Promise<T> {
    const response = await this.#send(method, path, body, contentType, AbortSignal.timeout(deadlineMs));
    const content = await text(response);
    return (response.headers['content-type']?.includes('json') ? JSON.parse(content) : content) as T;
  }

  async #send(method: string, path: string, body?: object, contentType = 'application/json', signal?: AbortSignal) {
    if (this.#closed) throw new Error('the connection to the API server is closed');
    const { server, token } = this.#credentials;
    const payload = body ? JSON.stringify(body) : '';
    const headers = {
      authorization: `Bearer ${token}`,
      'content-type': contentType,
      'content-length': Buffer.byteLength(payload),
    };
    const outgoing = request(server + path, { method, headers, signal, agent: this.#agent }).end(payload);
    // Once the response has begun, an error also surfaces there.
    outgoing.on('error', () => undefined);
    const [response] = (await once(outgoing, 'response')) as [IncomingMessage];
    const status = response.statusCode ?? 0;
    if (status >= 300) throw new ApiError(status, `${method} ${path}: ${status} ${await text(response)}`);
    return response;
  }
}

function unlessNotFound(error: unknown): undefined {
  if (error instanceof ApiError && error.status === 404) return undefined;
  throw error;
}

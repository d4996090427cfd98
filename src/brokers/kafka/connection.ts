/**
 * Uses kafkajs' internal `Connection`, for framing and the request queue.
 *
 * Its admin client cannot serve an operator. One deleted topic or leaderless partition fails calls about all others,
 * lag takes ten requests for each group, KIP-848 groups look dead, and the broker's error texts are dropped.
 */
import type { Socket } from 'node:net';
import type { Logger } from 'kafkajs';
import KafkaJsConnection from 'kafkajs/src/network/connection.js';
import Encoder from 'kafkajs/src/protocol/encoder.js';
import type { Address } from '../../api/address.ts';
import { afterHeader, decode, encode } from './codec.ts';
import type { Api } from './protocol.ts';
import { type EndReason, openSocket, reasonOf, type Route } from '../socket.ts';

export class ConnectionEnded extends Error {
  readonly reason: EndReason;

  constructor(reason: EndReason) {
    super(`the connection ended: ${reason}`);
    this.reason = reason;
  }
}

/** A broker answers in turn, so the limit is on the gap between answers, not on the time in the queue. */
const silenceMs = 4000;
/** The first answer is small, and text or TLS read as a length is large: a stranger is found out at once. */
const maxFirstFrame = 64 * 1024;
const maxFrame = 64 * 1024 * 1024;
const tlsAlert = Buffer.from([0x15, 0x03]);

const ignore = () => undefined;
export const mute: Logger = {
  debug: ignore,
  info: ignore,
  warn: ignore,
  error: ignore,
  setLogLevel: ignore,
  namespace: () => mute,
};
const rawPayload = { decode: (payload: Buffer) => payload, parse: (payload: Buffer) => payload };

/** After its first answer, kafkajs re-arms a timer for an empty queue every millisecond, for ever. */
function stopIdlePolling({ requestQueue }: KafkaJsConnection): void {
  const schedule = requestQueue.scheduleCheckPendingRequests.bind(requestQueue);
  requestQueue.scheduleCheckPendingRequests = () => {
    if (requestQueue.pending.length > 0) schedule();
  };
}

/** One socket, never reopened. When it ends, every request on it rejects with `ConnectionEnded` and no handle is left. */
export class Connection {
  answers = 0;
  ended?: ConnectionEnded;
  readonly #inner: KafkaJsConnection;
  readonly #connected: Promise<unknown>;
  /** In the order of their answers, each with the time that it may take. */
  readonly #waiting = new Map<(error: Error) => void, number>();
  #idleMs: number;
  #socket?: Socket;
  #watchdog?: NodeJS.Timeout;
  #quietSince = 0;

  /** It hangs up by itself after `idleMs` without a request. */
  constructor({ host, port }: Address, route: Route & { clientId?: string }, idleMs: number) {
    this.#idleMs = idleMs;
    this.#inner = new KafkaJsConnection({
      host,
      port,
      clientId: route.clientId ?? 'ordered-consumer-operator',
      logger: mute,
      socketFactory: ({ onConnect }) => this.#adopt(openSocket({ host, port }, route, onConnect)),
      connectionTimeout: 2 * silenceMs,
      requestTimeout: silenceMs,
      // kafkajs would poll for late answers ten times a second. The watchdog is one timer.
      enforceRequestTimeout: false,
    });
    stopIdlePolling(this.#inner);
    this.#guardFrames();
    this.#connected = this.#inner.connect().catch(() => this.end('unroutable'));
  }

  /** For how long an answer has been owed, with none arriving. */
  get stalledMs(): number {
    return this.#waiting.size > 0 ? performance.now() - this.#quietSince : 0;
  }

  async send<Request, Response>(api: Api<Request, Response>, request: Request): Promise<Response> {
    const limitMs = silenceMs + (api.heldMs?.(request) ?? 0);
    const payload = await this.#exchange(api, encode(afterHeader(api.request), request, api.flexible), limitMs);
    try {
      return decode(afterHeader(api.response), payload, api.flexible);
    } catch {
      throw this.end('foreign');
    }
  }

  /** Hangs up once nothing is owed. */
  retire(): this {
    this.#idleMs = 1;
    if (this.#waiting.size === 0) this.end('hungUp');
    return this;
  }

  end(reason: EndReason): ConnectionEnded {
    const ended = (this.ended ??= new ConnectionEnded(reason));
    clearTimeout(this.#watchdog);
    // Only an error makes kafkajs drop its timer and its queue. Its own disconnect() waits for the peer.
    this.#socket?.destroy(ended);
    for (const reject of this.#waiting.keys()) reject(ended);
    this.#waiting.clear();
    return ended;
  }

  #exchange(api: Api<unknown, unknown>, buffer: Buffer, limitMs: number): Promise<Buffer> {
    if (this.ended) return Promise.reject(this.ended);
    const body = new Encoder().writeBuffer(buffer);
    const request = { apiKey: api.key, apiVersion: api.version, apiName: api.name, encode: () => body };
    return new Promise((resolve, reject) => {
      this.#waiting.set(reject, limitMs);
      if (this.#waiting.size === 1) this.#watch();
      this.#connected
        .then(() => this.#inner.send({ request, response: rawPayload }))
        .then((payload) => {
          this.answers++;
          if (this.#waiting.delete(reject)) this.#watch();
          resolve(payload);
        })
        .catch(() => this.end('cut'));
    });
  }

  #watch(): void {
    clearTimeout(this.#watchdog);
    this.#quietSince = performance.now();
    const [limitMs] = this.#waiting.values();
    this.#watchdog = setTimeout(() => this.end(limitMs ? 'silent' : 'hungUp'), limitMs ?? this.#idleMs);
  }

  #adopt(socket: Socket): Socket {
    this.#socket = socket.on('end', () => this.end('cut')).on('error', (error) => this.end(reasonOf(error)));
    return socket;
  }

  /** kafkajs buffers whatever length a frame claims, and throws out of the socket's listener at a negative one. */
  #guardFrames(): void {
    const processData = this.#inner.processData.bind(this.#inner);
    this.#inner.processData = (chunk) => {
      const first = this.answers === 0;
      try {
        processData(chunk);
        if (this.#inner.bytesNeeded <= (first ? maxFirstFrame : maxFrame)) return;
      } catch {
        // As foreign as a frame that is too long.
      }
      this.end(first && chunk.subarray(0, 2).equals(tlsAlert) ? 'tls' : 'foreign');
    };
  }
}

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
import type { Address } from '../api/address.ts';
import { openSocket, reasonOf, type EndReason, type SocketOptions } from '../net/socket.ts';
import { afterHeader, decode, encode, TooManyItems } from './codec.ts';
import { FrameFilter, type FrameLimits } from './frames.ts';
import type { Api } from './protocol.ts';

export class ConnectionEnded extends Error {
  readonly reason: EndReason;

  constructor(reason: EndReason) {
    super(`the connection ended: ${reason}`);
    this.reason = reason;
  }
}

/** The connection is still good, and other requests on it are answered. */
export class AnswerTooLarge extends Error {}

/** A broker answers in turn, so the limit is on the time without a byte from it, not on the time in the queue. */
const silenceMs = 4000;
/** No quota asks for more, and a broker that does is tried again by then. */
const longestThrottleMs = 600_000;
/** The first answer is small, and text or TLS read as a length is large: a stranger is found out at once. */
const maxFirstFrame = 64 * 1024;
const maxAnswerBytes = 8 * 2 ** 20;
const maxRecordBytes = 64 * 2 ** 20;
const maxPlausibleFrame = 256 * 2 ** 20;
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
  /** By `performance.now()`. A broker reads nothing from a client that is over its quota until then (KIP-219). */
  mutedUntil = 0;
  readonly #inner: KafkaJsConnection;
  readonly #connected: Promise<unknown>;
  /** In the order of their answers, each with the time that it may take. */
  readonly #waiting = new Map<(error: Error) => void, { limitMs: number; maxBytes: number }>();
  #idleMs: number;
  #socket?: Socket;
  #watchdog?: NodeJS.Timeout;
  #quietSince = 0;

  /** It hangs up by itself after `idleMs` without a request. */
  constructor({ host, port }: Address, route: SocketOptions & { clientId?: string }, idleMs: number) {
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
    return this.#waiting.size > 0 ? performance.now() - Math.max(this.#quietSince, this.mutedUntil) : 0;
  }

  async send<Request, Response>(
    api: Api<Request, Response>,
    request: Request,
    version = api.versions[0],
  ): Promise<Response> {
    const flexible = version >= (api.flexibleFrom ?? Infinity);
    const body = encode(afterHeader(api.request), request, flexible, version);
    const payload = await this.#exchange(api, version, body, silenceMs + (api.heldMs?.(request) ?? 0));
    if (payload.length === 0) throw new AnswerTooLarge();
    try {
      const response = decode(afterHeader(api.response), payload, flexible, version);
      this.#noteThrottle(response as { throttleMs?: number });
      return response;
    } catch (error) {
      throw error instanceof TooManyItems ? new AnswerTooLarge() : this.end('foreign');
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

  #exchange(api: Api<unknown, unknown>, version: number, buffer: Buffer, limitMs: number): Promise<Buffer> {
    if (this.ended) return Promise.reject(this.ended);
    const body = new Encoder().writeBuffer(buffer);
    const request = { apiKey: api.key, apiVersion: version, apiName: api.name, encode: () => body };
    return new Promise((resolve, reject) => {
      this.#waiting.set(reject, { limitMs, maxBytes: api.carriesRecords ? maxRecordBytes : maxAnswerBytes });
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

  #noteThrottle({ throttleMs = 0 }: { throttleMs?: number }): void {
    if (throttleMs <= 0) return;
    this.mutedUntil = performance.now() + Math.min(throttleMs, longestThrottleMs);
    this.#watch();
  }

  #watch(): void {
    clearTimeout(this.#watchdog);
    if (this.ended) return;
    const now = performance.now();
    this.#quietSince = now;
    const [next] = this.#waiting.values();
    // After the event loop has been blocked, timers run before the bytes that arrived meanwhile are read.
    const endIfStillQuiet = () => setImmediate(() => this.#quietSince === now && this.end(next ? 'silent' : 'hungUp'));
    this.#watchdog = setTimeout(
      endIfStillQuiet,
      next ? next.limitMs + Math.max(0, this.mutedUntil - now) : this.#idleMs,
    );
  }

  #adopt(socket: Socket): Socket {
    this.#socket = socket.on('end', () => this.end('cut')).on('error', (error) => this.end(reasonOf(error)));
    return socket;
  }

  #frameLimits(): FrameLimits {
    if (this.answers === 0) return { kept: maxFirstFrame, plausible: maxFirstFrame };
    let kept = maxAnswerBytes;
    for (const { maxBytes } of this.#waiting.values()) kept = Math.max(kept, maxBytes);
    return { kept, plausible: maxPlausibleFrame };
  }

  #guardFrames(): void {
    const processData = this.#inner.processData.bind(this.#inner);
    const filter = new FrameFilter();
    this.#inner.processData = (chunk) => {
      // On a slow link, an answer that is still arriving is a sign of life.
      this.#watch();
      try {
        for (const piece of filter.pass(chunk, () => this.#frameLimits())) processData(piece);
      } catch {
        this.end(this.answers === 0 && chunk.subarray(0, 2).equals(tlsAlert) ? 'tls' : 'foreign');
      }
    };
  }
}

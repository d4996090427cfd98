/**
 * One socket to a Kafka broker, on top of the framing and request queue of kafkajs' internal `Connection`.
 *
 * The admin client of kafkajs cannot serve an operator. One deleted topic or leaderless partition fails calls about all
 * others, reading lag takes ten requests for each group, KIP-848 groups look dead, and the broker's error messages are
 * dropped.
 */
import type { Socket } from 'node:net';
import type { Logger } from 'kafkajs';
import KafkaJsConnection from 'kafkajs/src/network/connection.js';
import Encoder from 'kafkajs/src/protocol/encoder.js';
import type { Address } from '../api/address.ts';
import { endReasonOf, openSocket, type EndReason, type SocketOptions } from '../net/socket.ts';
import { afterHeader, decode, encode, TooManyItemsError } from './codec.ts';
import { FrameFilter, type FrameLimits } from './frame-filter.ts';
import type { KafkaApi } from './protocol.ts';

export class ChannelClosedError extends Error {
  readonly reason: EndReason;

  constructor(reason: EndReason) {
    super(`the connection ended: ${reason}`);
    this.reason = reason;
  }
}

/** A response was dropped for its size. The connection is still usable, and other requests on it are answered. */
export class ResponseDroppedError extends Error {}

/**
 * A broker answers requests in order, so the timeout is on the time without a byte from it, not on the time that a
 * request spends in the queue.
 */
const SILENCE_TIMEOUT_MS = 4000;
/** No quota leads to a longer throttle time. A broker that asks for a longer one is tried again after this time. */
const MAX_THROTTLE_MS = 600_000;
/**
 * The first response is small, whereas text or TLS that is read as a length is large. So this limit exposes at once a
 * server that is not Kafka.
 */
const MAX_FIRST_FRAME_BYTES = 64 * 1024;
const MAX_RESPONSE_BYTES = 8 * 2 ** 20;
const MAX_FETCH_RESPONSE_BYTES = 64 * 2 ** 20;
/** A frame that claims to be longer than this is taken for another protocol. */
const MAX_PLAUSIBLE_FRAME_BYTES = 256 * 2 ** 20;
/** A TLS listener answers plain text with an alert record, which begins with these bytes. */
const TLS_ALERT_PREFIX = Buffer.from([0x15, 0x03]);

const ignore = () => undefined;
export const silentLogger: Logger = {
  debug: ignore,
  info: ignore,
  warn: ignore,
  error: ignore,
  setLogLevel: ignore,
  namespace: () => silentLogger,
};
const rawPayload = { decode: (payload: Buffer) => payload, parse: (payload: Buffer) => payload };

/** After its first response, kafkajs re-arms a timer every millisecond for ever, even though its queue is empty. */
function stopIdlePolling({ requestQueue }: KafkaJsConnection): void {
  const schedule = requestQueue.scheduleCheckPendingRequests.bind(requestQueue);
  requestQueue.scheduleCheckPendingRequests = () => {
    if (requestQueue.pending.length > 0) schedule();
  };
}

/**
 * The socket is never reopened. When it ends, every request in flight rejects with `ChannelClosedError`, and no timer or
 * other handle is left behind.
 */
export class KafkaChannel {
  /** The number of responses that have been received. */
  responseCount = 0;
  ended?: ChannelClosedError;
  /**
   * When the throttle ends, by `performance.now()`. Until then the broker reads nothing from a client that has exceeded
   * its quota (KIP-219).
   */
  mutedUntil = 0;
  readonly #inner: KafkaJsConnection;
  readonly #connected: Promise<unknown>;
  /**
   * The `reject` function and the limits of each request in flight, in the order in which the responses will arrive.
   */
  readonly #inFlight = new Map<(error: Error) => void, { limitMs: number; maxBytes: number }>();
  #idleMs: number;
  #socket?: Socket;
  #watchdog?: NodeJS.Timeout;
  #quietSince = 0;

  /** The connection closes itself after `idleMs` without a request. */
  constructor({ host, port }: Address, options: SocketOptions & { clientId?: string }, idleMs: number) {
    this.#idleMs = idleMs;
    this.#inner = new KafkaJsConnection({
      host,
      port,
      clientId: options.clientId ?? 'ordered-consumer-operator',
      logger: silentLogger,
      socketFactory: ({ onConnect }) => this.#attachSocket(openSocket({ host, port }, options, onConnect)),
      connectionTimeout: 2 * SILENCE_TIMEOUT_MS,
      requestTimeout: SILENCE_TIMEOUT_MS,
      // kafkajs would poll for overdue responses ten times a second, whereas the watchdog needs only one timer.
      enforceRequestTimeout: false,
    });
    stopIdlePolling(this.#inner);
    this.#installFrameFilter();
    this.#connected = this.#inner.connect().catch(() => this.end('unroutable'));
  }

  /** For how long a request has been in flight without a byte arriving. Time under a throttle does not count. */
  get stalledMs(): number {
    return this.#inFlight.size > 0 ? performance.now() - Math.max(this.#quietSince, this.mutedUntil) : 0;
  }

  async send<Request, Response>(
    api: KafkaApi<Request, Response>,
    request: Request,
    version = api.versions[0],
  ): Promise<Response> {
    const flexible = version >= (api.flexibleFrom ?? Infinity);
    const body = encode(afterHeader(api.request), request, flexible, version);
    const payload = await this.#roundTrip(
      api,
      version,
      body,
      SILENCE_TIMEOUT_MS + (api.extraTimeoutMs?.(request) ?? 0),
    );
    // The frame filter replaces an oversized response with an empty one.
    if (payload.length === 0) throw new ResponseDroppedError();
    try {
      const response = decode(afterHeader(api.response), payload, flexible, version);
      this.#recordThrottle(response as { throttleMs?: number });
      return response;
    } catch (error) {
      throw error instanceof TooManyItemsError ? new ResponseDroppedError() : this.end('wrongProtocol');
    }
  }

  /** Closes the connection as soon as no request is in flight. */
  closeWhenIdle(): this {
    this.#idleMs = 1;
    if (this.#inFlight.size === 0) this.end('closedLocally');
    return this;
  }

  /** Closes the socket and rejects every request in flight. If it is called again, the first reason stands. */
  end(reason: EndReason): ChannelClosedError {
    this.ended ??= new ChannelClosedError(reason);
    const { ended } = this;
    clearTimeout(this.#watchdog);
    // Only an error makes kafkajs drop its timer and its queue. Its own disconnect() would wait for the peer.
    this.#socket?.destroy(ended);
    for (const reject of this.#inFlight.keys()) reject(ended);
    this.#inFlight.clear();
    return ended;
  }

  #roundTrip(api: KafkaApi<unknown, unknown>, version: number, buffer: Buffer, limitMs: number): Promise<Buffer> {
    if (this.ended) return Promise.reject(this.ended);
    const body = new Encoder().writeBuffer(buffer);
    const request = { apiKey: api.key, apiVersion: version, apiName: api.name, encode: () => body };
    return new Promise((resolve, reject) => {
      this.#inFlight.set(reject, {
        limitMs,
        maxBytes: api.carriesRecords ? MAX_FETCH_RESPONSE_BYTES : MAX_RESPONSE_BYTES,
      });
      if (this.#inFlight.size === 1) this.#restartWatchdog();
      this.#connected
        .then(() => this.#inner.send({ request, response: rawPayload }))
        .then((payload) => {
          this.responseCount++;
          if (this.#inFlight.delete(reject)) this.#restartWatchdog();
          resolve(payload);
        })
        .catch(() => this.end('closedByPeer'));
    });
  }

  #recordThrottle({ throttleMs = 0 }: { throttleMs?: number }): void {
    if (throttleMs <= 0) return;
    this.mutedUntil = performance.now() + Math.min(throttleMs, MAX_THROTTLE_MS);
    this.#restartWatchdog();
  }

  /** One timer serves as the request timeout while a request is in flight, and otherwise as the idle timeout. */
  #restartWatchdog(): void {
    clearTimeout(this.#watchdog);
    if (this.ended) return;
    const now = performance.now();
    this.#quietSince = now;
    const [next] = this.#inFlight.values();
    // After the event loop has been blocked, timers run before the bytes that arrived meanwhile are read.
    // So the check is deferred until those bytes have had their turn.
    const endIfStillQuiet = () => {
      if (this.#quietSince === now) this.end(next ? 'timedOut' : 'closedLocally');
    };
    const timeoutMs = next ? next.limitMs + Math.max(0, this.mutedUntil - now) : this.#idleMs;
    this.#watchdog = setTimeout(() => setImmediate(endIfStillQuiet), timeoutMs);
  }

  #attachSocket(socket: Socket): Socket {
    this.#socket = socket
      .on('end', () => this.end('closedByPeer'))
      .on('error', (error) => this.end(endReasonOf(error)));
    return socket;
  }

  #frameLimits(): FrameLimits {
    if (this.responseCount === 0)
      return { maxKeptBytes: MAX_FIRST_FRAME_BYTES, maxPlausibleBytes: MAX_FIRST_FRAME_BYTES };
    let maxKeptBytes = MAX_RESPONSE_BYTES;
    for (const { maxBytes } of this.#inFlight.values()) maxKeptBytes = Math.max(maxKeptBytes, maxBytes);
    return { maxKeptBytes, maxPlausibleBytes: MAX_PLAUSIBLE_FRAME_BYTES };
  }

  #installFrameFilter(): void {
    const processData = this.#inner.processData.bind(this.#inner);
    const filter = new FrameFilter();
    this.#inner.processData = (chunk) => {
      // On a slow network, a response that is still arriving shows that the broker is alive.
      this.#restartWatchdog();
      try {
        for (const piece of filter.pass(chunk, () => this.#frameLimits())) processData(piece);
      } catch {
        const isTlsAlert = this.responseCount === 0 && chunk.subarray(0, 2).equals(TLS_ALERT_PREFIX);
        this.end(isTlsAlert ? 'tlsRequired' : 'wrongProtocol');
      }
    };
  }
}

/** A broker behind a proxy, which can pass for one that offers older versions, or for a slow link. */
import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { startKafka, type Kafka } from './kafka.ts';
import { freePort, loopback } from './ports.ts';

export interface Disguise {
  /** By API key: the highest version to offer. A request that is not listed is not offered. */
  versions: Record<number, number>;
  /** Config keys that the broker accepts and never reports. */
  hiddenKeys?: string[];
}

export interface ProxiedKafka extends Kafka {
  /** `bootstrap` leads to the broker itself, and this to the proxy. */
  proxied: string;
  /** The requests that the proxy did not offer, as `key vN`. It hangs up on each, as a broker would. */
  refused: string[];
  /** In each direction, for all connections together. */
  bytesPerSecond: number;
}

const API_VERSIONS = 18;
const DESCRIBE_CONFIGS = 32;
const FLEXIBLE_API_VERSIONS = 3;
const PIECE_BYTES = 4096;

/** Each frame has its length at its start. */
async function* framesOf(socket: Socket): AsyncGenerator<Buffer> {
  let pending = Buffer.alloc(0);
  for await (const chunk of socket) {
    pending = Buffer.concat([pending, chunk as Buffer]);
    while (pending.length >= 4 && pending.length >= 4 + pending.readInt32BE()) {
      const length = 4 + pending.readInt32BE();
      yield pending.subarray(0, length);
      pending = pending.subarray(length);
    }
  }
}

/** The list follows the length, the correlation id and the error code. It has fewer than 127 entries. */
function lowered(frame: Buffer, isFlexible: boolean, { versions }: Disguise): Buffer {
  if (frame.readInt16BE(8) !== 0) return frame;
  const count = isFlexible ? frame.readUInt8(10) - 1 : frame.readInt32BE(10);
  const [listAt, entryBytes] = isFlexible ? [11, 7] : [14, 6];
  const entries = Array.from({ length: count }, (_, at) =>
    frame.subarray(listAt + at * entryBytes).subarray(0, entryBytes),
  );
  const kept = entries.filter((entry) => entry.readInt16BE() === API_VERSIONS || entry.readInt16BE() in versions);
  for (const entry of kept)
    entry.writeInt16BE(Math.min(entry.readInt16BE(4), versions[entry.readInt16BE()] ?? Infinity), 4);

  const result = Buffer.concat([frame.subarray(0, listAt), ...kept, frame.subarray(listAt + count * entryBytes)]);
  result.writeInt32BE(result.length - 4);
  if (isFlexible) result.writeUInt8(kept.length + 1, 10);
  else result.writeInt32BE(kept.length, 10);
  return result;
}

/** A broker says nothing of a key that it does not know, so the request is made to ask for another. */
function withoutKeys(frame: Buffer, { hiddenKeys = [] }: Disguise): Buffer {
  const hide = (text: string, key: string) => text.replaceAll(key, 'x'.repeat(key.length));
  return Buffer.from(hiddenKeys.reduce(hide, frame.toString('latin1')), 'latin1');
}

function pacer(kafka: ProxiedKafka) {
  let freeAt = 0;
  return async function* (frames: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const frame of frames) {
      const step = kafka.bytesPerSecond === Infinity ? frame.length : PIECE_BYTES;
      for (let at = 0; at < frame.length; at += step) {
        const piece = frame.subarray(at, at + step);
        freeAt = Math.max(freeAt, performance.now()) + (1000 * piece.length) / kafka.bytesPerSecond;
        if (freeAt > performance.now() + 1) await sleep(freeAt - performance.now());
        yield piece;
      }
    }
  };
}

function relay(kafka: ProxiedKafka, port: number, disguise: Disguise | undefined) {
  const [paceUp, paceDown] = [pacer(kafka), pacer(kafka)];
  return (client: Socket) => {
    const upstream = connect(port, loopback).setNoDelay();
    /** By correlation id: the version in which ApiVersions was asked. */
    const greetings = new Map<number, number>();
    async function* requests() {
      for await (const frame of framesOf(client)) {
        const [key, version] = [frame.readInt16BE(4), frame.readInt16BE(6)];
        if (key === API_VERSIONS) greetings.set(frame.readInt32BE(8), version);
        else if (disguise && version > (disguise.versions[key] ?? -1))
          return void kafka.refused.push(`${key} v${version}`);
        yield disguise && key === DESCRIBE_CONFIGS ? withoutKeys(frame, disguise) : frame;
      }
    }
    async function* answers() {
      for await (const frame of framesOf(upstream)) {
        const version = greetings.get(frame.readInt32BE(4));
        yield disguise && version !== undefined ? lowered(frame, version >= FLEXIBLE_API_VERSIONS, disguise) : frame;
      }
    }
    void Promise.race([pipeline(requests, paceUp, upstream), pipeline(answers, paceDown, client.setNoDelay())])
      .catch(() => undefined)
      .finally(() => [client, upstream].forEach((socket) => socket.destroy()));
  };
}

export async function startProxiedKafka(
  options: { version?: string; disguise?: Disguise } = {},
): Promise<ProxiedKafka> {
  const [inner, outer] = [await freePort(), await freePort()];
  const broker = await startKafka({
    version: options.version,
    config: ({ port }, defaults) => ({
      listeners: `${String(defaults.listeners)},PROXIED://${loopback}:${inner}`,
      'advertised.listeners': `PLAINTEXT://${loopback}:${port},PROXIED://${loopback}:${outer}`,
      'listener.security.protocol.map': 'PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,PROXIED:PLAINTEXT',
    }),
  });
  const server = createServer();
  const kafka: ProxiedKafka = {
    ...broker,
    proxied: `${loopback}:${outer}`,
    refused: [],
    bytesPerSecond: Infinity,
    async stop() {
      server.close();
      await broker.stop();
    },
  };
  await once(server.on('connection', relay(kafka, inner, options.disguise)).listen(outer, loopback), 'listening');
  return kafka;
}

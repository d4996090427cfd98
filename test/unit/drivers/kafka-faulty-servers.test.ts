import { once } from 'node:events';
import { createServer } from 'node:net';
import { connectKafka } from '../../../src/drivers/kafka/admin/client.ts';
import { decode, encode } from '../../../src/kafka/codec.ts';
import { ApiVersions, Metadata, OffsetFetch } from '../../../src/kafka/protocol.ts';
import { createLogger } from '../../../src/telemetry/log.ts';

const cleanUps = [];
afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));

/** Connects an admin client to a local server that answers each request with `reply`. */
async function adminFor(reply) {
  const server = createServer((socket) => socket.on('error', () => {}).on('data', (data) => reply(socket, data)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const admin = connectKafka({ servers: [{ host: '127.0.0.1', port }], log: createLogger('error') });
  cleanUps.push(admin.close, () => server.close());
  return { admin, address: `127.0.0.1:${port}` };
}

function frame(request, body) {
  const size = Buffer.alloc(4);
  size.writeInt32BE(4 + body.length);
  return Buffer.concat([size, request.subarray(8, 12), body]);
}

test.each([
  ['an HTTP error', () => 'HTTP/1.1 400 Bad Request\r\n\r\nprivate'],
  ['a negative length', () => Buffer.from('fffffff0aabbccdd', 'hex')],
  ['an empty frame', () => Buffer.alloc(4)],
  ['a frame of a megabyte', () => Buffer.from('00100000aabbccdd', 'hex')],
  ['a frame of nonsense', (request) => frame(request, Buffer.from('private'))],
])('a server that answers with %s is reported as another protocol, and is not quoted', async (_, answer) => {
  const { admin, address } = await adminFor((socket, request) => socket.write(answer(request)));
  await expect(admin.cluster()).rejects.toMatchObject({
    kind: 'Unreachable',
    message: `the Kafka server ${address} speaks another protocol: check the port, or correct bootstrapServers`,
  });
});

/** Starts a fake broker that offers Metadata up to this version, and answers it with `metadata(names)`. */
function brokerWith(max, metadata) {
  const apis = [Metadata, OffsetFetch].map(({ key }) => ({ key, min: 0, max }));
  return adminFor((socket, chunk) => {
    for (let rest = chunk; rest.length > 0; rest = rest.subarray(4 + rest.readInt32BE())) {
      const asked = () => decode(Metadata.request, rest.subarray(14 + rest.readInt16BE(12)), false, max).topics;
      const body =
        rest.readInt16BE(4) === ApiVersions.key
          ? encode(ApiVersions.response, { errorCode: 0, apis }, false)
          : metadata(asked().map(({ name }) => name));
      socket.write(frame(rest, body));
    }
  });
}

function metadataOf(names, { replicas = [], throttleMs = 0 } = {}) {
  const partition = { errorCode: 0, index: 0, leader: -1, replicas, inSync: [] };
  const topics = names.map((name) => ({ errorCode: 0, name, internal: false, partitions: [partition] }));
  return encode(Metadata.response, { throttleMs, brokers: [], clusterId: 'c', controllerId: 1, topics }, false, 4);
}

test('a broker that is too old for every client is refused', async () => {
  const { admin, address } = await brokerWith(3, metadataOf);
  await expect(admin.topic('logins')).rejects.toMatchObject({
    kind: 'Refused',
    message: `the Kafka server ${address} does not offer Metadata in versions 4 to 11, which every client needs: use a newer broker`,
  });
});

test.each([
  ['40 MiB', () => Buffer.alloc(40 * 2 ** 20)],
  ['a great many items in few bytes', () => metadataOf(['giant'], { replicas: Array(600_000).fill(1) })],
])('metadata of %s is refused, for the topic at fault alone', async (_what, make) => {
  const giant = make();
  const { admin } = await brokerWith(4, (names) => (names.includes('giant') ? giant : metadataOf(names)));
  const answers = await Promise.allSettled(['a', 'giant', 'b'].map((name) => admin.topic(name)));
  expect(answers).toMatchObject([
    { status: 'fulfilled' },
    { reason: { kind: 'Refused', message: expect.stringContaining('Metadata that is too large') } },
    { status: 'fulfilled' },
  ]);
});

test('nothing is sent during the broker’s throttle time', async () => {
  const times = [];
  const { admin } = await brokerWith(
    4,
    (names) => times.push(performance.now()) && metadataOf(names, { throttleMs: 300 }),
  );
  await admin.topic('a');
  await admin.topic('b');
  expect(times[1] - times[0]).toBeGreaterThanOrEqual(299);
});

test('a long throttle is named, and no request piles up behind it', async () => {
  let requests = 0;
  const { admin } = await brokerWith(4, (names) => ++requests && metadataOf(names, { throttleMs: 60_000 }));
  await admin.topic('a');
  await expect(admin.cluster()).rejects.toMatchObject({
    kind: 'Unavailable',
    message: expect.stringContaining('raise the quota'),
  });
  expect(requests).toBe(1);
});

test('closing ends the calls that wait, and refuses later ones', async () => {
  const asked = Promise.withResolvers();
  const { admin } = await adminFor(asked.resolve);
  const waiting = admin.committed('group').catch((error) => error);
  await asked.promise;
  await admin.close();
  const closed = { kind: 'Unreachable', message: expect.stringContaining('closed from this end') };
  expect(await waiting).toMatchObject(closed);
  await expect(admin.cluster()).rejects.toMatchObject(closed);
});

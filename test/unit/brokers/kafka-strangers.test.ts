import { once } from 'node:events';
import { createServer } from 'node:net';
import { encode } from '../../../src/brokers/kafka/codec.ts';
import { connectKafka } from '../../../src/brokers/kafka/index.ts';
import { ApiVersions, OffsetFetch, requiredApis } from '../../../src/brokers/kafka/protocol.ts';
import { createLogger } from '../../../src/telemetry/log.ts';

const cleanUps = [];
afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));

/** The adapter, pointed at a local server that meets each request with `reply`. */
async function adapterFor(reply) {
  const server = createServer((socket) => socket.on('error', () => {}).on('data', (data) => reply(socket, data)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const broker = connectKafka({ servers: [{ host: '127.0.0.1', port }], log: createLogger('error') });
  cleanUps.push(broker.close, () => server.close());
  return { broker, address: `127.0.0.1:${port}` };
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
])('a server that answers with %s is called a stranger, and is not quoted', async (_, answer) => {
  const { broker, address } = await adapterFor((socket, request) => socket.write(answer(request)));
  await expect(broker.cluster()).rejects.toMatchObject({
    kind: 'Unreachable',
    message: `the Kafka server ${address} speaks another protocol: check the port, or correct bootstrapServers`,
  });
});

test('a broker older than Kafka 3.0 is refused', async () => {
  const apis = requiredApis.map(({ key, version }) => ({ key, min: 0, max: key === OffsetFetch.key ? 7 : version }));
  const versions = encode(ApiVersions.response, { errorCode: 0, apis }, false);
  const { broker, address } = await adapterFor((socket, request) => socket.write(frame(request, versions)));
  await expect(broker.topic('logins')).rejects.toMatchObject({
    kind: 'Refused',
    message: `the Kafka server ${address} does not offer OffsetFetch version 8: use Kafka 3.0 or later`,
  });
});

test('closing ends the calls that wait, and refuses later ones', async () => {
  const asked = Promise.withResolvers();
  const { broker } = await adapterFor(asked.resolve);
  const waiting = broker.committed('group').catch((error) => error);
  await asked.promise;
  await broker.close();
  const closed = { kind: 'Unreachable', message: expect.stringContaining('closed from this end') };
  expect(await waiting).toMatchObject(closed);
  await expect(broker.cluster()).rejects.toMatchObject(closed);
});

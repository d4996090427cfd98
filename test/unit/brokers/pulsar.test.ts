import { once } from 'node:events';
import { createServer } from 'node:http';
import { addressRule } from '../../../src/api/allowed-addresses.ts';
import { connectPulsar } from '../../../src/brokers/pulsar/index.ts';
import { Tally } from '../../../src/brokers/pulsar/tally.ts';

const closers = [];
afterEach(() => closers.splice(0).forEach((close) => close()));

async function serve(answer) {
  const requests = [];
  const server = createServer((request, response) => requests.push(request.headers.authorization) && answer(response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  closers.push(() => server.close().closeAllConnections());
  return { requests, port: server.address().port };
}

function ask({ port }, allowed = '') {
  const broker = connectPulsar(`http://localhost:${port}`, {
    credentials: { token: 't' },
    allows: addressRule(allowed),
    log: console,
  });
  closers.push(() => broker.close());
  return broker.topic('persistent://a/b/c').catch(({ kind, message }) => `${kind}: ${message}`);
}

test.each([200, 400, 401, 500])('the body of a %i never reaches a message', async (status) => {
  const said = await ask(await serve((response) => response.writeHead(status, 'hidden').end('{"reason":"hidden"}')));
  expect(said).toMatch(/^\w+: (?!.*hidden).*: /);
});

test('the token follows a redirect only to an allowed address', async () => {
  const owner = await serve((response) => response.writeHead(404).end());
  const front = await serve((response) =>
    response.writeHead(307, { location: `http://127.0.0.1:${owner.port}/hidden` }).end(),
  );
  expect(await ask(front, `localhost:${front.port}`)).toMatch(
    /^Denied: a broker that .* redirects to .* allowed addresses/,
  );
  expect(owner.requests).toEqual([]);
  expect([await ask(front, '127.0.0.0/8'), owner.requests]).toEqual([undefined, ['Bearer t']]);
});

test('redirects without end, and a reply without end, are given up', async () => {
  expect(await ask(await serve((response) => response.writeHead(307, { location: '/' }).end()))).toContain(
    'redirects without end',
  );
  expect(await ask(await serve((response) => response.end(Buffer.alloc(33 * 2 ** 20))))).toContain('over 32 MiB');
});

test("a backlog's messages follow the batches that it really holds", () => {
  const tally = new Tally({ messages: 999, entries: 9 });
  tally.add({ messages: 1009, entries: 19 });
  tally.add({ messages: 2000, entries: 2 });
  expect([0, 1, 2, 5, 12, 13].map((entries) => tally.messagesIn(entries, 50))).toEqual([
    0, 1000, 2000, 2003, 2010, 2060,
  ]);
});

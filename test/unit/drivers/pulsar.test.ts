import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { freePort } from '../../../sandbox/ports.ts';
import { addressRule } from '../../../src/api/allowed-addresses.ts';
import { connectPulsar } from '../../../src/drivers/pulsar/admin/client.ts';
import { CounterHistory } from '../../../src/drivers/pulsar/admin/counter-history.ts';
import { membersOf } from '../../../src/drivers/pulsar/admin/members.ts';

const closers = [];
afterEach(() => closers.splice(0).forEach((close) => close()));

/** `answer` gets the response, the request's URL, and its method and body. */
async function serve(answer) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push(request.headers.authorization);
    answer(response, new URL(request.url, 'http://server'), { method: request.method, body: await text(request) });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  closers.push(() => server.close().closeAllConnections());
  const { port } = server.address();
  return { requests, port, id: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}` };
}

const TOPIC = 'persistent://a/b/c';
const json = (response, value) => response.end(JSON.stringify(value));
const orMessage = (promise) => promise.catch(({ kind, message }) => `${kind}: ${message}`);

function connect({ port }, { allowed = '', prefix = '', credentials = { token: 't', allowCleartext: true } } = {}) {
  const access = { credentials, allows: addressRule(allowed), log: console };
  const admin = connectPulsar(`http://localhost:${port}${prefix}`, access);
  closers.push(() => admin.close());
  return admin;
}

const ask = (server, options = {}) => orMessage(connect(server, options).topic(TOPIC));

test.each([200, 400, 401, 500])('the body of a %i never reaches a message', async (status) => {
  const reply = await ask(await serve((response) => response.writeHead(status, 'hidden').end('{"reason":"hidden"}')));
  expect(reply).toMatch(/^\w+: (?!.*hidden).*: /);
});

test('a token is not sent over http:// unless that is allowed', async () => {
  const server = await serve((response) => response.writeHead(404).end());
  expect(await ask(server, { credentials: { token: 't' } })).toMatch(/^Denied: .*set pulsar.allowCleartext/);
  expect(server.requests).toEqual([]);
  expect([await ask(server, { credentials: {} }), await ask(server)]).toEqual([undefined, undefined]);
});

describe('a redirect', () => {
  const sameRequest = ({ pathname }) => `${pathname}?authoritative=false`;
  const redirect = (response, location) => response.writeHead(307, { location }).end();
  const startOwner = () => serve((response) => response.writeHead(404).end());

  /** Without `brokers`, the role is no superuser. Without `lookUp`, a lookup is redirected like any other request. */
  const startFront = (owner, { brokers = undefined, lookUp = undefined, to = sameRequest }) =>
    serve((response, url) => {
      if (url.pathname.endsWith('/brokers')) return brokers ? json(response, brokers) : response.writeHead(401).end();
      if (url.pathname.startsWith('/lookup/') && lookUp) return json(response, { httpUrl: lookUp });
      return redirect(response, owner.url + to(url));
    });

  test('is followed to a listed broker, if its address is allowed', async () => {
    const owner = await startOwner();
    const front = await startFront(owner, { brokers: [owner.id] });
    expect(await ask(front, { allowed: `localhost:${front.port}` })).toMatch(
      /^Denied: a broker that .* redirects to .* allowed addresses/,
    );
    expect(owner.requests).toEqual([]);
    expect([await ask(front, { allowed: '127.0.0.0/8' }), owner.requests]).toEqual([undefined, ['Bearer t']]);
  });

  test("is followed to the topic's owner, for a role that may not list the brokers", async () => {
    const owner = await startOwner();
    const front = await startFront(owner, { lookUp: owner.url });
    expect([await ask(front), owner.requests]).toEqual([undefined, ['Bearer t']]);
  });

  test("may leave out an ingress's prefix", async () => {
    const owner = await startOwner();
    const front = await startFront(owner, { brokers: [owner.id], to: (url) => sameRequest(url).replace('/in', '') });
    expect([await ask(front, { prefix: '/in' }), owner.requests]).toEqual([undefined, ['Bearer t']]);
  });

  test.each([
    ['another path', ({ id }) => ({ brokers: [id], to: () => '/hidden' })],
    ['another topic', ({ id }) => ({ brokers: [id], to: (url) => sameRequest(url).replace('/c/', '/d/') })],
    ['another query', ({ id }) => ({ brokers: [id], to: (url) => `${sameRequest(url)}&force=true` })],
    ['a port that is not listed', ({ port }) => ({ brokers: [`127.0.0.1:${port + 1}`] })],
    ['a server that does not own the topic', ({ port }) => ({ lookUp: `http://127.0.0.1:${port + 1}` })],
    ['a peer cluster', () => ({ to: ({ pathname }) => pathname })],
  ])('takes no token to %s', async (_where, optionsFor) => {
    const owner = await startOwner();
    const front = await startFront(owner, optionsFor(owner));
    expect(await ask(front)).toMatch(/^Refused: .* Pulsar redirects to (?!.*hidden)/);
    expect(owner.requests).toEqual([]);
  });

  test('without end is given up', async () => {
    expect(await ask(await serve((response, url) => redirect(response, sameRequest(url))))).toContain('without end');
  });
});

test('a reply without end is given up', async () => {
  expect(await ask(await serve((response) => response.end(Buffer.alloc(33 * 2 ** 20))))).toContain('over 32 MiB');
});

describe('retention', () => {
  const kept = (time, size = -1) => ({ retentionTimeInMinutes: time, retentionSizeInMB: size });
  const DEFAULT = { retentionTimeInMinutes: 'at least 10080', retentionSizeInMB: '-1' };

  /** If `isBlind` is true for a read's number, the broker answers it as if it had loaded no topic's policies. */
  async function startBroker({ local = undefined, global = undefined, inherited = kept(0, 0), isBlind = undefined }) {
    const locals = { retention: local };
    const written = [];
    let reads = 0;
    const server = await serve((response, { pathname, searchParams }, { method, body }) => {
      const name = pathname.split('/').at(-1);
      if (method === 'POST') {
        locals[name] = JSON.parse(body);
        if (name === 'retention') written.push(locals.retention);
        return response.end();
      }
      const own = (searchParams.has('isGlobal') ? { retention: global } : locals)[name];
      const fallback = searchParams.get('applied') === 'true' && name === 'retention' ? inherited : undefined;
      const policy = (isBlind?.(reads++) ? undefined : own) ?? fallback;
      return policy ? json(response, policy) : response.writeHead(204).end();
    });
    return { admin: connect(server), written };
  }

  test.each([
    ['none', {}, [kept(10080)]],
    ['a shorter one', { inherited: kept(60) }, [kept(10080)]],
    ['a time without a size', { inherited: kept(-1, 0) }, [kept(10080)]],
    ["a namespace's longer one", { inherited: kept(-1, 500) }, []],
    ['a global one', { global: kept(-1) }, []],
    ['one that the broker does not show', { local: kept(-1), isBlind: () => true }, []],
    ['no answer', { inherited: null }, []],
  ])('by default is never shortened: %s', async (_what, levels, expected) => {
    const { admin, written } = await startBroker(levels);
    await orMessage(admin.configure(TOPIC, DEFAULT));
    expect(written).toEqual(expected);
  });

  test.each(['local', 'global'])('that is %s outlasts empty answers, whenever they come', async (level) => {
    const blindPeriods = Array.from({ length: 20 }, (_, at) => [
      (read) => read === at,
      (read) => read <= at,
      (read) => read >= at,
    ]);
    const outcomes = blindPeriods.flat().map(async (isBlind) => {
      const { admin, written } = await startBroker({ [level]: kept(-1), isBlind });
      await orMessage(admin.configure(TOPIC, DEFAULT));
      return written;
    });
    expect((await Promise.all(outcomes)).flat()).toEqual([]);
  });

  test('keeps a global time when only its size changes', async () => {
    const { admin, written } = await startBroker({ global: kept(-1), inherited: kept(60) });
    await admin.configure(TOPIC, { retentionSizeInMB: '500' });
    expect(written).toEqual([kept(-1, 500)]);
  });
});

describe('bookies', () => {
  async function count(bookies, allowed = '') {
    const front = await serve((response, { pathname }) =>
      json(response, pathname.endsWith('/all') ? { bookies: bookies.map(({ id }) => ({ bookieId: id })) } : {}),
    );
    const admin = connect(front, { allowed: allowed && `${allowed}:${front.port}` });
    return (await admin.cluster()).brokers.length;
  }

  test('count unless they refuse a connection while another accepts one', async () => {
    const [live, stopped] = [await serve(() => undefined), { id: `127.0.0.1:${await freePort()}` }];
    expect(await count([live, stopped, { id: 'no-address' }])).toBe(2);
    expect(await count([stopped, { id: 'no-address' }])).toBe(2);
    // Outside the allowed addresses, none is probed.
    expect(await count([live, stopped], 'localhost')).toBe(2);
  });
});

test.each([
  ['one consumer through two proxies', [['a 10.0.0.1:1'], ['a 10.0.0.2:1']], 1],
  ['one consumer through two connections', [['a 10.0.0.1:1'], ['a 10.0.0.1:2']], 1],
  ['two names through one proxy', [['a 10.0.0.1:1'], ['b 10.0.0.1:2']], 2],
  [
    'two consumers with one name on one partition, through one proxy',
    [['a 10.0.0.1:1', 'a 10.0.0.1:2'], ['a 10.0.0.2:1']],
    2,
  ],
])('members are counted: %s', (_what, attached, expected) => {
  const consumerOf = (line) => ({ consumerName: line[0], address: `/${line.slice(2)}`, msgOutCounter: 1 });
  const partitions = attached.map((own) => ({ subscriptions: new Map([['g', { consumers: own.map(consumerOf) }]]) }));
  expect(membersOf('g', [{ topic: 't', partitions }])).toHaveLength(expected);
});

test("a backlog's messages follow the batches that it really holds", () => {
  const history = new CounterHistory({ messages: 999, entries: 9 });
  history.add({ messages: 1009, entries: 19 });
  history.add({ messages: 2000, entries: 2 });
  expect([0, 1, 2, 5, 12, 13].map((entries) => history.messagesIn(entries, 50))).toEqual([
    0, 1000, 2000, 2003, 2010, 2060,
  ]);
});

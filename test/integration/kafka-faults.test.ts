import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { prepareKafka } from '../../sandbox/kafka.ts';
import { freePort } from '../../sandbox/ports.ts';
import { eventually, waitFor } from '../../sandbox/wait.ts';
import { connectKafka } from '../../src/drivers/kafka/admin/client.ts';
import { createLogger } from '../../src/telemetry/log.ts';
import { restoreBrokers } from '../support/shared-brokers.ts';

const host = '127.0.0.1';
const empty = { start: 0, stable: 0, end: 0 };
/** The adapter gives up on a silent broker after 4 s, so a call that is faster than this has not waited for one. */
const WITHOUT_WAITING_MS = 3500;
const cleanUps = [];
afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));

function adapter(...servers) {
  const broker = connectKafka({ servers: servers.map(({ port }) => ({ host, port })), log: createLogger('error') });
  cleanUps.push(broker.close);
  return broker;
}

const newTopic = (name, fields) => ({ name, partitions: 1, replicationFactor: 1, config: {}, ...fields });
const problemOf = (call) =>
  call.then(
    () => 'no problem',
    ({ kind, message }) => `${kind}: ${message}`,
  );

async function timed(call) {
  const began = performance.now();
  return { result: await call, ms: performance.now() - began };
}

/** An address as it appears in Metadata and FindCoordinator answers. */
const onWire = (port) => host + String.fromCharCode(0, 0, port >> 8, port & 0xff);

/** A relay before each of the sandbox's brokers, advertised in its place. A frozen relay passes nothing on. */
async function relays() {
  const all = [];
  const readdress = (chunk) =>
    Buffer.from(
      all.reduce(
        (text, { target, port }) => text.replaceAll(onWire(target), () => onWire(port)),
        chunk.toString('latin1'),
      ),
      'latin1',
    );
  for (const { id, port: target } of sandbox.kafka.brokers) {
    const relay = { id, target, port: await freePort(), frozen: false, cutNext: false, sockets: new Set() };
    relay.server = createServer((client) => {
      const upstream = connect(target, host);
      relay.sockets.add(client);
      client.on('data', (chunk) => {
        if (relay.cutNext) client.destroy();
        else if (!relay.frozen) upstream.write(chunk);
        relay.cutNext = false;
      });
      upstream.on('data', (chunk) => client.write(readdress(chunk)));
      for (const socket of [client, upstream]) {
        socket.setNoDelay().on('error', () => {});
        socket.on('close', () => [client.destroy(), upstream.destroy(), relay.sockets.delete(client)]);
      }
    });
    await once(relay.server.listen(relay.port, host), 'listening');
    cleanUps.push(() => relay.server.close());
    all.push(relay);
  }
  return all;
}

describe('with three brokers', () => {
  const spread = 'adapter-spread';
  const groups = Array.from({ length: 12 }, (_, index) => `adapter-faults-${index}`);
  const everything = (broker) => [
    broker.cluster(),
    broker.topic(spread),
    broker.topicConfig(spread, ['retention.ms']),
    broker.bounds(spread),
    ...groups.flatMap((id) => [broker.committed(id), broker.group(id)]),
  ];
  const healthy = async (broker) => {
    await Promise.all(everything(broker));
    expect(await broker.bounds(spread)).toEqual([empty, empty, empty]);
  };
  let leaders;

  beforeAll(async () => {
    await restoreBrokers();
    const broker = adapter(...sandbox.kafka.brokers);
    await broker.createTopic(newTopic(spread, { partitions: 3 }));
    await eventually(() => healthy(broker));
    leaders = (await broker.topic(spread)).partitions.map(({ leader }) => leader);
  });

  const boundsWithout = (id) => leaders.map((leader) => (leader === id ? undefined : empty));

  test('reads use one connection for each broker, and do not notice when it is closed', async () => {
    const all = await relays();
    const broker = adapter(all[0]);
    await healthy(broker);
    expect(all.map(({ sockets }) => sockets.size)).toEqual([1, 1, 1]);
    for (const relay of all) relay.cutNext = true;
    await healthy(broker);
    for (const { sockets } of all) sockets.forEach((socket) => socket.end());
    await waitFor('the connections to close', () => all.every(({ sockets }) => sockets.size === 0));
    await healthy(broker);
  });

  test('a frozen broker spoils only what needs it', async () => {
    const all = await relays();
    const broker = adapter(all[0]);
    await healthy(broker);
    all[0].frozen = true;
    const [cluster, topic, config, bounds, ...ofGroups] = await Promise.all(
      everything(broker).map((call) => timed(call.catch((error) => error))),
    );
    for (const { result, ms } of [cluster, topic, config]) {
      expect(result).not.toBeInstanceOf(Error);
      expect(ms).toBeLessThan(WITHOUT_WAITING_MS);
    }
    expect(bounds.result).toEqual(boundsWithout(1));
    const spared = ofGroups.filter(({ result }) => result.kind !== 'Unreachable');
    expect(spared.length).toBeGreaterThan(0);
    expect(Math.max(...spared.map(({ ms }) => ms))).toBeLessThan(WITHOUT_WAITING_MS);
    expect(await broker.createTopic(newTopic(spread))).toBe(false);
    expect((await timed(broker.bounds(spread))).ms).toBeLessThan(WITHOUT_WAITING_MS);
    all[0].frozen = false;
    await eventually(() => healthy(broker));
  });

  test('a silent cluster is unreachable after one timeout, then at once, until it answers again', async () => {
    const all = await relays();
    const broker = adapter(...all);
    await healthy(broker);
    for (const relay of all) relay.frozen = true;
    const problems = () => timed(Promise.all(everything(broker).map(problemOf)));
    const first = await problems();
    expect(first.ms).toBeLessThan(2 * WITHOUT_WAITING_MS);
    expect(first.result).toEqual(first.result.map(() => expect.stringMatching(/^Unreachable: .*:\d+ does not answer/)));
    const second = await problems();
    expect(second.ms).toBeLessThan(WITHOUT_WAITING_MS);
    expect(second.result[0]).toBe(first.result[0]);
    for (const relay of all) relay.frozen = false;
    await eventually(() => healthy(broker));
  });

  test('an advertised address that cannot be reached is named', async () => {
    const all = await relays();
    const [entry, ...others] = all;
    for (const { server } of others) server.close();
    const broker = adapter(entry);
    const name = await waitFor('a topic led by a broker out of reach', async () => {
      const name = `adapter-far-${await freePort()}`;
      await broker.createTopic(newTopic(name));
      return (await broker.topic(name)).partitions[0].leader !== entry.id && name;
    });
    const { port } = all[(await broker.topic(name)).partitions[0].leader - 1];
    expect(await problemOf(broker.bounds(name))).toMatch(
      new RegExp(`^Unreachable: .* advertises at ${host}:${port} refuses connections.*advertised.listeners`),
    );
  });

  test('when a broker is killed its partitions are unknown, and its groups and replicated topics move', async () => {
    const [victim] = sandbox.kafka.brokers;
    const broker = adapter(victim);
    const replicated = 'adapter-replicated';
    await broker.createTopic(newTopic(replicated, { partitions: 3, replicationFactor: 3 }));
    await healthy(broker);
    await eventually(async () => expect(await broker.bounds(replicated)).toEqual([empty, empty, empty]));
    await victim.kill();
    try {
      await eventually(async () => expect(await broker.bounds(spread)).toEqual(boundsWithout(1)));
      await eventually(async () => {
        expect((await broker.topic(spread)).partitions[leaders.indexOf(1)]).not.toHaveProperty('leader');
        expect(await broker.bounds(replicated)).toEqual([empty, empty, empty]);
        await Promise.all(everything(broker));
      });
      expect(await broker.bounds(spread)).toEqual(boundsWithout(1));
    } finally {
      await restoreBrokers();
    }
    await eventually(() => healthy(broker));
  });
});

describe('with a cluster of its own', () => {
  const tls = {};
  const sasl = {};
  let kafka;

  beforeAll(async () => {
    tls.port = await freePort();
    sasl.port = await freePort();
    kafka = await prepareKafka({
      config: (_, defaults) => ({
        listeners: `${defaults.listeners},SSL://${host}:${tls.port},SASL://${host}:${sasl.port}`,
        'listener.security.protocol.map': `${defaults['listener.security.protocol.map']},SSL:SSL,SASL:SASL_PLAINTEXT`,
        'sasl.enabled.mechanisms': 'PLAIN',
        'listener.name.sasl.plain.sasl.jaas.config':
          'org.apache.kafka.common.security.plain.PlainLoginModule required;',
        'authorizer.class.name': 'org.apache.kafka.metadata.authorizer.StandardAuthorizer',
        'allow.everyone.if.no.acl.found': true,
        'auto.create.topics.enable': true,
        'offsets.topic.num.partitions': 50,
      }),
    });
  });
  afterAll(() => kafka.stop());

  test('a cluster that starts late is found, and its first group is read without an error', async () => {
    const broker = adapter(...kafka.brokers);
    expect(await problemOf(broker.cluster())).toBe(
      `Unreachable: the Kafka server ${kafka.bootstrap} refuses connections: check that the broker is running, or correct bootstrapServers`,
    );
    await kafka.start();
    await eventually(() => broker.cluster());
    expect(await broker.committed('first')).toEqual(new Map());
  });

  describe('once it runs', () => {
    beforeAll(() => kafka.start());

    test('reading creates no topic, even where the broker would', async () => {
      const broker = adapter(...kafka.brokers);
      await Promise.allSettled([
        broker.topic('unborn'),
        broker.bounds('unborn'),
        broker.topicConfig('unborn', ['retention.ms']),
      ]);
      expect(await broker.createTopic(newTopic('unborn'))).toBe(true);
    });

    test('the wrong listener is named for what it is', async () => {
      expect(await problemOf(adapter(tls).cluster())).toMatch(`:${tls.port} expects TLS`);
      expect(await problemOf(adapter(sasl).cluster())).toMatch(/closes the connection.*sasl/);
      expect(await problemOf(adapter({ port: kafka.brokers[0].controllerPort }).cluster())).toMatch('is not a broker');
    });

    test('a missing ACL is named, and spoils nothing else', async () => {
      const broker = adapter(...kafka.brokers);
      await Promise.all(['secret', 'open'].map((name) => broker.createTopic(newTopic(name))));
      await kafka.tool('org.apache.kafka.tools.AclCommand', [
        ...['--bootstrap-server', kafka.bootstrap, '--add', '--allow-principal', 'User:someone-else'],
        ...['--topic', 'secret', '--group', 'secret'],
      ]);
      const denied = (acl) => expect.stringMatching(`^Denied: .*grant its Kafka user the ACL ${acl} "secret"$`);
      await eventually(async () => {
        const cases = [
          [broker.topic('secret'), denied('Describe on topic')],
          [broker.bounds('secret'), denied('Describe on topic')],
          [broker.topicConfig('secret', ['retention.ms']), denied('DescribeConfigs on topic')],
          [broker.group('secret'), denied('Describe on group')],
          [broker.committed('secret'), denied('Describe on group')],
          [broker.commit('open', new Map([['secret', [0]]])), denied('Read on topic')],
          [broker.bounds('open'), 'no problem'],
          [broker.committed('open'), 'no problem'],
        ];
        expect(await Promise.all(cases.map(([call]) => problemOf(call)))).toEqual(cases.map(([, problem]) => problem));
      });
    });
  });
});

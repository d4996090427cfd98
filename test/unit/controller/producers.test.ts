import { jest } from '@jest/globals';
import { ProducerSampler } from '../../../src/controller/producers/sampler.ts';
import { BrokerError } from '../../../src/model/broker-error.ts';
import { hashKey } from '../../../src/model/key-sample.ts';
import { perKeyType } from '../../support/manifests.ts';
import { resourceOf } from '../../support/resource.ts';

const KEY = hashKey(Buffer.from('k'));

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

/** A cluster whose topics all have two partitions and the same offsets. One key is in both partitions of each. */
function setUp({ isEnabled = true, bytes = 1000 } = {}) {
  const cluster = { end: 100, id: 'id', partitions: [{}, {}], isDenied: false, calls: [] };
  const bounds = () => cluster.partitions.map(() => ({ start: 0, stable: cluster.end, end: cluster.end }));
  const facts = () => ({ id: cluster.id, partitions: cluster.partitions });
  const connect = () => ({
    model: 'Log',
    bounds: async () => cluster.calls.push('bounds') && bounds(),
    topic: async () => facts(),
    async sampleKeys(_topic, ranges) {
      cluster.calls.push('fetch');
      if (cluster.isDenied) throw new BrokerError('Denied', 'no ACL');
      return { records: ranges.map(({ partition }) => ({ partition, keyHash: KEY })), bytes, requests: 1 };
    },
  });
  const enqueued = new Set();
  const log = { warn: jest.fn() };
  const lag = { stableOffsetTotal: () => cluster.partitions.length * cluster.end };
  const sampler = new ProducerSampler({ isEnabled, lag, log, enqueue: (key) => enqueued.add(key), now: Date.now });
  const shared = connect();

  function track(name, { topic = name, admin = shared, status = {} } = {}) {
    const resource = { ...resourceOf({ eventTypes: [perKeyType(topic)] }, { name }), status };
    const view = { known: true, value: { ...facts(), bounds: { known: true, value: bounds() } } };
    const broker = { value: { topics: new Map([[topic, view]]) } };
    const faults = sampler.track({ resource, broker, relatedResources: [], now: Date.now() }, admin);
    return faults.map(({ reason }) => reason);
  }
  async function pass(seconds, recordsPerSecond = 1) {
    for (let second = 0; second < seconds; second++) {
      cluster.end += recordsPerSecond;
      await jest.advanceTimersByTimeAsync(1000);
    }
  }
  const fetches = () => cluster.calls.filter((it) => it === 'fetch').length;
  return { cluster, sampler, connect, track, pass, fetches, enqueued, log };
}

test('an idle topic costs no request, whatever old records it has', async () => {
  const { cluster, track, pass } = setUp();
  track('a');
  await pass(60, 0);
  expect(cluster.calls).toEqual([]);
});

test('a fault asks for a reconcile when it begins and when it ends, and not in between', async () => {
  const { track, pass, enqueued } = setUp();
  track('a');
  await pass(8);
  expect([enqueued.delete('shop/a'), track('a')]).toEqual([true, ['SplitKeys']]);
  await pass(120);
  expect(enqueued.size).toBe(0);
  await pass(55, 0);
  expect([enqueued.delete('shop/a'), track('a')]).toEqual([true, []]);
});

test('1,000 busy topics keep to the budget, and all are found within two minutes', async () => {
  const { track, pass, fetches, enqueued } = setUp();
  for (let index = 0; index < 1000; index++) track(`r${index}`);
  await pass(65);
  expect(enqueued.size).toBe(1000);
  expect(fetches()).toBeLessThanOrEqual(65 * 35 + 1);
});

test('large batches make samples rarer', async () => {
  const { track, pass, fetches } = setUp({ bytes: 4 * 2 ** 20 });
  for (let index = 0; index < 20; index++) track(`r${index}`);
  await pass(100);
  expect(fetches()).toBeGreaterThan(80);
  expect(fetches()).toBeLessThanOrEqual(101);
});

test('only resources with the same client share samples, and a forgotten one gets none', async () => {
  const { sampler, connect, track, pass, fetches } = setUp();
  track('a', { topic: 't' });
  track('b', { topic: 't' });
  track('c', { topic: 't', admin: connect() });
  await pass(5);
  expect(fetches()).toBe(2);
  sampler.forget('shop/a');
  sampler.forget('shop/c');
  await pass(5);
  expect([fetches(), track('b', { topic: 't' })]).toEqual([3, ['SplitKeys']]);
});

test.each([
  ['has grown', { partitions: [{}, {}, {}] }],
  ['was created again', { id: 'new', end: 0 }],
])('a topic that %s is not judged before a reconcile has seen that, nor for 11 minutes after', async (_, change) => {
  const { cluster, track, pass } = setUp();
  track('a');
  Object.assign(cluster, change);
  await pass(30);
  expect(track('a')).toEqual([]);
  await pass(11 * 60 - 1);
  expect(track('a')).toEqual([]);
  await pass(15);
  expect(track('a')).toEqual(['SplitKeys']);
});

test('a denied read is retried every five minutes, and is not logged', async () => {
  const { cluster, track, pass, fetches, log } = setUp();
  cluster.isDenied = true;
  track('a');
  await pass(299);
  expect([fetches(), track('a'), log.warn.mock.calls]).toEqual([1, ['ProducersNotChecked'], []]);
  cluster.isDenied = false;
  await pass(3);
  expect(track('a')).toEqual([]);
});

const status = { producerFaults: [{ eventType: 'view', topic: 'a', reason: 'SplitKeys' }] };

test('a new process takes over the faults in status, and clears them if it does not see them', async () => {
  const { track, pass } = setUp();
  expect(track('a', { status })).toEqual(['SplitKeys']);
  await pass(180, 0);
  expect(track('a', { status })).toEqual([]);
});

test.each([
  ['the operator has the check turned off', false, undefined],
  ['the broker is Pulsar', true, { model: 'Subscriptions' }],
])('nothing is sampled or reported if %s', async (_what, isEnabled, admin) => {
  const { cluster, track, pass } = setUp({ isEnabled });
  expect(track('a', { status, admin })).toEqual([]);
  await pass(20);
  expect(cluster.calls).toEqual([]);
});

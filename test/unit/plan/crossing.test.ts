/** What a growth means for the groups that it did not wait for, and who keeps its history. */
import { BrokerError } from '../../../src/model/broker-error.ts';
import { drivesGrowth } from '../../../src/plan/growth/history.ts';
import { planTopic } from '../../../src/plan/topics/topic.ts';
import { keyThat, moves, Scenario } from '../../support/model/scenario.ts';
import { resourceOf } from '../../support/resource.ts';

const FIRST = { name: 'first', topic: 't', ordering: 'PerKey', groupId: 'g', readCommitted: true };
const LATE = { ...FIRST, name: 'late', groupId: 'h' };
const KEY = keyThat((key) => moves(key, 2, 4) && !moves(key, 4, 8));

const sized = (partitions, growth = 'Unordered') => ({ topics: [{ name: 't', partitions, growth }] });
const UNMANAGED = { topics: [] };

function withTopic() {
  const world = new Scenario();
  world.kafka.CreateTopic({ topic: { name: 't', partitions: 2, replicationFactor: 3, config: {} } });
  return world.send('t', KEY, 2);
}

async function grown() {
  const world = await withTopic().edit([FIRST], sized(2)).settle();
  return world.edit([FIRST], sized(4)).settle();
}

test('an event type that gains order finishes the backlog that it had without', async () => {
  const paused = { ...FIRST, ordering: 'None', paused: true };
  const world = await withTopic().edit([paused], sized(2, 'Refuse')).settle();
  await world.edit([paused], sized(4, 'Refuse')).settle();
  world.send('t', KEY, 2);
  expect(await world.edit([{ ...FIRST, paused: true }], sized(4, 'Refuse')).settledReason()).toBe('HandOverBlocked');
});

test('a Global key that is moved by hand is reported, although the spec allows an unordered growth', async () => {
  const ledger = { ...FIRST, ordering: 'Global', key: KEY };
  const world = await withTopic().edit([ledger], sized(2)).settle();
  expect(await world.edit([ledger], sized(4)).settledReason()).toBe('GrowthRefused');
  world.kafka.Grow({ topic: 't', partitions: 4 });
  expect(await world.settledReason()).toBe('PartitionsAdded');
});

test('a later growth does not hide an earlier one that moved the key', async () => {
  const world = await grown();
  await world.edit([FIRST], sized(8)).settle();
  world.edit([FIRST, { ...LATE, ordering: 'Global', key: KEY }], sized(8));
  expect(await world.settledReason()).toBe('CrossesGrowth');
});

test('a new resource grows a topic only once status has its former count', async () => {
  const world = withTopic().edit([FIRST], sized(4));
  await world.look();
  expect(world.kafka.topics.get('t').partitions).toHaveLength(2);
  await world.settle();
  expect(await world.edit([FIRST, LATE], sized(4)).settledReason()).toBe('CrossesGrowth');
});

test('two resources that only read a topic each accept added partitions once', async () => {
  const one = await withTopic().edit([FIRST], UNMANAGED).settle();
  const other = await new Scenario(one.kafka).edit([{ ...LATE, paused: true }], UNMANAGED).settle();
  one.kafka.Grow({ topic: 't', partitions: 4 });
  expect([await one.settledReason(), await other.settledReason()]).toEqual(['PartitionsAdded', 'PartitionsAdded']);
  expect(await other.accept().edit([LATE], UNMANAGED).settledReason()).toBe('Ready');
});

test('a history that cannot be read is not overwritten', async () => {
  const world = await withTopic().edit([FIRST], UNMANAGED).settle();
  const topic = world.kafka.topics.get('t');
  const history = { topicId: topic.id, serial: 7, growth: { phase: 'Draining', from: 2, to: 4, groups: ['g'] } };
  world.kafka.Grow({ topic: 't', partitions: 4 });
  topic.history = history;
  world.kafka.inquire = () => {
    throw new BrokerError('Unavailable', 'busy');
  };
  await world.look();
  expect([world.reason, topic.history]).toEqual(['BrokerUnavailable', history]);
});

test('an ordered growth is refused while one of its readers may not start', async () => {
  const world = await grown();
  await world.edit([FIRST, LATE], sized(4)).settle();
  const observed = await world.edit([FIRST, LATE], sized(8, 'Ordered')).observe();
  const view = { ...observed.broker.value, growths: new Map() };
  const { steps } = await world.decide(observed, () => planTopic(observed, view, 't'));
  expect(steps.flatMap(({ finding }) => finding ?? [])).toMatchObject([
    { reason: 'GrowthRefused', message: expect.stringContaining('blocked by CrossesGrowth') },
  ]);
});

test.each([
  ['can see the topic', 4, false],
  ['cannot see the topic', undefined, true],
])('beside a manager that %s, whether a reader drives the growth', (_what, partitions, drives) => {
  const growth = { phase: 'Draining', from: 2, to: 4, groups: ['g'] };
  const withStatus = (resource, topic) => ({
    ...resource,
    status: { clusterId: 'c', topics: [{ name: 't', growth, ...topic }] },
  });
  const manager = withStatus(resourceOf(sized(4, 'Ordered'), { namespace: 'other' }), { partitions });
  const reader = withStatus(resourceOf({ ...UNMANAGED, eventTypes: [FIRST] }), { partitions: 4 });
  expect(drivesGrowth({ resource: reader, relatedResources: [manager] }, 'c', 't')).toBe(drives);
  expect(drivesGrowth({ resource: manager, relatedResources: [reader] }, 'c', 't')).toBe(!drives);
});

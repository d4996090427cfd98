/** What a growth means for the groups that it did not wait for, and who keeps its history. */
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
  const it = new Scenario();
  it.kafka.CreateTopic({ topic: { name: 't', partitions: 2, replicationFactor: 3, config: {} } });
  return it.send('t', KEY, 2);
}

const grown = () => withTopic().edit([FIRST], sized(2)).settle().edit([FIRST], sized(4)).settle();

test('an event type that gains order finishes the backlog that it had without', () => {
  const paused = { ...FIRST, ordering: 'None', paused: true };
  const it = withTopic().edit([paused], sized(2, 'Refuse')).settle();
  it.edit([paused], sized(4, 'Refuse')).settle().send('t', KEY, 2);
  expect(it.edit([{ ...FIRST, paused: true }], sized(4, 'Refuse')).settle().reason).toBe('HandOverBlocked');
});

test('a Global key that is moved by hand is reported, although the spec allows an unordered growth', () => {
  const ledger = { ...FIRST, ordering: 'Global', key: KEY };
  const it = withTopic().edit([ledger], sized(2)).settle();
  expect(it.edit([ledger], sized(4)).settle().reason).toBe('GrowthRefused');
  it.kafka.Grow({ topic: 't', partitions: 4 });
  expect(it.settle().reason).toBe('PartitionsAdded');
});

test('a later growth does not hide an earlier one that moved the key', () => {
  const it = grown().edit([FIRST], sized(8)).settle();
  expect(it.edit([FIRST, { ...LATE, ordering: 'Global', key: KEY }], sized(8)).settle().reason).toBe('CrossesGrowth');
});

test('a new resource grows a topic only once status has its former count', () => {
  const it = withTopic().edit([FIRST], sized(4)).look();
  expect(it.kafka.topics.get('t').partitions).toHaveLength(2);
  expect(it.settle().edit([FIRST, LATE], sized(4)).settle().reason).toBe('CrossesGrowth');
});

test('two resources that only read a topic each accept added partitions once', () => {
  const one = withTopic().edit([FIRST], UNMANAGED).settle();
  const other = new Scenario();
  other.kafka = one.kafka;
  other.kube = new one.kube.constructor(one.kafka);
  other.edit([{ ...LATE, paused: true }], UNMANAGED).settle();
  one.kafka.Grow({ topic: 't', partitions: 4 });
  expect([one.settle().reason, other.settle().reason]).toEqual(['PartitionsAdded', 'PartitionsAdded']);
  expect(other.accept().edit([LATE], UNMANAGED).settle().reason).toBe('Ready');
});

test('a history that cannot be read is not overwritten', () => {
  const it = withTopic().edit([FIRST], UNMANAGED).settle();
  const topic = it.kafka.topics.get('t');
  const history = { topicId: topic.id, serial: 7, growth: { phase: 'Draining', from: 2, to: 4, groups: ['g'] } };
  it.kafka.Grow({ topic: 't', partitions: 4 });
  topic.history = history;
  it.overrides.inquiries = { ask: () => ({ known: false, problem: { kind: 'Unavailable', message: 'busy' } }) };
  expect([it.look().reason, topic.history]).toEqual(['BrokerUnavailable', history]);
});

test('an ordered growth is refused while one of its readers may not start', () => {
  const it = grown().edit([FIRST, LATE], sized(4)).settle();
  const observed = it.edit([FIRST, LATE], sized(8, 'Ordered')).observe();
  const { steps } = planTopic(observed, { ...observed.broker.value, growths: new Map() }, 't');
  expect(steps.flatMap(({ finding }) => finding ?? [])).toMatchObject([
    { reason: 'GrowthRefused', message: expect.stringContaining('held by CrossesGrowth') },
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
  expect(drivesGrowth({ resource: reader, neighbours: [manager] }, 'c', 't')).toBe(drives);
  expect(drivesGrowth({ resource: manager, neighbours: [reader] }, 'c', 't')).toBe(!drives);
});

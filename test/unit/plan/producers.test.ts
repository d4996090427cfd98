import fc from 'fast-check';
import { hashKey } from '../../../src/model/key-sample.ts';
import { rangesToSample, sampleLimits } from '../../../src/plan/producers/budget.ts';
import { ProducerCheck } from '../../../src/plan/producers/check.ts';
import { orderedReadersOf, settlesAt } from '../../../src/plan/producers/readers.ts';
import { globalType, perKeyType } from '../../support/manifests.ts';
import { World } from '../../support/model/world.ts';
import { likeJava, likeLibrdkafka } from '../../support/placement.ts';
import { resourceOf } from '../../support/resource.ts';

const RUNS = { seed: 1, numRuns: 200 };
const MINUTE = 60_000;
const KEYS = Array.from({ length: 20 }, (_, index) => `user-${index}`);

const record = (key, partition, eventType = undefined) => ({
  keyHash: key === null ? undefined : hashKey(Buffer.from(key)),
  partition,
  eventType,
});
const placed = (place, eventType = undefined) => KEYS.map((key) => record(key, place(key, 6), eventType));
const MIXED = [...placed(likeJava), ...placed(likeLibrdkafka)];

function checkOf(eventTypes, status = {}, reported = []) {
  const [reader] = orderedReadersOf({ ...resourceOf({ eventTypes }), status });
  return new ProducerCheck(reader, reported, 0);
}

/** Judges one sample every 5 s, and gives the reasons after each. */
function play(check, samples, { from = 0, settlesAt = -Infinity, maxKeys = 64 } = {}) {
  return samples.map((records, index) => {
    const now = from + 5000 * index;
    check.judge(records, { now, settlesAt, maxKeys });
    return check.reasons(now).join();
  });
}
const times = (count, sample) => Array(count).fill(sample);
const changes = (reasons) => reasons.filter((it, index) => it !== reasons[index - 1]);

const view = perKeyType('t');
const login = globalType('t', { key: 'logins' });
const twoTypes = [...placed(likeJava, 'a'), ...placed(likeLibrdkafka, 'b')];

test.each([
  ['Java beside librdkafka', [view], MIXED, 'SplitKeys'],
  ['librdkafka alone', [view], placed(likeLibrdkafka), ''],
  ['two accepted types that disagree', [{ ...view, accepts: ['a', 'b'] }], twoTypes, 'SplitKeys'],
  ['two unnamed types that each keep to a partition', [{ ...view, accepts: ['*'] }], twoTypes, ''],
  ['a type that is not ours', [{ ...view, name: 'a' }], [...twoTypes, record(null, 0, 'b')], ''],
  ['records that may be for a None type', [view, { ...view, name: 'log', ordering: 'None' }], MIXED, ''],
  ['barriers', [{ ...view, accepts: ['*'] }], [2, 3].map((it) => record('ocg-hold', it, 'ocg-hold')), ''],
  ['PerKey records without a key', [view], [record(null, 0), record(null, 1)], 'NullKeys'],
  ['a Global key in two partitions', [login], [record('logins', 0), record('logins', 1, 'login')], 'SplitKeys'],
  ['a Global key that stays in any one partition', [login], [record('logins', 5, 'login')], ''],
  ['a Global record with another key', [login], [record('user-1', 0, 'login')], 'GlobalKeyMissing'],
  ['a Global record without a key', [login], [record(null, 0, 'login')], 'GlobalKeyMissing'],
  ["others' records beside a Global type", [login], [...MIXED, record(null, 0), record('x', 0, 'view')], ''],
])('steady traffic of %s', (_what, eventTypes, sample, reason) => {
  expect(play(checkOf(eventTypes), times(3, sample))).toEqual(['', reason, reason]);
});

test('producers that are never in the same sample are found', () => {
  const samples = times(2, [placed(likeJava), placed(likeLibrdkafka)]).flat();
  expect(play(checkOf([view]), samples).at(-1)).toBe('SplitKeys');
});

test('the former key of a Global type is left to StrayRecords', () => {
  const status = { eventTypes: [{ name: 'login', retired: [{ topic: 't', key: 'old' }] }] };
  expect(changes(play(checkOf([login], status), times(3, [record('old', 0, 'login')])))).toEqual(['']);
});

test.each([
  ['None', { ...view, ordering: 'None' }],
  ['Global without a key', globalType('t')],
  ['turned off', { ...view, checkProducers: false }],
  ['changing its key', { ...login, next: { ...login, key: 'new' } }],
  ['changing its ordering', { ...view, next: login }],
])('an event type that is %s is not checked', (_what, eventType) => {
  const eventTypes = [{ checkProducers: true, ...eventType }];
  expect(orderedReadersOf({ spec: { eventTypes }, status: {} })).toEqual([]);
});

test('a report clears 45 s after the producer is corrected', () => {
  const reasons = play(checkOf([view]), [...times(3, MIXED), ...times(30, placed(likeJava))]);
  expect(changes(reasons)).toEqual(['', 'SplitKeys', '']);
  expect(reasons.lastIndexOf('SplitKeys')).toBe(2 + 8);
});

test('a producer that runs every five minutes turns the report off only once', () => {
  const period = [...times(2, MIXED), ...times(58, placed(likeJava))];
  expect(changes(play(checkOf([view]), times(10, period).flat()))).toEqual(['', 'SplitKeys', '', 'SplitKeys']);
});

test('a key that returns after a long time in another partition is not compared', () => {
  const check = checkOf([view]);
  const reasons = [0, 1, 2, 3].flatMap((it) => play(check, [[record('k', it)]], { from: it * 3 * MINUTE }));
  expect(changes(reasons)).toEqual(['']);
});

test('keys are compared again once a growth has settled, and a report outlasts the growth', () => {
  const settling = { settlesAt: 11 * MINUTE };
  expect(play(checkOf([view]), times(140, MIXED), settling).indexOf('SplitKeys')).toBe(11 * 12 + 1);
  expect(changes(play(checkOf([view], {}, ['SplitKeys']), times(140, MIXED), settling))).toEqual(['SplitKeys']);
});

const NOW = Date.parse('2026-01-01T12:00:00Z');
const grownAt = (time) => ({ history: { boundary: { time } } });
test.each([
  ['has not changed', {}, '11m', -Infinity],
  ['has more partitions than status says', { partitions: 1 }, '5s', 11],
  ['was created again', { id: 'old' }, '11m', 11],
  ['is growing', { growth: { phase: 'Refreshing' } }, '20m', 20],
  ['grew before a restart', grownAt('2026-01-01T11:55:00Z'), '11m', 6],
])('when the producers agree on a topic that %s', (_what, stored, producerRefresh, minutes) => {
  const resource = { ...resourceOf(), status: { topics: [{ name: 't', id: 'id', partitions: 2, ...stored }] } };
  const relatedResources = [resourceOf({ topics: [{ name: 't', producerRefresh }] })];
  const actual = { id: 'id', partitions: [{}, {}] };
  expect(settlesAt({ resource, relatedResources, now: NOW }, 't', actual)).toBe(NOW + minutes * MINUTE);
});

const samplesOfKeys = fc.array(fc.array(fc.nat(300), { maxLength: 60 }), { minLength: 2, maxLength: 30, size: 'max' });

test('no consistent partitioner is reported, however small the table, even with one stray record', () => {
  const property = fc.property(samplesOfKeys, fc.func(fc.nat(7)), fc.nat(), fc.nat(6), (keys, place, at, size) => {
    const samples = keys.map((sample) => sample.map((key) => record(`k${key}`, place(key))));
    samples[at % samples.length].push(record(`k${keys.flat()[0]}`, 8));
    expect(changes(play(checkOf([view]), samples, { maxKeys: 2 ** size }))).toEqual(['']);
  });
  fc.assert(property, RUNS);
});

test('a key that is split in every sample is reported without a break, among any other keys', () => {
  const property = fc.property(samplesOfKeys, (keys) => {
    const samples = keys.map((it) => [record('x', 0), ...it.map((key) => record(`k${key}`, key % 4)), record('x', 1)]);
    expect(changes(play(checkOf([view]), samples))).toEqual(['', 'SplitKeys']);
  });
  fc.assert(property, RUNS);
});

test('samples keep to their limit, read only new committed records, and reach every partition in turn', () => {
  const partition = fc.record({ seen: fc.nat(5000), start: fc.nat(100), stable: fc.nat(5000) });
  const partitions = fc.array(partition, { minLength: 1, maxLength: 60, size: 'max' });
  const property = fc.property(partitions, fc.nat(5000), (bounds, busyTopics) => {
    const { records } = sampleLimits(busyTopics);
    const seen = bounds.map((it) => it.seen);
    const turns = bounds.map((_, turn) => rangesToSample(seen, bounds, records, turn));
    const sizes = turns.map((ranges) => ranges.reduce((sum, { from, to }) => sum + to - from, 0));
    expect(Math.max(...sizes)).toBeLessThanOrEqual(records);
    const isNew = ({ partition, from, to }) => from >= seen[partition] && from < to && to === bounds[partition].stable;
    expect(turns.flat().every(isNew)).toBe(true);
    const written = bounds.filter((it) => it.stable > Math.max(it.seen, it.start));
    expect(new Set(turns.flat().map((it) => it.partition)).size).toBe(written.length);
  });
  fc.assert(property, RUNS);
});

async function withFault(reason) {
  const world = new World();
  world.apply({ topics: [{ name: 't', partitions: 2 }], eventTypes: [view] });
  await world.settle();
  world.producerFaults = [{ eventType: 'view', topic: 't', reason }];
  expect(await world.reconcile()).toEqual([]);
  return world;
}

test('a fault stays in status while nothing can be sampled, and goes when the check is turned off', async () => {
  const world = await withFault('SplitKeys');
  const { status } = world.resource;
  expect(status.conditions.at(-1)).toMatchObject({ type: 'Ordered', status: 'False', reason: 'SplitKeys' });
  world.producerFaults = undefined;
  await world.settle();
  expect(world.resource.status).toEqual(status);

  world.apply({ topics: [{ name: 't', partitions: 2 }], eventTypes: [{ ...view, checkProducers: false }] });
  expect(await world.reconcile()).toEqual([]);
  expect([world.holds('Ordered'), world.resource.status.producerFaults]).toEqual([true, undefined]);
});

test.each(['NullKeys', 'ProducersNotChecked'])('%s is one warning, and changes no condition', async (reason) => {
  const world = await withFault(reason);
  await world.settle();
  expect([world.holds('Ready'), world.holds('Ordered')]).toEqual([true, true]);
  expect(world.context.events.recorded.filter((it) => it.reason === reason)).toMatchObject([{ type: 'Warning' }]);
});

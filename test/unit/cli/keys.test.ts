import { findingsOf } from '../../../src/cli/keys/findings.ts';
import { spreadOf } from '../../../src/cli/keys/spread.ts';

const times = (count, keyOf) => Array.from({ length: count }, (_, index) => keyOf(index));
const partitionOf = (keys, fields = {}) => ({
  held: keys.length,
  thinned: false,
  records: keys.map((key) => ({ key: key === null ? null : Buffer.from(key), eventType: fields.eventType })),
  ...fields,
});
const many = (prefix, fields = {}) =>
  partitionOf(
    times(60, (index) => `${prefix}${index}`),
    fields,
  );
const one = (key, count = 60) => partitionOf(times(count, () => key));
const [none, login] = [{ ordering: 'None' }, { name: 'login', ordering: 'Global', key: 'k' }];

test.each([
  ['keys that spread', [many('a'), many('b')], {}, []],
  ['one key for each partition', [one('a'), one('b'), one('c')], {}, []],
  ['too few records to judge', [one('a', 3), partitionOf([])], {}, []],
  ['keys that share a partition', [partitionOf(times(60, (i) => `${i % 2}`)), partitionOf([])], {}, ['CollidingKeys']],
  ['null keys that need no order', [one(null), one(null)], { readers: [none] }, []],
  ['null keys on one partition', [one(null)], {}, []],
  ["a Global type's key, which is hot by design", [one('k', 900), many('a')], { readers: [login, none] }, []],
  [
    'a Global record with another key',
    [one('k'), many('a', { eventType: 'login' })],
    { readers: [login] },
    ['GlobalKeyMissing'],
  ],
  ['keys that compaction has made unique', [many('a', { thinned: true })], { compacted: true }, []],
  ['keys that never repeat', [many('a')], { compacted: true }, ['KeysNeverRepeat']],
])('%s', (_, samples, context, reasons) => {
  const findings = findingsOf({ samples, spread: spreadOf(samples), readers: [], compacted: false, ...context });
  expect(findings.map(({ reason }) => reason)).toEqual(reasons);
});

test('a share is that of the topic, not of the sample', () => {
  const spread = spreadOf([
    { ...one('big', 20), held: 900 },
    { ...one('small', 20), held: 100 },
  ]);
  expect(spread.hottestKeys[0]).toMatchObject({ key: 'big', share: expect.closeTo(0.9) });
  expect(spread).toMatchObject({ maxConsumers: 2, busyConsumers: 1.1 });
});

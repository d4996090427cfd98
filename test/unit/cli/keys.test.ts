import { keyDistribution } from '../../../src/cli/keys/distribution.ts';
import { findKeyProblems } from '../../../src/cli/keys/findings.ts';

const times = (count, keyOf) => Array.from({ length: count }, (_, index) => keyOf(index));
const partitionOf = (keys, fields = {}) => ({
  totalRecords: keys.length,
  hasCompactionGaps: false,
  records: keys.map((key) => ({ key: key === null ? null : Buffer.from(key), eventType: fields.eventType })),
  ...fields,
});
const distinctKeys = (prefix, fields = {}) =>
  partitionOf(
    times(60, (index) => `${prefix}${index}`),
    fields,
  );
const singleKey = (key, count = 60) => partitionOf(times(count, () => key));
const unordered = { ordering: 'None' };
const login = { name: 'login', ordering: 'Global', key: 'k' };

test.each([
  ['keys that spread', [distinctKeys('a'), distinctKeys('b')], {}, []],
  ['one key for each partition', [singleKey('a'), singleKey('b'), singleKey('c')], {}, []],
  ['too few records to judge', [singleKey('a', 3), partitionOf([])], {}, []],
  ['keys that share a partition', [partitionOf(times(60, (i) => `${i % 2}`)), partitionOf([])], {}, ['CollidingKeys']],
  ['null keys that need no order', [singleKey(null), singleKey(null)], { readers: [unordered] }, []],
  ['null keys on one partition', [singleKey(null)], {}, []],
  [
    "a Global type's key, which is hot by design",
    [singleKey('k', 900), distinctKeys('a')],
    { readers: [login, unordered] },
    [],
  ],
  [
    'a Global record with another key',
    [singleKey('k'), distinctKeys('a', { eventType: 'login' })],
    { readers: [login] },
    ['GlobalKeyMissing'],
  ],
  ['keys that compaction has made unique', [distinctKeys('a', { hasCompactionGaps: true })], { compacted: true }, []],
  ['keys that never repeat', [distinctKeys('a')], { compacted: true }, ['KeysNeverRepeat']],
])('the findings for %s', (_, samples, context, reasons) => {
  const findings = findKeyProblems({
    samples,
    distribution: keyDistribution(samples),
    readers: [],
    compacted: false,
    ...context,
  });
  expect(findings.map(({ reason }) => reason)).toEqual(reasons);
});

test("a key's share is estimated for the whole topic, not for the sample", () => {
  const distribution = keyDistribution([
    { ...singleKey('big', 20), totalRecords: 900 },
    { ...singleKey('small', 20), totalRecords: 100 },
  ]);
  expect(distribution.hottestKeys[0]).toMatchObject({ key: 'big', share: expect.closeTo(0.9) });
  expect(distribution).toMatchObject({ maxConsumers: 2, busyConsumers: 1.1 });
});

import { checkOrder, overlaps, rewinds } from '../../../chaos/check-order.ts';

const records = (text) => text.split(' ').map(([stream, number]) => ({ stream, number: Number(number) }));
const sent = records('a1 a2 a3 b1');

test.each([
  ['a1 b1 a2 a3', { replayed: 0, early: [], missing: [] }],
  ['a1 a2 a1 a2 a3 b1', { replayed: 2, early: [], missing: [] }],
  ['a1 a3 a2 b1', { early: records('a3'), missing: [] }],
  ['a1 a2 a1 a3 b1', { early: records('a3') }],
  ['a1 a2 a3', { early: [], missing: records('b1') }],
])('processing %s is judged rightly', (processed, report) => {
  expect(checkOrder(sent, records(processed))).toMatchObject(report);
});

test('processes overlap unless one ends before the other starts', () => {
  const [first, second, third] = [{ start: 0, end: 5 }, { start: 5 }, { start: 9, end: 10 }];
  expect(overlaps([third, first, second])).toEqual([[second, third]]);
});

test('a process may take over where another left off', () => {
  const processed = records('a1 a2 a3').map((record, index) => ({ ...record, pid: index % 2 }));
  expect(checkOrder(sent, processed).early).toEqual([]);
});

test('a replay from before the last commit is caught', () => {
  const processed = [4, 5].map((offset) => ({ pid: 7, partition: 0, offset }));
  const checkpoints = [
    { at: 1, offsets: [5] },
    { at: 3, offsets: [9] },
  ];
  expect(rewinds(processed, [{ pid: 7, start: 2 }], checkpoints)).toEqual([processed[0]]);
});

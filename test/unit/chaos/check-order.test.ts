import { checkOrder, overlaps } from '../../../chaos/check-order.ts';

const records = (text) => text.split(' ').map(([stream, number]) => ({ stream, number: Number(number) }));
const sent = records('a1 a2 a3 b1');

test.each([
  ['a1 b1 a2 a3', { replayed: 0, early: [], missing: [] }],
  ['a1 a2 a1 a2 a3 b1', { replayed: 2, early: [], missing: [] }],
  ['a1 a3 a2 b1', { early: records('a3'), missing: [] }],
  ['a1 a2 a3', { early: [], missing: records('b1') }],
])('processing %s is judged rightly', (processed, report) => {
  expect(checkOrder(sent, records(processed))).toMatchObject(report);
});

test('processes overlap unless one ends before the other starts', () => {
  const [first, second, third] = [{ start: 0, end: 5 }, { start: 5 }, { start: 9, end: 10 }];
  expect(overlaps([third, first, second])).toEqual([[second, third]]);
});

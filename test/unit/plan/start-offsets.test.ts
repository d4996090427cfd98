import { startOffsets } from '../../../src/plan/group/start-offsets.ts';

const bounds = { start: 2, stable: 7, end: 9 };
const topicWith = (...value) => new Map([['t', { partitions: value.map(() => ({})), bounds: { known: true, value } }]]);
const groupWith = (committed) => ({ committed: new Map([['t', committed]]) });

test.each([
  ['Earliest starts at the oldest record', 'Earliest', [], false, [2, 2]],
  ['Latest stops short of an open transaction', 'Latest', [], false, [7, 7]],
  ['an offset that exists is not moved, and a later partition is read whole', 'Latest', [4], false, [undefined, 2]],
  ['Latest skips nothing for a group whose offsets are gone', 'Latest', [], true, [2, 2]],
  ['a group with all its offsets needs no commit', 'Earliest', [4, 5], false, undefined],
])('%s', (_rule, startFrom, committed, readBefore, expected) => {
  const { value } = startOffsets(startFrom, topicWith(bounds, bounds), groupWith(committed), readBefore);
  expect(value.get('t')).toEqual(expected);
});

test('a partition with no leader holds the start back', () => {
  expect(startOffsets('Earliest', topicWith(bounds, undefined), groupWith([]), false).finding.reason).toBe('NoLeader');
});

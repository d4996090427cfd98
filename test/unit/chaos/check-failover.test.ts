import { checkFailovers } from '../../../chaos/check-failover.ts';

const successor = { start: 20_000, node: 'b' };
const silent = [{ node: 'a', from: 5000 }];
const listedUntil = (last) => [10_000, 19_000, 21_000].map((at) => ({ at, members: at <= last ? 1 : 0 }));

test.each([
  ['a frozen pod whose member was dropped', undefined, silent, 10_000, [1, 0]],
  ['a pod that is still a member', undefined, silent, 21_000, [0, 1]],
  ['a node that is off, before its member is dropped', 5001, silent, 21_000, [0, 1]],
  ['a live pod on a node that was never silent', undefined, [], 10_000, [0, 1]],
  ['a pod that its node stopped once it was back', 19_800, [{ node: 'a', from: 5000, to: 19_500 }], 21_000, [0, 0]],
  ['an ordinary hand-over', 19_000, [], 21_000, [0, 0]],
])('a successor to %s is judged rightly', (_what, end, silences, last, expected) => {
  const runs = [{ start: 0, end, node: 'a' }, successor];
  const { allowed, premature } = checkFailovers(runs, silences, listedUntil(last));
  expect([allowed.length, premature.length]).toEqual(expected);
});

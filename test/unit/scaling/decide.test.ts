import { decide } from '../../../src/scaling/decide.ts';
import { History } from '../../../src/scaling/history.ts';

function adviceAfter(seconds, replicas, positionAt, goal = {}) {
  const history = new History();
  for (let at = 0; at <= seconds; at++)
    history.add({ at: at * 1000, positions: [positionAt(at)], replicas, ready: replicas });
  return decide(history.totals, { min: 1, max: 10, targetSeconds: 30, ...goal });
}

test('a backlog gets the pods that drain it in time, up to the maximum', () => {
  const draining = (at) => ({ read: at * 50, end: 3500 });
  expect(adviceAfter(10, 1, draining).replicas).toBe(3);
  expect(adviceAfter(10, 1, draining, { max: 2 }).replicas).toBe(2);
});

test('a stuck consumer gets no more pods', () => {
  expect(adviceAfter(60, 1, () => ({ read: 0, end: 3500 }))).toMatchObject({ replicas: 1, lag: 3500, lagSeconds: 60 });
});

test('an idle group shrinks to its minimum, and a sleeping one wakes for one record', () => {
  expect(adviceAfter(30, 4, () => ({ read: 9, end: 9 }), { min: 2 }).replicas).toBe(2);
  expect(adviceAfter(0, 0, () => ({ read: 9, end: 10 }), { min: 0 }).replicas).toBe(1);
});

/**
 * Tests pods that take longer to start than the scaler first assumes, and loads that need pods before new ones could
 * join.
 */
import { REFERENCE } from '../../../bench/simulator/setups.ts';
import { predictSurges } from '../../../src/scaling/surge-prediction.ts';
import { evenly, play } from '../../support/scaling.ts';

const SLOW = { ...REFERENCE, start: 80 };
const burstsAt =
  (...starts) =>
  (second) =>
    evenly(starts.some((start) => second >= start && second < start + 90) ? 480 : 60);

test('the start time is learned from the pods that exist, before the first step', () => {
  const { recommendation, rebalances } = play(10, () => evenly(48), { setup: SLOW });
  expect([recommendation.state.message, rebalances]).toEqual([expect.stringMatching(/too long to start/), 0]);
});

test.each([
  ['a pod that once failed its probe', (it) => ({ ...it, podStarts: [480] })],
  ['a gap in the samples', (it) => (it.replicas > it.ready || (it.at > 215 && it.at < 500) ? undefined : it)],
])('%s is not taken for a slow start', (_what, alter) => {
  const { recommendation } = play(1500, burstsAt(200, 800), { alter });
  expect(recommendation).toMatchObject({ replicas: 1, state: { message: expect.not.stringMatching(/too long/) } });
});

test('a size that a steady load needs is not put to the test, where a wrong step would make records late', () => {
  const options = { setup: { ...REFERENCE, start: 120 }, initial: 2, learned: { consumerCapacity: 100 } };
  expect(play(8000, () => evenly(180), options)).toMatchObject({ late: 0, rebalances: 0 });
});

test('pods that take 30 to 90 s to start, and then warm up, meet a target of 120 s', () => {
  const setup = { ...REFERENCE, start: 30, slowestStart: 90, warmUp: 60, target: 120 };
  const load = (second) => evenly([96, 600, 240, 840][Math.floor(second / 600)]);
  const { late, records } = play(2400, load, { setup, restarts: [550, 1750] });
  expect(late / records).toBeLessThan(0.01);
});

test('where pods start too slowly for the target, status says so, and a reserve meets the second burst', () => {
  const { late, states, replicas } = play(7200, burstsAt(200, 1700), { setup: SLOW, judgedFrom: 1700 });
  expect(states[100].message).toMatch(/first burst/);
  expect([late, replicas[100], replicas[1600], replicas.at(-1)]).toEqual([0, 1, 4, 1]);
});

test('where they start in time, no reserve is kept', () => {
  const { replicas, states } = play(900, burstsAt(200));
  expect([replicas.at(-1), states.at(-1).message]).toEqual([1, 'no record is known to wait longer than targetLag']);
});

describe.each([
  ['with one operator', []],
  ['though the operator restarts between the bursts', [700, 1600, 2500, 3400]],
])('a load that repeats, %s,', (_how, restarts) => {
  const load = burstsAt(200, 1100, 2000, 2900, 3800);
  const { late, replicas } = play(6000, load, { setup: SLOW, restarts, judgedFrom: 1100 });

  test('is on time from its second occurrence', () => expect(late).toBe(0));

  test('gets its pods shortly before it is due, and not in between', () => {
    expect([replicas[3500], replicas[3800 - SLOW.start] > 3]).toEqual([1, true]);
  });
});

test('a pod that is slow to warm up does not lower the capacity for good', () => {
  const load = (second) => evenly(second < 100 ? 120 : 300);
  expect(play(900, load, { setup: { ...REFERENCE, warmUp: 40 } }).recommendation.capacity).toBeGreaterThan(85);
});

test('records whose cost has a heavy tail are not taken for slow pods', () => {
  const { podSeconds, floor } = play(3600, () => evenly(72), { setup: { ...REFERENCE, capacity: 25, tail: 1.5 } });
  expect(podSeconds / floor).toBeLessThan(1.8);
});

describe('the prediction of surges', () => {
  const DAY = 86_400;
  const predict = (times, now) =>
    predictSurges(
      times.map((at) => ({ at, rate: 10, records: 100 })),
      now,
      4500,
    );
  const dueTimes = (...args) => predict(...args).expected.map(({ surge }) => surge.at);

  test('expects a single surge again a day later', () => expect(dueTimes([100], 5000)).toEqual([100 + DAY]));

  test('finds a period around a stray surge, which stays irregular', () => {
    expect(dueTimes([0, 600, 750, 1200], 1300)).toContain(1800);
    expect(predict([0, 600, 750, 1200], 1300).irregular.map(({ at }) => at)).toEqual([750]);
  });

  test('goes by two surges that lie too far apart for a reserve', () => {
    expect(dueTimes([0, 21_600], 22_000)).toContain(43_200);
  });

  test('drops a period whose surge did not come', () => expect(dueTimes([0, 600, 1200], 1900)).not.toContain(2400));
});

import { jest } from '@jest/globals';
import { WorkQueue } from '../../../src/kube/queue.ts';
import { OperatorMetrics } from '../../../src/telemetry/metrics.ts';

beforeEach(() => jest.useFakeTimers({ now: 0 }));
afterEach(() => jest.useRealTimers());

const advance = (ms) => jest.advanceTimersByTimeAsync(ms);
const workTaking = (ms) => () => new Promise((resolve) => setTimeout(resolve, ms));

function setUp(work = async () => {}, concurrency = 2) {
  const runs = [];
  const times = [];
  const errors = [];
  const metrics = new OperatorMetrics();
  const queue = new WorkQueue({
    concurrency,
    metrics,
    onError: (key, error) => errors.push(`${key}: ${error.message}`),
    work(key) {
      runs.push(key);
      times.push(Date.now());
      return work(key);
    },
  });
  return { queue, runs, times, errors, metrics };
}

/** Rounds times to the nearest 50 ms. */
const rounded = (times) => times.map((time) => Math.round(time / 50) * 50);

test('keys wait for the start, and then run once each, in order', async () => {
  const { queue, runs, metrics } = setUp();
  for (const key of 'abacb') queue.add(key);
  await advance(10);
  expect(runs).toEqual([]);
  expect(await metrics.render()).toMatch(/workqueue_depth\{.*\} 3/);
  queue.start();
  await advance(10);
  expect(runs).toEqual(['a', 'b', 'c']);
});

test('an urgent key goes first, also when it is already waiting or running', async () => {
  const { queue, runs } = setUp(workTaking(100), 1);
  queue.start();
  for (const key of 'abcd') queue.add(key);
  await advance(10);
  for (const key of 'dea') queue.addUrgently(key);
  await advance(1000);
  expect(runs.join('')).toBe('adeabc');
});

test('a slow key takes one worker, and the others share the rest', async () => {
  const { queue, times } = setUp((key) => workTaking(key === 'a' ? 1000 : 100)());
  queue.start();
  for (const key of 'abcd') queue.add(key);
  await advance(2000);
  expect(rounded(times)).toEqual([0, 0, 100, 200]);
});

test('a key that is added while it runs is run once more, afterwards', async () => {
  const { queue, times } = setUp(workTaking(100));
  queue.start();
  queue.add('a');
  await advance(10);
  queue.add('a');
  queue.add('a');
  await advance(1000);
  expect(rounded(times)).toEqual([0, 100]);
});

test('a key that adds itself neither overlaps itself nor overtakes the others', async () => {
  const { queue, runs } = setUp(async (key) => {
    if (runs.length < 3) queue.add(key);
  }, 1);
  queue.start();
  queue.add('a');
  queue.add('b');
  await advance(100);
  expect(runs).toEqual(['a', 'b', 'a', 'b']);
});

test('the earliest delay wins', async () => {
  const { queue, times } = setUp();
  queue.start();
  for (const ms of [500, 200, 900]) queue.addAfter('a', ms);
  queue.addAfter('b', 2 ** 40);
  await advance(2000);
  expect(rounded(times)).toEqual([200]);
});

test('the backoff grows from 50 ms to 10 s, and a success resets it', async () => {
  let failing = true;
  const { queue, times, errors } = setUp(() => {
    if (failing) throw new Error('no');
    return Promise.resolve();
  });
  const gaps = () => rounded(times.slice(1).map((time, index) => time - times[index]));
  queue.start();
  queue.add('a');
  await advance(33_000);
  expect(gaps()).toEqual([50, 100, 200, 400, 800, 1600, 3200, 6400, 10_000, 10_000]);
  expect(errors[0]).toBe('a: no');
  failing = false;
  await advance(10_000);
  failing = true;
  queue.add('a');
  await advance(100);
  expect(gaps().at(-1)).toBe(50);
});

test('stopping waits for running work, starts no more work, and leaves no timer', async () => {
  const { queue, runs } = setUp(workTaking(100), 1);
  queue.start();
  queue.add('a');
  queue.add('b');
  queue.addAfter('c', 5000);
  await advance(10);
  const stopped = queue.stop().then(() => Date.now());
  queue.start();
  await advance(1000);
  expect(await stopped).toBeGreaterThanOrEqual(100);
  expect(runs).toEqual(['a']);
  expect(jest.getTimerCount()).toBe(0);
});

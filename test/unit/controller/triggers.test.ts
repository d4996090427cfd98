/** Which changes cause a reconcile: those that a watch shows, those that a poll finds, and new lag samples. */
import { jest } from '@jest/globals';
import { needsReconcile } from '../../../src/controller/lag/triggers.ts';
import { Poller, readAndRecord } from '../../../src/controller/poller.ts';
import { affectsNeighbours, isLagUpdate } from '../../../src/controller/predicates.ts';
import { startTicker } from '../../../src/controller/ticker.ts';
import { SILENT_LOG } from '../../support/model/context.ts';
import { resourceOf } from '../../support/resource.ts';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

const NEW_LAG = { lag: 5, lagUpdateTime: '2026-01-01T00:01:00Z' };

test.each([
  ['new lag figures', {}, NEW_LAG, true, false],
  ['new lag figures and more pods', {}, { ...NEW_LAG, pods: '1/2' }, false, false],
  ['new lag figures and an annotation', { annotations: { a: 'b' } }, NEW_LAG, false, false],
  ['new lag figures and a new spec', { generation: 2 }, NEW_LAG, false, true],
  ['another cluster', {}, { clusterId: 'other' }, false, true],
  ['a deletion', { deletionTimestamp: '2026-01-01T00:01:00Z' }, {}, false, true],
])('a change with %s is told apart', (_what, metadata, status, isOnlyLag, concernsOthers) => {
  const before = resourceOf();
  const after = { ...resourceOf({}, metadata), status: { ...before.status, ...status } };
  expect([isLagUpdate(before, after), affectsNeighbours(before, after)]).toEqual([isOnlyLag, concernsOthers]);
});

describe('a lag sample', () => {
  const summary = ({ offsetsAtZero, isBehind = false, message = 'fine', ...figures }) => ({
    offsetsAtZero,
    isBehind,
    recommendation: { from: 1, replicas: 1, lag: 0, state: { message }, ...figures },
  });

  test.each([
    [{}, { lag: 9 }, false],
    [{}, { replicas: 2 }, true],
    [{ replicas: 2 }, { replicas: 2 }, false],
    [{ replicas: 2 }, { from: 2, replicas: 2 }, false],
    [{}, { message: 'stuck' }, true],
    [{}, { isBehind: true }, true],
    [{ isBehind: true }, { isBehind: true }, false],
    [{}, { offsetsAtZero: '[1]' }, false],
    [{ offsetsAtZero: '[1]' }, { offsetsAtZero: '[2]' }, true],
  ])('that goes from %j to %j needs a reconcile: %s', (before, after, expected) => {
    expect(needsReconcile(summary(before), summary(after), false)).toBe(expected);
  });

  test('that finds deleted records needs a reconcile', () => {
    expect(needsReconcile(summary({}), summary({}), true)).toBe(true);
  });
});

describe('the ticker', () => {
  function ticking(items, work) {
    const visit = (slice) => slice.map((item) => ({ items: [item], done: work(item) }));
    return startTicker({ everyMs: 1000, items: () => items, visit, log: SILENT_LOG });
  }

  test('skips an item whose last visit has not ended, and goes on after one that failed', async () => {
    const hanging = { visits: 0, work: () => new Promise(() => undefined) };
    const failing = { visits: 0, work: () => Promise.reject(new Error('no')) };
    ticking([hanging, failing], (item) => {
      item.visits += 1;
      return item.work();
    });
    await jest.advanceTimersByTimeAsync(3500);
    expect([hanging.visits, failing.visits]).toEqual([1, 3]);
  });

  test('spreads many items over the interval, and visits none after it is stopped', async () => {
    const visited = new Set();
    const items = Array.from({ length: 1000 }, () => ({}));
    const stop = ticking(items, async (item) => visited.add(item));
    await jest.advanceTimersByTimeAsync(1300);
    expect(visited.size).toBe(500);
    stop();
    await jest.advanceTimersByTimeAsync(5000);
    expect(visited.size).toBe(500);
  });
});

test('the poller enqueues a resource when a read that is due has a new result, until it forgets the resource', async () => {
  const enqueued = [];
  const poller = new Poller((key) => enqueued.push(key), SILENT_LOG, { counter: () => () => undefined });
  const config = new Map([['retention.ms', 1]]);
  const reads = [];
  await readAndRecord(reads, 2, async () => config);
  poller.watch('shop/app', reads);
  await jest.advanceTimersByTimeAsync(10_100);
  config.set('retention.ms', 2);
  await jest.advanceTimersByTimeAsync(5000);
  expect(enqueued).toEqual([]);
  await jest.advanceTimersByTimeAsync(5000);
  expect(enqueued).toEqual(['shop/app']);
  poller.forget('shop/app');
  await jest.advanceTimersByTimeAsync(20_000);
  expect(enqueued).toEqual(['shop/app']);
});

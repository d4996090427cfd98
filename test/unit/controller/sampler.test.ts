/** The lag sampler, from the broker's offsets to a recommendation and a request for a reconcile. */
import { jest } from '@jest/globals';
import { LagSampler } from '../../../src/controller/lag/sampler.ts';
import { perKeyType } from '../../support/manifests.ts';
import { SILENT_LOG } from '../../support/model/context.ts';
import { resourceOf } from '../../support/resource.ts';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

/** Samples an event type without pods. `log` says for each offset of its only partition whether that holds a record. */
async function sampling(log) {
  const eventType = perKeyType('t', { scaling: { minReplicas: 0 }, scaleTargetRef: { name: 'mine' } });
  const resource = resourceOf({ eventTypes: [eventType], template: undefined });
  const admin = {
    model: 'Log',
    progress: jest.fn(async () => ({
      topics: [{ name: 't', positions: [{ read: 0, end: log.length }] }],
      written: log.length,
    })),
    endOffsetTotals: async () => new Map([['t', log.length]]),
    async scanBatchHeaders(_topic, _partition, from) {
      const offset = log.indexOf(true, from);
      const records = log.slice(from).filter(Boolean).length;
      return { to: log.length, records, first: offset < 0 ? undefined : { offset } };
    },
  };
  const enqueued = [];
  const sampler = new LagSampler({ resource: () => resource }, (key) => enqueued.push(key), jest.fn(), SILENT_LOG);
  await sampler.track(resource, admin, new Map([['view', { value: { replicas: 0, ready: 0 } }]]));
  return { admin, enqueued, recommendation: () => sampler.recommendationsFor(resource).get('view') };
}

test('an idle event type is not sampled every second, and yet a new record scales it up from zero at the next', async () => {
  const log = [];
  const { admin, enqueued, recommendation } = await sampling(log);
  await jest.advanceTimersByTimeAsync(10_100);
  expect([admin.progress.mock.calls.length, enqueued]).toEqual([1, []]);
  log.push(true);
  await jest.advanceTimersByTimeAsync(1000);
  expect([recommendation(), enqueued]).toMatchObject([{ replicas: 1, lag: 1 }, ['shop/app']]);
});

test('a transaction marker is no lag, and starts no pod', async () => {
  const { recommendation } = await sampling([false]);
  expect(recommendation()).toMatchObject({ replicas: 0, lag: 0 });
});

import { breaksOrder, findingOfFailedRead, stalled, waiting } from '../../../src/model/finding.ts';
import { conditionsOf } from '../../../src/plan/conditions.ts';
import { statusOf } from '../../../src/plan/status.ts';
import { resourceOf } from '../../support/resource.ts';

test.each([
  ['nothing', [], 'True False False True'],
  ['a wait', [waiting('A', 'a')], 'False True False True'],
  ['a wait and a stall', [waiting('A', 'a'), stalled('B', 'b')], 'False False True True'],
  ['a broken order', [breaksOrder(stalled('A', 'a'))], 'False False True False'],
  ['a silent broker', [findingOfFailedRead({ kind: 'Unreachable', message: 'a' })], 'False True False Unknown'],
])('with %s, Ready, Reconciling, Stalled and Ordered follow kstatus', (_what, findings, statuses) => {
  expect(
    conditionsOf(resourceOf(), findings, 0)
      .map(({ status }) => status)
      .join(' '),
  ).toBe(statuses);
});

test('a condition keeps its time until its status changes', () => {
  const before = { ...resourceOf(), status: { conditions: conditionsOf(resourceOf(), [], 0) } };
  const [ready, , , ordered] = conditionsOf(before, [waiting('A', 'a')], 5000);
  expect([ready.lastTransitionTime, ordered.lastTransitionTime]).toEqual([
    '1970-01-01T00:00:05Z',
    '1970-01-01T00:00:00Z',
  ]);
});

describe('lag in status', () => {
  const next = (status, seconds, lag) => {
    const eventTypes = [{ name: 'view', replicas: 1, readyReplicas: 1, lag, lagSeconds: lag }];
    const observed = { resource: { ...resourceOf(), status }, broker: {}, now: seconds * 1000 };
    return statusOf(observed, { findings: [], incidents: [], topics: [], eventTypes }, []);
  };

  test('changes at most twice a minute', () => {
    const first = next({}, 100, 5);
    expect(next(first, 129, 6)).toEqual(first);
    expect(next(first, 131, 6).lag).toBe(6);
  });

  test('is not written again while it stays the same', () => {
    const first = next({}, 100, 0);
    expect(next(first, 1000, 0)).toEqual(first);
  });

  test('is absent as soon as it is unknown', () => {
    const unknown = next(next({}, 100, 5), 101, undefined);
    expect([unknown, unknown.eventTypes[0]].map((it) => 'lag' in it)).toEqual([false, false]);
  });
});

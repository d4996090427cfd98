import { plan } from '../../../src/plan/plan.ts';
import { globalType } from '../../support/manifests.ts';
import { World } from '../../support/model/world.ts';

function statusWhenAdvised(reason) {
  const world = new World();
  world.apply({ topics: [{ name: 't' }], eventTypes: [globalType('t', { scaling: { targetLag: '5s' } })] });
  world.settle();
  const advice = { replicas: 1, from: 1, why: '', lag: 9, lagSeconds: 9, state: { reason, message: 'as diagnosed' } };
  world.overrides = { recommendations: new Map(reason ? [['login', advice]] : []) };
  return plan(world.observe()).eventTypes[0];
}

test.each([
  ['KeepingUp', 'Active', /one pod reads every record/],
  [undefined, 'LagUnknown', /may be late/],
  ['AtMaximum', 'AtMaximum', /only one pod: make the consumer faster/],
  ['Behind', 'AtMaximum', /only one pod/],
  ['HotPartition', 'AtMaximum', /only one pod/],
  ['WaitingForPods', 'WaitingForPods', /its pod has not joined/],
  ['StuckPartition', 'StuckPartition', /as diagnosed/],
])('a Global event type that the scaler finds %s is %s, and keeps its one pod', (diagnosed, reason, message) => {
  expect(statusWhenAdvised(diagnosed)).toMatchObject({ reason, message: expect.stringMatching(message), replicas: 1 });
});

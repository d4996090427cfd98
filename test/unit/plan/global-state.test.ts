import { globalType } from '../../support/manifests.ts';
import { World } from '../../support/model/world.ts';

async function statusWhenDiagnosed(reason, { hasMember = true } = {}) {
  const world = new World();
  world.apply({ topics: [{ name: 't' }], eventTypes: [globalType('t', { scaling: { targetLag: '5s' } })] });
  await world.settle();
  if (!hasMember) world.kafka.members = [];
  const recommendation = {
    replicas: 1,
    from: 1,
    why: '',
    lag: 9,
    lagSeconds: 9,
    state: { reason, message: 'as diagnosed' },
  };
  world.recommendations = new Map(reason ? [['login', recommendation]] : []);
  const planned = await world.decide(await world.observe());
  return planned.eventTypes[0];
}

test.each([
  ['KeepingUp', 'Active', /one pod reads every record/],
  [undefined, 'LagUnknown', /may be late/],
  ['AtMaximum', 'AtMaximum', /only one pod: make the consumer faster/],
  ['Behind', 'AtMaximum', /only one pod/],
  ['HotPartition', 'AtMaximum', /only one pod/],
  ['WaitingForPods', 'WaitingForPods', /its pod has not joined/],
  ['StuckPartition', 'StuckPartition', /as diagnosed/],
])('a Global event type that the scaler finds %s is %s, and keeps its one pod', async (diagnosed, reason, message) => {
  expect(await statusWhenDiagnosed(diagnosed)).toMatchObject({
    reason,
    message: expect.stringMatching(message),
    replicas: 1,
  });
});

test('a Global pod is not said to read while its group has no member', async () => {
  expect(await statusWhenDiagnosed('KeepingUp', { hasMember: false })).toMatchObject({
    reason: 'Active',
    message: 'its one pod runs, and has not joined the group yet',
  });
});

/** Whose member is whose, and what follows from that. */
import { plan } from '../../../src/plan/plan.ts';
import { globalType } from '../../support/manifests.ts';
import { World } from '../../support/model/world.ts';

function running(fields = {}) {
  const world = new World();
  world.apply({ topics: [{ name: 't' }], eventTypes: [globalType('t', { groupId: 'g', ...fields })] });
  return world.settle();
}

const member = (id, fields = {}) => ({
  id,
  assignment: [],
  groupId: 'g',
  clientId: id,
  host: '10.0.0.9',
  topics: ['t'],
  ...fields,
});
const summary = (writes) => writes.map((it) => `${it.do} ${it.member?.id ?? ''}`.trim());

function changePod(world, { restartCount = 0, state = { running: {} }, ...status }) {
  const [pod] = world.kube.pods;
  const containerStatuses = [{ name: 'consumer', restartCount, state }];
  world.kube.pods = [
    { ...pod, spec: { ...pod.spec, nodeName: 'n' }, status: { ...pod.status, containerStatuses, ...status } },
  ];
  world.refresh('pods');
}

test('a member is evicted after a restart too quick to be seen, and its successor is not', () => {
  const world = running();
  world.kafka.members = [member('old')];
  world.reconcile();
  changePod(world, { restartCount: 1 });
  world.kafka.members.push(member('new'));
  expect(summary(world.reconcile())).toEqual(['Evict old']);
  expect([world.reconcile(), world.holds('Ordered')]).toEqual([[], true]);
});

test('where it cannot be told which member is ours, both are reported and neither is evicted', () => {
  const world = running();
  world.kafka.members = [member('a')];
  world.reconcile();
  world.kafka.members.push(member('b'));
  world.reconcile();
  changePod(world, { state: { waiting: {} } });
  expect([world.reconcile(), world.holds('Ordered')]).toEqual([[], false]);
});

test.each([
  ['on another topic', member('other', { topics: ['u'] })],
  ["at our pod's address", member('thread-2', { host: '10.1.1.1' })],
])('a second member %s is no stranger', (_where, second) => {
  const world = running();
  changePod(world, { podIP: '10.1.1.1', hostIP: '10.0.0.1' });
  world.kafka.members.push(second);
  expect([world.reconcile(), world.holds('Ordered')]).toEqual([[], true]);
});

test.each([
  ['without failoverAfter', undefined, 1e5, false, []],
  ['too early', '1m', 59_000, false, []],
  ['while its member is listed', '1m', 1e5, true, []],
  ['once the time is up and its member is gone', '1m', 60_000, false, ['DeletePod']],
])('a pod on a silent node, %s', (_when, failoverAfter, silentMs, listed, expected) => {
  const world = running({ failoverAfter });
  changePod(world, { state: { waiting: {} } });
  if (!listed) world.kafka.members = [];
  const observed = world.observe();
  const { tasks, eventTypes } = plan({ ...observed, silentNodes: new Map([['n', observed.now - silentMs]]) });
  expect(summary(tasks.flatMap(({ actions }) => actions))).toEqual(expected);
  expect(eventTypes[0].reason).toBe('NodeSilent');
});

test('a member that was seen beside ours is never taken for ours', () => {
  const world = running();
  world.kafka.members.push(member('other'));
  world.reconcile();
  world.kafka.members = [member('other')];
  world.reconcile();
  changePod(world, { restartCount: 1 });
  expect([world.reconcile(), world.holds('Ordered')]).toEqual([[], false]);
});

test('a scale by hand does not take a held set past the gate', () => {
  const world = running({ paused: true });
  world.kafka.members = [member('other')];
  world.apply({ ...world.resource.spec, eventTypes: [globalType('t', { groupId: 'g' })] });
  world.settle().scaleByHand(0, 1);
  expect(world.settle().kube.pods).toEqual([]);
});

import { statusTree } from '../../../src/cli/status/tree.ts';
import { statusView } from '../../../src/cli/status/view.ts';
import { perKeyType } from '../../support/manifests.ts';
import { resourceOf } from '../../support/resource.ts';

/** A resource that is Ready and Ordered, whose one event type is in this state. */
const resourceIn = (reason) => ({
  ...resourceOf({ eventTypes: [perKeyType('t')] }),
  status: {
    observedGeneration: 1,
    conditions: ['Ready', 'Ordered'].map((type) => ({ type, status: 'True' })),
    eventTypes: [{ name: 'view', reason, message: '' }],
  },
});

test.each(['Active', 'KeepingUp', 'Asleep', 'Paused', 'Behind', 'LagUnknown'])('%s counts as healthy', (reason) => {
  expect(statusView(resourceIn(reason), [], {}).healthy).toBe(true);
});

test.each([
  'StuckPartition',
  'NotCommitting',
  'HotPartition',
  'SlowDownstream',
  'AtMaximum',
  'WaitingForPods',
  'CrashLoop',
  'AStateOfALaterOperator',
])('%s is a failure although the resource is Ready, and the first warning says so', (reason) => {
  const view = statusView(resourceIn(reason), [], {});
  expect([view.healthy, statusTree(view).children[0].text]).toEqual([false, `! event type view is ${reason}`]);
});

test.each([
  ['10.0.0.2', 'b'],
  ['fd00::2', 'b'],
  ['fd00:0:0:0:0:0:0:1', 'a'],
  ['fd00::3', undefined],
  ['proxy.example.com', undefined],
])('a member at %s is matched to the dual-stack pod %s', (host, expected) => {
  const pods = ['a', 'b'].map((name, index) => ({
    metadata: { name, labels: { 'orderedconsumers.io/event-type': 'view' } },
    status: { podIP: `10.0.0.${index + 1}`, podIPs: [{ ip: `10.0.0.${index + 1}` }, { ip: `fd00::${index + 1}` }] },
  }));
  const members = [{ id: 'member', clientId: 'app', host, assignment: [] }];
  const groups = new Map([['view', { members, partitions: [] }]]);
  expect(statusView(resourceIn('KeepingUp'), pods, { groups }).eventTypes[0].members[0].pod).toBe(expected);
});

/** A Global pod on a node that stops reporting. Each test loses a node of its own, and the last node takes the successors. */
import { overlaps } from '../../chaos/check-order.ts';
import { eventually } from '../../sandbox/wait.ts';
import { membersOf } from '../support/kafka.ts';
import { globalType, pythonConsumer } from '../support/manifests.ts';
import { afterPolls, sceneTest } from '../support/scene.ts';

const [FIRST_NODE, SECOND_NODE, SPARE_NODE] = sandbox.nodes.names;

/** The pod runs on `node` for as long as it can, and never on the other test's node. */
function affinityFor(node) {
  const oneOf = (...values) => ({ matchExpressions: [{ key: 'kubernetes.io/hostname', operator: 'In', values }] });
  return {
    nodeAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [oneOf(node, SPARE_NODE)] },
      preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 100, preference: oneOf(node) }],
    },
  };
}

/** Starts a consumer, cuts its node off while it runs on, and brings the node back afterwards. */
async function onSilentNode(scene, nodeName, fields, body) {
  const { spec } = await pythonConsumer();
  await scene.apply({
    topics: [{ name: scene.topic }],
    eventTypes: [globalType(scene.topic, { groupId: scene.namespace, ...fields })],
    clientConfig: { librdkafka: { 'session.timeout.ms': 6000, 'heartbeat.interval.ms': 1000 } },
    template: { spec: { ...spec, affinity: affinityFor(nodeName) } },
  });
  await scene.ready();
  await eventually(async () => expect(await membersOf(scene.namespace)).toHaveLength(1));
  expect((await scene.only('pods')).spec.nodeName).toBe(nodeName);
  sandbox.nodes.silence(nodeName);
  try {
    await body(nodeName);
    // Kubernetes looks for pods to release from a node that is out of service only every 20 s.
    await scene.condition('Ready', { status: 'True' }, { timeoutMs: 90_000 });
    await scene.send([{ value: 'after' }]);
    await eventually(() => expect(scene.processed('login')).toMatchObject([{ value: 'after' }]));
    expect(scene.runs()).toHaveLength(2);
    expect(overlaps(scene.runs())).toEqual([]);
  } finally {
    await sandbox.api.patch(`/api/v1/nodes/${nodeName}`, { spec: { taints: null } });
    await sandbox.nodes.resume(nodeName);
  }
}

sceneTest.concurrent(
  'by default a pod on a silent node is waited for, and the command in status releases it',
  (scene) =>
    onSilentNode(scene, FIRST_NODE, {}, async (node) => {
      const { eventTypes } = await scene.notReady('NodeSilent');
      await sandbox.nodes.powerOff(node);
      await eventually(async () => expect(await membersOf(scene.namespace)).toEqual([]));
      await afterPolls();
      expect(scene.runs()).toHaveLength(1);
      await sandbox.kubectl(/kubectl (taint .*)$/.exec(eventTypes[0].message)[1].split(' '));
    }),
);

sceneTest.concurrent('failoverAfter replaces it, but only once the broker has dropped its member', (scene) =>
  onSilentNode(scene, SECOND_NODE, { failoverAfter: '1s' }, async (node) => {
    await scene.notReady('NodeSilent', /for the broker to drop its member/);
    await afterPolls();
    expect(scene.runs()).toHaveLength(1);
    await sandbox.nodes.powerOff(node);
    expect(await scene.event('FailedOver')).toContain(node);
  }),
);

import { overlaps } from '../../chaos/check-order.ts';
import { eventually } from '../../sandbox/wait.ts';
import { membersOf } from '../support/kafka.ts';
import { globalType, pythonConsumer } from '../support/manifests.ts';
import { afterPolls, sceneTest } from '../support/scene.ts';

/** Starts a consumer, cuts its node off while it runs on, and brings the node back afterwards. */
async function onSilentNode(scene, fields, body) {
  await scene.apply({
    topics: [{ name: scene.topic }],
    eventTypes: [globalType(scene.topic, { groupId: scene.namespace, ...fields })],
    clientConfig: { librdkafka: { 'session.timeout.ms': 6000, 'heartbeat.interval.ms': 1000 } },
    template: await pythonConsumer(),
  });
  await scene.ready();
  await eventually(async () => expect(await membersOf(scene.namespace)).toHaveLength(1));
  const { nodeName } = (await scene.only('pods')).spec;
  sandbox.nodes.silence(nodeName);
  try {
    await body(nodeName);
    await scene.ready();
    await scene.send([{ value: 'after' }]);
    await eventually(() => expect(scene.processed('login')).toMatchObject([{ value: 'after' }]));
    expect(scene.runs()).toHaveLength(2);
    expect(overlaps(scene.runs())).toEqual([]);
  } finally {
    await sandbox.api.patch(`/api/v1/nodes/${nodeName}`, { spec: { taints: null } });
    await sandbox.nodes.resume(nodeName);
  }
}

sceneTest('by default a pod on a silent node is waited for, and the command in status releases it', (scene) =>
  onSilentNode(scene, {}, async (node) => {
    const { eventTypes } = await scene.notReady('NodeSilent');
    await sandbox.nodes.powerOff(node);
    await eventually(async () => expect(await membersOf(scene.namespace)).toEqual([]));
    await afterPolls();
    expect(scene.runs()).toHaveLength(1);
    await sandbox.kubectl(/kubectl (taint .*)$/.exec(eventTypes[0].message)[1].split(' '));
  }),
);

sceneTest('failoverAfter replaces it, but only once the broker has dropped its member', (scene) =>
  onSilentNode(scene, { failoverAfter: '1s' }, async (node) => {
    await scene.notReady('NodeSilent', /for the broker to drop its member/);
    await afterPolls();
    expect(scene.runs()).toHaveLength(1);
    await sandbox.nodes.powerOff(node);
    expect(await scene.event('FailedOver')).toContain(node);
  }),
);

/** The library in a pod skips only what the spec gives to others, and routes what it sends by the spec. */
import { eventually } from '../../sandbox/wait.ts';
import { partitionFor } from '../../src/api/partitioner.ts';
import { consumerOn } from '../support/client.ts';
import { committedOffsets } from '../support/kafka.ts';
import { globalType, libraryConsumer, perKeyType, podOf } from '../support/manifests.ts';
import { sceneTest } from '../support/scene.ts';

const typed = (...types) => types.map((type) => ({ key: 'k', value: type, headers: { 'event-type': type } }));
const logsOf = (scene) =>
  [...new Set(scene.runs().map(({ pod }) => pod))].map((pod) => sandbox.nodes.logs(scene.namespace, pod)).join('');

function editor(scene) {
  const own = (fields) => perKeyType(scene.topic, { name: 'fulfilment', groupId: scene.topic, ...fields });
  const topics = [{ name: scene.topic, partitions: 1 }];
  return (fields = {}, ...others) =>
    scene.apply({ topics, eventTypes: [own(fields), ...others], template: libraryConsumer() });
}

sceneTest.concurrent('it stops at a type that nobody is given, and names the cure, which works', async (scene) => {
  const edit = editor(scene);
  await edit();
  await scene.ready();
  await scene.send(typed('order_placed', 'order_cancelled', 'order_placed'));
  await eventually(() => expect(logsOf(scene)).toMatch(/stopped at offset 0 .*order_placed.*accepts/));
  expect([scene.values('fulfilment'), await committedOffsets(scene.topic, scene.topic)]).toEqual([[], [0]]);

  await edit({ accepts: ['order_placed'] });
  await scene.handles('fulfilment', ['order_placed', 'order_placed']);
  await scene.ready();
});

sceneTest.concurrent('a running pod learns of an event type that is added, and skips its records', async (scene) => {
  const edit = editor(scene);
  await edit();
  await scene.ready();
  await edit({}, perKeyType(scene.topic, { name: 'audit', paused: true, accepts: ['logged'] }));
  await scene.send(typed('logged', 'fulfilment'));
  await scene.handles('fulfilment', ['fulfilment']);
  expect(scene.runs()).toHaveLength(1);
});

sceneTest.concurrent('a rename that keeps its group waits for the records with the old name', async (scene) => {
  const edit = editor(scene);
  await edit({ paused: true });
  await scene.ready();
  await scene.send(typed('fulfilment', 'fulfilment'));
  await edit({ name: 'shipping', paused: true });
  await scene.notReady('HandOverBlocked', /no longer accept, unless "fulfilment" is added to accepts/);
  await edit({ name: 'shipping' });
  await scene.handles('fulfilment', ['fulfilment', 'fulfilment']);
  await scene.ready();
  await scene.send(typed('shipping'));
  await scene.handles('shipping', ['shipping']);
});

sceneTest.concurrent(
  "a PerKey pod's producer sends its resource's Global type to that type's partition",
  async (scene) => {
    const script = `import { createProducer } from 'ordered-consumer-operator/client';
    const producer = createProducer();
    for (let key = 0; key < 20; key++) await producer.send({ eventType: 'login', key, value: String(key) });
    setInterval(() => undefined, 1000);`;
    const template = podOf({ command: ['node', '--input-type=module', '-e', script] });
    await scene.apply({
      topics: [{ name: scene.topic, partitions: 6 }],
      eventTypes: [globalType(scene.topic, { key: 'logins', paused: true }), perKeyType(scene.topic, { template })],
    });
    const reader = consumerOn(scene.topic);
    await eventually(() => expect(reader.seen).toHaveLength(20)).finally(reader.stop);
    expect(new Set(reader.seen.map(({ key, partition }) => `${key} ${partition}`))).toEqual(
      new Set([`logins ${partitionFor('logins', 6)}`]),
    );
  },
);

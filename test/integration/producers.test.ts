/** The check of producers, on a real broker. The test of the runbooks has a real librdkafka, and a report that clears. */
import { eventually, PATIENT } from '../../sandbox/wait.ts';
import { createTopic } from '../support/kafka.ts';
import { globalType, libraryConsumer, perKeyType } from '../support/manifests.ts';
import { likeJava, likeLibrdkafka } from '../support/placement.ts';
import { expectNoLeak, sceneTest } from '../support/scene.ts';

const PARTITIONS = 6;
const KEYS = Array.from({ length: 20 }, (_, index) => `private-key-${index}`);
const VALUE = 'private-value';

const recordsOf = (fields = () => ({})) => KEYS.map((key) => ({ key, value: VALUE, ...fields(key) }));
const placedBy = (place, partitions, type) =>
  recordsOf((key) => ({ partition: place(key, partitions), headers: type && { 'event-type': type } }));

/** Sends the records again and again, until status has exactly these faults. Resolves to the resource. */
function sendUntil(scene, records, reasons) {
  const check = async () => {
    await scene.send(records);
    const resource = await scene.get();
    expect((resource.status.producerFaults ?? []).map((it) => `${it.eventType} ${it.reason}`)).toEqual(reasons);
    return resource;
  };
  return eventually(check, PATIENT);
}

async function start(scene, eventTypes, topic = {}) {
  await scene.apply({ topics: [{ name: scene.topic, partitions: PARTITIONS, ...topic }], eventTypes });
  await scene.ready();
}

/** The warning about these takes two samples, so it shows that the records which were sent with them have been judged. */
const keyless = { value: VALUE, headers: { 'event-type': 'view' } };

sceneTest.concurrent('Global records must have their key, and stay in one partition', async (scene) => {
  await start(scene, [globalType(scene.topic, { key: 'logins' })]);
  const login = (fields) => ({ value: VALUE, headers: { 'event-type': 'login' }, ...fields });
  const wronglyKeyed = login({ key: KEYS[0] });
  await sendUntil(scene, [wronglyKeyed], ['login GlobalKeyMissing']);
  await scene.condition('Ordered', { status: 'False', reason: 'GlobalKeyMissing' });
  const split = [0, 1].map((partition) => login({ key: 'logins', partition }));
  await sendUntil(scene, [...split, wronglyKeyed], ['login SplitKeys', 'login GlobalKeyMissing']);
});

sceneTest.concurrent('old records, a custom partitioner and other event types are no fault', async (scene) => {
  await createTopic(scene.topic, { partitions: PARTITIONS });
  await scene.send(placedBy(likeJava, PARTITIONS, 'view'));
  // A pod that never joins its group would in time make the resource not ready, so these are real consumers.
  const consumerOf = (name) =>
    perKeyType(scene.topic, { name, accepts: [name], template: libraryConsumer(), scaling: { maxReplicas: 1 } });
  await start(scene, ['view', 'order'].map(consumerOf));
  const records = [
    ...placedBy((key) => key.length % PARTITIONS, PARTITIONS, 'view'),
    ...placedBy(likeLibrdkafka, PARTITIONS, 'order'),
    ...[likeJava, likeLibrdkafka].flatMap((place) => placedBy(place, PARTITIONS, 'not-ours')),
  ];
  await sendUntil(scene, [...records, keyless], ['view NullKeys']);
  expect(await scene.event('NullKeys')).toMatch(/without a key/);
  await scene.condition('Ordered', { status: 'True' });
  await scene.ready();
});

sceneTest.concurrent('a producer that learns late of a growth is no fault', async (scene) => {
  await start(scene, [perKeyType(scene.topic)], { partitions: 2 });
  await scene.send(recordsOf());
  await start(scene, [perKeyType(scene.topic)], { growth: 'Unordered' });
  await sendUntil(scene, [...placedBy(likeJava, 2), ...placedBy(likeJava, PARTITIONS), keyless], ['view NullKeys']);
  await scene.condition('Ordered', { status: 'True' });
});

sceneTest.concurrent(
  'a report shows no key or value, and turning the check off clears it and replaces no pod',
  async (scene) => {
    await start(scene, [perKeyType(scene.topic, { scaling: { maxReplicas: 1 } })]);
    const mixed = [likeJava, likeLibrdkafka].flatMap((place) => placedBy(place, PARTITIONS));
    await sendUntil(scene, mixed, ['view SplitKeys']);
    await scene.event('OrderBroken');
    await expectNoLeak(scene, ['private-key', VALUE]);
    const before = await scene.only('deployments');
    await scene.apply({
      topics: [{ name: scene.topic, partitions: PARTITIONS }],
      eventTypes: [perKeyType(scene.topic, { scaling: { maxReplicas: 1 }, checkProducers: false })],
    });
    expect((await scene.condition('Ordered', { status: 'True' })).producerFaults).toBeUndefined();
    expect((await scene.only('deployments')).spec.template).toEqual(before.spec.template);
  },
);

/** The recipe of docs/go.md. Its TLS and SASL are tested in secured.test.ts. */
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import kafkajs from 'kafkajs';
import { checkOrder, overlaps } from '../../chaos/check-order.ts';
import { readExample } from '../../sandbox/examples.ts';
import { goExample } from '../../sandbox/programs/go.ts';
import { kafkaClient } from '../../sandbox/traffic.ts';
import { eventually, PATIENT } from '../../sandbox/wait.ts';
import { javaPartitioner } from '../../src/client/index.ts';
import { committedOffsets, createTopic, membersOf } from '../support/kafka.ts';
import { globalType, goConsumer, perKeyType } from '../support/manifests.ts';
import { sceneTest } from '../support/scene.ts';

const programs = await goExample();
const connection = { OCG_BOOTSTRAP_SERVERS: sandbox.kafka.bootstrap };

/** Applies the example with a fixed number of PerKey pods, and with the shortest session that a broker allows. */
function applyExample(scene, replicas) {
  const input = readExample('go.yaml', sandbox)
    .replace('/app/accounts', programs.consumer)
    .replace('minReplicas: 1, maxReplicas: 4', `minReplicas: ${replicas}, maxReplicas: ${replicas}`)
    .replace(/^spec:$/m, 'spec:\n  clientConfig: { librdkafka: { session.timeout.ms: 6000 } }');
  return scene.kubectl(['apply', '-f', '-'], { input });
}

/** Sends numbered records of both event types through the example's producer, until it is stopped. */
function startTraffic() {
  const producer = execa(programs.producer, ['account_events'], { env: connection, reject: false });
  const sent = { rate_changed: [], transfer: [] };
  const lastNumbers = new Map();
  function send(eventType, header, key) {
    const record = { stream: key, number: (lastNumbers.get(key) ?? 0) + 1 };
    lastNumbers.set(key, record.number);
    sent[eventType].push(record);
    producer.stdin.write(`${header} ${key} ${JSON.stringify(record)}\n`);
  }
  const timer = setInterval(() => {
    const count = sent.transfer.length;
    send('rate_changed', 'rate_changed', 'rates');
    send('transfer', count % 3 === 0 ? 'withdrawal' : 'deposit', `account-${count % 20}`);
  }, 40);
  function stop() {
    clearInterval(timer);
    producer.stdin.end();
    return producer;
  }
  return { sent, stop };
}

sceneTest.concurrent('both orders hold and nothing is lost through scaling, a clean stop and a kill', async (scene) => {
  await applyExample(scene, 1);
  await scene.ready('accounts');
  const traffic = startTraffic();

  const handled = (eventType) => scene.processed(eventType).map((line) => ({ ...line, ...JSON.parse(line.value) }));
  const runsOf = (eventType) =>
    scene.runs().filter(({ labels }) => labels['orderedconsumers.io/event-type'] === eventType);
  const running = (eventType) => runsOf(eventType).filter(({ end }) => end === undefined);
  /** Waits until all that was sent before the call is handled, and a few more records. */
  async function catchUp() {
    const count = traffic.sent.transfer.length + 20;
    await eventually(() => expect(traffic.sent.transfer.length).toBeGreaterThan(count));
    for (const [eventType, records] of Object.entries(traffic.sent)) {
      const missing = () => checkOrder(records.slice(0, count), handled(eventType)).missing;
      await eventually(() => expect(missing()).toEqual([]), PATIENT);
    }
  }
  async function scaleTo(replicas) {
    await applyExample(scene, replicas);
    await eventually(() => {
      const working = handled('transfer').map(({ pid }) => pid);
      expect(running('transfer').map(({ pid }) => working.includes(pid))).toEqual(Array(replicas).fill(true));
    }, PATIENT);
    await catchUp();
  }

  try {
    await catchUp();
    await scaleTo(2);
    await scene.kubectl(['delete', 'pod', running('rate_changed')[0].pod]);
    await scaleTo(1);
    // A rebalance and a clean stop both commit first, so nothing has been handled twice yet.
    for (const eventType of Object.keys(traffic.sent)) expect(checkOrder([], handled(eventType)).replayed).toBe(0);

    for (const eventType of Object.keys(traffic.sent)) sandbox.nodes.signal(running(eventType)[0].pid, 'SIGKILL');
    await catchUp();
  } finally {
    expect(await traffic.stop()).toMatchObject({ exitCode: 0 });
  }

  for (const [eventType, records] of Object.entries(traffic.sent)) {
    const report = () => checkOrder(records, handled(eventType));
    await eventually(() => expect(report()).toMatchObject({ processed: records.length, early: [], missing: [] }));
    const isMisplaced = ({ stream, partition }) => partition !== javaPartitioner(Buffer.from(stream), 4);
    expect(handled(eventType).filter(isMisplaced)).toEqual([]);
  }
  expect(runsOf('rate_changed')).toHaveLength(3);
  expect(overlaps(runsOf('rate_changed'))).toEqual([]);
  // The broker begins a static member's id with its instance id.
  const { env } = (await scene.only('pods', 'rate_changed')).spec.containers[0];
  const instanceId = env.find(({ name }) => name === 'OCG_GROUP_INSTANCE_ID').value;
  expect(await membersOf(`${scene.namespace}.accounts.rate_changed`)).toMatchObject([
    { memberId: expect.stringContaining(instanceId) },
  ]);
  await scene.condition('Ordered', { status: 'True' }, { name: 'accounts' });
});

async function sendAndAbort(topic, messages) {
  const createPartitioner = kafkajs.Partitioners.DefaultPartitioner;
  const producer = kafkaClient(sandbox.kafka.bootstrap).producer({ transactionalId: topic, createPartitioner });
  await eventually(() => producer.connect());
  try {
    const transaction = await producer.transaction();
    await transaction.send({ topic, messages });
    await transaction.abort();
  } finally {
    await producer.disconnect();
  }
}

sceneTest.concurrent(
  "it skips aborted records and others' types, and commits nothing past an unknown type",
  async (scene) => {
    const { topic } = scene;
    await createTopic(topic);
    await sendAndAbort(topic, [{ value: 'aborted' }]);
    const typed = (type) => ({ value: type, headers: { 'event-type': type } });
    await scene.send([{ value: 'untyped' }, ...['login', 'view', 'unknown'].map(typed), { value: 'last' }]);
    const eventTypes = [
      globalType(topic),
      perKeyType(topic, { accepts: ['view'] }),
      perKeyType(topic, { name: 'archive', accepts: ['*'] }),
    ];
    await scene.apply({ eventTypes, template: await goConsumer() });

    await scene.handles('view', ['untyped', 'view', 'last']);
    await scene.handles('archive', ['untyped', 'login', 'view', 'unknown', 'last']);
    const { name: pod } = (await scene.only('pods', 'login')).metadata;
    const stops = () => sandbox.nodes.logs(scene.namespace, pod).match(/handles records of type "unknown"/g);
    // The second stop shows that the restarted process met the same record.
    await eventually(() => expect(stops().length).toBeGreaterThan(1), PATIENT);
    expect(scene.values('login')).toEqual(['untyped', 'login']);
    const { offset } = scene.processed('archive').find(({ value }) => value === 'unknown');
    expect(await committedOffsets(`${scene.namespace}.app.login`, topic)).toEqual([offset]);
  },
);

sceneTest.concurrent('it exits with an error when it is fenced, and without one on SIGTERM', async ({ topic }) => {
  await createTopic(topic);
  const folder = mkdtempSync(join(sandbox.dir, 'go-'));
  writeFileSync(join(folder, 'librdkafka.properties'), '');
  const env = { ...connection, OCG_CONFIG_DIR: folder, OCG_TOPIC: topic, OCG_GROUP_ID: topic };
  const start = () =>
    execa(programs.consumer, { env: { ...env, OCG_GROUP_INSTANCE_ID: 'same' }, reject: false, timeout: 60_000 });

  const first = start();
  await eventually(async () => expect(await membersOf(topic)).toHaveLength(1));
  const second = start();
  const fenced = await first;
  second.kill('SIGTERM');
  expect(fenced).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('FENCED_INSTANCE_ID') });
  expect(await second).toMatchObject({ exitCode: 0 });
});

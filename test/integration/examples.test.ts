import { globSync, readFileSync } from 'node:fs';
import { checkOrder } from '../../chaos/check-order.ts';
import { inexact, readOutputs } from '../../chaos/outputs.ts';
import { sendTraffic } from '../../demo/records.ts';
import { readExample } from '../../sandbox/examples.ts';
import { eventually, PATIENT, waitFor } from '../../sandbox/wait.ts';
import { createProducer } from '../../src/client/index.ts';
import { committedOffsets } from '../support/kafka.ts';
import { sceneTest } from '../support/scene.ts';

const applyExample = (scene, file) => scene.kubectl(['apply', '-f', '-'], { input: readExample(file, sandbox) });
const values = (...texts) => texts.map((value) => ({ value }));

test('every example is applied by a test', () => {
  const tests = globSync('test/integration/*.ts')
    .map((file) => readFileSync(file, 'utf8'))
    .join();
  const examples = globSync('*.yaml', { cwd: 'examples' });
  expect(examples).toContain('users.yaml');
  expect(examples.filter((name) => !tests.includes(`'${name}'`))).toEqual([]);
});

sceneTest.concurrent(
  'users: page views scale up under a backlog and down again, and both orders hold',
  async (scene) => {
    await applyExample(scene, 'users.yaml');
    await scene.ready('users');
    const sent = await sendTraffic(sandbox.kafka.bootstrap);

    const replicas = async () => (await scene.only('deployments')).spec.replicas;
    await eventually(() => scene.event('ScaledUp'), PATIENT);
    for (const [eventType, records] of Object.entries(sent)) {
      const report = () =>
        checkOrder(
          records,
          scene.processed(eventType).map(({ value, pid }) => ({ ...JSON.parse(value), pid })),
        );
      await eventually(
        () => expect(report()).toMatchObject({ processed: records.length, early: [], missing: [] }),
        PATIENT,
      );
    }
    await eventually(async () => expect(await replicas()).toBe(1), PATIENT);
    expect(new Set(scene.processed('page_view').map(({ pod }) => pod)).size).toBeGreaterThan(1);
    expect(await scene.event('ScaledDown')).toMatch(/^Scaled "page_view" from \d+ to \d+ pods?: \w+/);
  },
);

sceneTest.concurrent('ledger: a Global type on its own topic needs no key', async (scene) => {
  await applyExample(scene, 'ledger.yaml');
  expect((await scene.ready('ledger')).topics).toMatchObject([{ name: 'ledger_entries', partitions: 1 }]);
  await scene.send(values('1', '2', '3'), 'ledger_entries');
  await scene.handles('EntryPosted', ['1', '2', '3']);
});

sceneTest.concurrent("java-console: Kafka's own consumer reads our file, and resumes where it was", async (scene) => {
  await applyExample(scene, 'java-console.yaml');
  await scene.ready('audit');
  const { name } = (await scene.only('pods')).metadata;
  const printed = () => sandbox.nodes.logs(scene.namespace, name).match(/^entry-\d$/gm);

  await scene.send(values('entry-1', 'entry-2'), 'audit_log');
  const group = `${scene.namespace}.audit.audit_entry`;
  await eventually(async () => expect(await committedOffsets(group, 'audit_log')).toEqual([2]), PATIENT);
  await scene.kubectl(['delete', 'pod', name]);
  await scene.send(values('entry-3'), 'audit_log');
  await eventually(() => expect(printed()).toEqual(['entry-1', 'entry-2', 'entry-3']), PATIENT);
  expect(scene.runs()).toHaveLength(2);
});

sceneTest.concurrent(
  'fulfilment: through kills, rebalances and a frozen process, each output is there once and in order',
  async (scene) => {
    await applyExample(scene, 'fulfilment.yaml');
    const patch = (spec) => sandbox.api.patch(scene.path('orderedconsumergroups', 'fulfilment'), { spec });
    await patch({ clientConfig: { librdkafka: { 'session.timeout.ms': 6000 } } });
    await scene.ready('fulfilment');
    const committed = async () => await committedOffsets(`${scene.namespace}.fulfilment.order_placed`, 'ORDERS');

    const producer = createProducer({ bootstrapServers: sandbox.kafka.bootstrap, topic: 'ORDERS' });
    const sent = [];
    const timer = setInterval(() => {
      const order = { stream: `customer-${sent.length % 20}`, number: Math.floor(sent.length / 20) + 1 };
      sent.push(order);
      void producer.send({ key: order.stream, value: JSON.stringify(order) });
    }, 5);
    /** Resolves once every partition is committed past all that was sent before the call. */
    async function catchUp() {
      const target = sent.length + 100;
      await waitFor(
        'the orders to be processed',
        async () => (await committed()).reduce((a, b) => a + b) >= target,
        PATIENT,
      );
    }
    const victim = () => scene.runs().findLast(({ end }) => end === undefined);
    try {
      await catchUp();
      sandbox.nodes.signal(victim().pid, 'SIGKILL');
      await catchUp();
      await scene.kubectl(['delete', 'pod', victim().pod]);
      await catchUp();
      const frozen = victim();
      sandbox.nodes.signal(frozen.pid, 'SIGSTOP');
      const stuckAt = await committed();
      await waitFor(
        'the others to take over',
        async () => (await committed()).every((offset, at) => offset > stuckAt[at] + 50),
        PATIENT,
      );
      sandbox.nodes.signal(frozen.pid, 'SIGCONT');
      await catchUp();
    } finally {
      clearInterval(timer);
      await producer.close();
    }
    await eventually(async () => expect((await committed()).reduce((a, b) => a + b)).toBe(sent.length), PATIENT);
    expect(inexact(sent, await readOutputs(sandbox.kafka, ''))).toBe(0);
  },
);

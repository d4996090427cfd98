/** `npm run demo`: the operator's main job on a real control plane and a real Kafka, checked at the end. */
import { parseArgs } from 'node:util';
import { checkOrder, overlaps, type Numbered } from '../chaos/check-order.ts';
import { readExample } from '../sandbox/examples.ts';
import { startSandbox, type Sandbox } from '../sandbox/sandbox.ts';
import { processedBy } from '../sandbox/traffic.ts';
import { waitFor } from '../sandbox/wait.ts';
import type { Resource } from '../src/api/resource.ts';
import { sendOrders, sendTraffic } from './records.ts';

const NAMESPACE = 'default';
const PATIENCE = { timeoutMs: 120_000 };
const { values: flags } = parseArgs({ options: { 'break-order': { type: 'boolean', default: false } } });

const say = (line: string) => console.log(`[${process.uptime().toFixed(0).padStart(3)} s] ${line}`);

async function kubectl(
  sandbox: Sandbox,
  command: string,
  options: { input?: string; reject?: boolean } = {},
): Promise<void> {
  say(`$ kubectl ${command}`);
  const { stdout } = await sandbox.kubectl(command.split(' '), options);
  console.log(stdout.replace(/^/gm, ' '.repeat(10)));
}

async function statusOf({ api }: Sandbox) {
  const path = `/apis/orderedconsumers.io/v1alpha1/namespaces/${NAMESPACE}/orderedconsumergroups/users`;
  return (await api.get<Resource>(path))?.status;
}

function recorded({ nodes }: Sandbox, eventType: string) {
  return processedBy(nodes, NAMESPACE, eventType).map(({ value, pid }) => ({
    ...(JSON.parse(value) as Numbered),
    pid,
  }));
}

async function show(sandbox: Sandbox): Promise<Record<string, Numbered[]>> {
  await kubectl(sandbox, 'apply -f -', { input: readExample('users.yaml', sandbox) });
  const topic = await waitFor('the topic', async () => (await statusOf(sandbox))?.topics?.find((it) => it.partitions));
  say(`Topic ${topic.name} has ${topic.partitions ?? 0} partitions and ${topic.replicationFactor ?? 0} replicas`);
  await kubectl(sandbox, 'wait --for=condition=Ready ocg/users --timeout=60s');
  await kubectl(sandbox, 'get ocg,pods');

  say('Sending logins and page views');
  const sent = await sendTraffic(sandbox.kafka.bootstrap, flags['break-order']);
  const viewers = async () => (await statusOf(sandbox))?.eventTypes?.find(({ name }) => name === 'page_view');
  const scaled = async (test: (pods: number) => boolean) => {
    const { replicas = 0, readyReplicas } = { ...(await viewers()) };
    return readyReplicas === replicas && test(replicas);
  };
  await waitFor('page_view to scale up', () => scaled((pods) => pods > 1), PATIENCE);
  await kubectl(sandbox, 'get ocg,pods');
  say('Waiting for the backlog to drain, and for page_view to scale down');
  await waitFor('page_view to scale down', () => scaled((pods) => pods === 1), PATIENCE);
  await kubectl(sandbox, 'events --for ocg/users');
  // The operator may have noticed the producer that breaks the order, and the command then fails.
  await kubectl(sandbox, 'ocg status', { reject: !flags['break-order'] });
  return sent;
}

async function showDelivery(sandbox: Sandbox): Promise<Numbered[]> {
  say('Now an application that is only a web server, with no Kafka client. It takes 20 ms for each order');
  // A server in Node stands in for the example's, so that the demo needs no Python.
  const input = readExample('delivery.yaml', sandbox).replace(
    '[python3, examples/web.py]',
    '[node, sandbox/web-app.js]',
  );
  await kubectl(sandbox, 'apply -f -', { input });
  await kubectl(sandbox, 'wait --for=condition=Ready ocg/store --timeout=60s');
  const orders = await sendOrders(sandbox.kafka.bootstrap);
  const handled = () => processedBy(sandbox.nodes, NAMESPACE, 'order_placed');
  await waitFor('every order', () => handled().length >= orders.length, PATIENCE);
  const seconds = ((handled().at(-1)?.at ?? NaN) - (handled()[0]?.at ?? NaN)) / 1000;
  say(`It has handled ${orders.length} orders in ${seconds.toFixed(1)} s, because different users' ran side by side`);
  await kubectl(sandbox, 'get pods -l orderedconsumers.io/group=store');
  return orders;
}

async function check(sandbox: Sandbox, sent: Record<string, Numbered[]>): Promise<boolean> {
  let passed = true;
  for (const [eventType, records] of Object.entries(sent)) {
    const judge = () => checkOrder(records, recorded(sandbox, eventType));
    // What has not come by then is reported as missing.
    await waitFor('every record', () => judge().missing.length === 0).catch(() => undefined);
    const { processed, replayed, early, missing } = judge();
    const streams = new Set(records.map(({ stream }) => stream)).size;
    const order = streams === 1 ? 'in one order' : `for ${streams} users`;
    say(
      `${eventType}, ${order}: ${records.length} sent, ${processed} processed, ${missing.length} missing, ${early.length} out of order, ${replayed} replayed`,
    );
    passed &&= early.length + missing.length === 0;
  }
  const runs = sandbox.nodes.lifetimes().filter((run) => run.labels['orderedconsumers.io/event-type'] === 'user_login');
  const together = overlaps(runs).length;
  say(`user_login pods: ${runs.length} started, ${together} alive beside another`);
  return passed && together === 0;
}

say('Starting etcd, the API server, the controller manager, the scheduler, three Kafka brokers and the operator');
const sandbox = await startSandbox();
try {
  const sent = { ...(await show(sandbox)), order_placed: await showDelivery(sandbox) };
  const passed = await check(sandbox, sent);
  say(passed ? 'PASS: order held, and nothing was lost' : 'FAIL');
  process.exitCode = passed ? 0 : 1;
} finally {
  await sandbox.stop();
}

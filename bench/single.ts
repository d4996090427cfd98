/** How fast one new resource is served, and what the operator uses once it has settled. */
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { median } from 'd3-array';
import type { Sandbox } from '../sandbox/sandbox.ts';
import { waitFor } from '../sandbox/wait.ts';
import type { Figure } from './figure.ts';
import { applyResource, podRunning, statusOf } from './resources.ts';
import { usageOverAMinute } from './usage.ts';

const RESOURCES = 10;

/** Seconds from the apply until status shows the topic, and a workload of one pod for each event type. */
async function create(sandbox: Sandbox, name: string, command?: string[]): Promise<number> {
  const began = performance.now();
  await applyResource(sandbox, name, {
    template: podRunning(command),
    topics: [{ name, partitions: 10 }],
    eventTypes: [
      { name: 'user_login', topic: name, ordering: 'Global', key: 'logins' },
      { name: 'page_view', topic: name, ordering: 'PerKey' },
    ],
  });
  await waitFor(`the workloads of ${name}`, async () => (await statusOf(sandbox, name))?.pods?.endsWith('/2'));
  const seconds = (performance.now() - began) / 1000;
  await waitFor(`${name} to settle`, async () => {
    const status = await statusOf(sandbox, name);
    return status?.pods === '2/2' && status.lag === 0;
  });
  return seconds;
}

async function createSome(sandbox: Sandbox, prefix: string): Promise<number[]> {
  const times: number[] = [];
  while (times.length < RESOURCES) times.push(await create(sandbox, `${prefix}-${times.length}`));
  return times;
}

/** The same, beside a resource whose broker takes connections and never answers. */
async function besideSilence(sandbox: Sandbox): Promise<number[]> {
  const server = createServer((socket) => socket.unref().on('error', () => undefined))
    .listen(0, '127.0.0.1')
    .unref();
  await once(server, 'listening');
  const kafka = { bootstrapServers: `127.0.0.1:${(server.address() as AddressInfo).port}` };
  await applyResource(sandbox, 'silent', { kafka, eventTypes: [{ name: 'work', topic: 'work', ordering: 'PerKey' }] });
  return createSome(sandbox, 'beside');
}

export async function single(sandbox: Sandbox): Promise<Figure[]> {
  const first = await create(sandbox, 'first', ['node', 'examples/consumer.js']);
  // Status is written again when the Global pod joins its group, and the resource has not settled before that.
  const hasJoined = async () =>
    (await statusOf(sandbox, 'first'))?.eventTypes?.some(({ message }) => message.includes('reads every record'));
  await waitFor('the Global pod to join', hasJoined);
  const idle = await usageOverAMinute(sandbox);
  const times = await createSome(sandbox, 'next');
  const beside = await besideSilence(sandbox);
  const worst = Number(Math.max(...times).toFixed(2));
  return [
    { what: 'new resource, the first on a new Kafka cluster', value: first, unit: 's', atMost: 2 },
    { what: `new resource, median of the next ${RESOURCES}`, value: median(times) ?? NaN, unit: 's', atMost: 2 },
    { what: 'new resource, worst of those', value: worst, unit: 's', atMost: 2 },
    {
      what: 'the median beside a silent broker, over that worst',
      value: (median(beside) ?? NaN) / worst,
      unit: 'times',
      atMost: 1,
    },
    { what: 'one settled resource: API writes', value: idle.apiWrites, unit: 'a minute', atMost: 0 },
    { what: 'one settled resource: processor', value: idle.corePercent, unit: '% of a core', atMost: 1 },
    { what: 'one settled resource: memory', value: idle.mebibytes, unit: 'MiB', atMost: 160 },
  ];
}

/** Delivery over HTTP, beside a plain confluent-kafka consumer with the same handler, and beside autocannon. */
import { setTimeout as sleep } from 'node:timers/promises';
import autocannon from 'autocannon';
import { max, range } from 'd3-array';
import { execa } from 'execa';
import type { Sandbox } from '../sandbox/sandbox.ts';
import { processedBy } from '../sandbox/traffic.ts';
import { PATIENT, waitFor } from '../sandbox/wait.ts';
import { DISPATCHER_CONTAINER } from '../src/api/delivery.ts';
import { createProducer } from '../src/client/index.ts';
import { requestHeaders } from '../src/dispatcher/request-headers.ts';
import type { Figure } from './figure.ts';
import { applyResource, podRunning, statusOf } from './resources.ts';

const KEYS = 1000;
const WORK = { WORK_MS: '20' };
const PORT = 8080;
const TARGET_LAG_MS = 30_000;
const STEADY_SECONDS = 60;
const BACKLOG = 1_000_000;
const VALUE = 'x'.repeat(100);

interface Job {
  name: string;
  partitions: number;
  command: string[];
  delivers: boolean;
}

function apply(sandbox: Sandbox, { name, partitions, command, delivers }: Job, paused = false): Promise<unknown> {
  return applyResource(sandbox, name, {
    topics: [{ name, partitions, replicationFactor: 1 }],
    eventTypes: [{ name, topic: name, ordering: 'PerKey', paused, ...(delivers && { delivery: { port: PORT } }) }],
    template: podRunning(command, WORK),
  });
}

async function send({ kafka }: Sandbox, topic: string, count: number): Promise<void> {
  const producer = createProducer({ bootstrapServers: kafka.bootstrap, topic });
  for (const from of range(0, count, 10 * KEYS)) {
    const indexes = range(from, Math.min(count, from + 10 * KEYS));
    await Promise.all(indexes.map((index) => producer.send({ key: `key-${index % KEYS}`, value: VALUE })));
  }
  await producer.close();
}

/** The pods start once the whole backlog is there. */
async function startOnBacklog(sandbox: Sandbox, job: Job, count: number): Promise<void> {
  await apply(sandbox, job, true);
  await waitFor('the topic', async () => (await statusOf(sandbox, job.name))?.topics?.[0]?.partitions);
  await send(sandbox, job.name, count);
  await apply(sandbox, job);
}

const untilDrained = async (sandbox: Sandbox, name: string, count: number) => {
  // Reading the pods' logs takes processor time from them, so it is done seldom.
  for (let tries = 0; tries < 20; tries++) {
    await sleep(10_000);
    const processed = processedBy(sandbox.nodes, 'default', name);
    if (processed.length >= count) return processed;
  }
  throw new Error(`${name} does not drain`);
};

async function drainRate(sandbox: Sandbox, job: Job, count: number): Promise<number> {
  await startOnBacklog(sandbox, job, count);
  const processed = await untilDrained(sandbox, job.name, count);
  await apply(sandbox, job, true);
  return (1000 * (processed.length - 1)) / ((processed.at(-1)?.at ?? NaN) - (processed[0]?.at ?? NaN));
}

const runsOf = ({ nodes }: Sandbox, name: string, container: string) =>
  nodes.lifetimes().filter((it) => it.labels['orderedconsumers.io/group'] === name && it.container === container);

/** The operator may scale the event type to 12 pods. Each record has the time at which it was sent. */
async function steadyLoad(sandbox: Sandbox, job: Job, perSecond: number) {
  await startOnBacklog(sandbox, job, 0);
  await waitFor('the pod', () => runsOf(sandbox, job.name, DISPATCHER_CONTAINER).length, PATIENT);
  const producer = createProducer({ bootstrapServers: sandbox.kafka.bootstrap, topic: job.name });
  const sends: Promise<unknown>[] = [];
  const began = Date.now();
  while (Date.now() - began < 1000 * STEADY_SECONDS) {
    while (sends.length < (perSecond * (Date.now() - began)) / 1000) {
      sends.push(producer.send({ key: `key-${sends.length % KEYS}`, value: String(Date.now()) }));
    }
    await sleep(20);
  }
  await Promise.all(sends);
  await producer.close();
  const waits = (await untilDrained(sandbox, job.name, sends.length)).map(({ at, value }) => at - Number(value));
  await apply(sandbox, job, true);
  return { pods: runsOf(sandbox, job.name, DISPATCHER_CONTAINER).length, waits };
}

async function mebibytesOf(pid: number | undefined): Promise<number> {
  return Number((await execa('ps', ['-o', 'rss=', '-p', String(pid)])).stdout) / 1024;
}

async function containersOf(sandbox: Sandbox, name: string) {
  const dispatcher = await waitFor('the dispatcher', () => runsOf(sandbox, name, DISPATCHER_CONTAINER)[0], PATIENT);
  return { pid: dispatcher.pid, url: `http://127.0.0.1:${await sandbox.nodes.hostPort(dispatcher.uid, PORT)}` };
}

/** autocannon sends the same request as the dispatcher, over as many connections as that may use. */
async function autocannonRate(url: string): Promise<number> {
  const place = { topic: 'empty', partition: 0, offset: BACKLOG, timestamp: Date.now() };
  const record = {
    ...place,
    key: Buffer.from('key-100'),
    value: Buffer.from(VALUE),
    headers: {},
    eventType: undefined,
  };
  const list = requestHeaders(record, 1, 'empty');
  const headers = Object.fromEntries(range(0, list.length, 2).map((at) => [list[at] ?? '', list[at + 1]]));
  const { requests } = await autocannon({ url, headers, method: 'POST', body: VALUE, connections: 64, duration: 10 });
  return requests.average;
}

async function emptyHandler(sandbox: Sandbox) {
  const job = { name: 'empty', partitions: 1, command: ['node', 'bench/empty-server.js'], delivers: true };
  await startOnBacklog(sandbox, job, BACKLOG);
  const { pid, url } = await containersOf(sandbox, job.name);
  const handled = async () => Number(await (await fetch(url)).text());
  const first = await waitFor('the first record', handled, PATIENT);
  const began = performance.now();
  const samples: { records: number; mebibytes: number }[] = [];
  for (let records = first; records < BACKLOG; records = await handled()) {
    samples.push({ records, mebibytes: await mebibytesOf(pid) });
    await sleep(500);
  }
  const rate = (1000 * (BACKLOG - first)) / (performance.now() - began);
  const peakUpTo = (records: number) => max(samples, (it) => (it.records <= records ? it.mebibytes : 0)) ?? NaN;
  return { rate, early: peakUpTo(BACKLOG / 4), peak: peakUpTo(BACKLOG), reference: await autocannonRate(url) };
}

export async function delivery(sandbox: Sandbox): Promise<Figure[]> {
  const python = await sandbox.programs.python();
  const plainJob = { name: 'plain', partitions: 1, command: [python, 'examples/consumer.py'], delivers: false };
  const webJob = { name: 'web', partitions: 1, command: [python, 'examples/web.py'], delivers: true };
  await startOnBacklog(sandbox, { ...webJob, name: 'idle' }, 10);
  const plain = await drainRate(sandbox, plainJob, 300);
  const web = await drainRate(sandbox, webJob, 40_000);
  // Eleven plain pods could not keep up with this.
  const load = 11.5 * plain;
  const { pods, waits } = await steadyLoad(sandbox, { ...webJob, name: 'steady', partitions: 12 }, load);
  const idle = await mebibytesOf((await containersOf(sandbox, 'idle')).pid);
  const empty = await emptyHandler(sandbox);
  const perSecond = 'records a second';
  return [
    { what: '20 ms a record, one partition: confluent-kafka', value: plain, unit: perSecond },
    { what: 'the same with delivery', value: web, unit: perSecond },
    { what: 'delivery over confluent-kafka', value: web / plain, unit: 'times', atLeast: 40 },
    { what: '12 partitions: the load', value: load, unit: perSecond },
    { what: '12 partitions: pods started', value: pods, unit: '', atMost: 1 },
    {
      what: '12 partitions: late records',
      value: waits.filter((ms) => ms > TARGET_LAG_MS).length,
      unit: '',
      atMost: 0,
    },
    { what: '12 partitions: the longest wait', value: max(waits) ?? NaN, unit: 'ms' },
    { what: 'an empty handler: autocannon', value: empty.reference, unit: 'requests a second' },
    { what: 'an empty handler: delivery', value: empty.rate, unit: perSecond },
    { what: 'delivery over autocannon', value: empty.rate / empty.reference, unit: 'times', atLeast: 0.5 },
    { what: 'memory when idle', value: idle, unit: 'MiB', atMost: 96 },
    { what: 'peak memory under a backlog of a million', value: empty.peak, unit: 'MiB' },
    { what: 'that over the peak of its first quarter', value: empty.peak / empty.early, unit: 'times', atMost: 1.1 },
  ];
}

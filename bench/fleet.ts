/** Many resources, and many partitions, on one broker. As in the measurement of KEDA, pods stay pending. */
import { setTimeout as sleep } from 'node:timers/promises';
import { max, range } from 'd3-array';
import kafkajs from 'kafkajs';
import pLimit from 'p-limit';
import { readMetrics } from '../sandbox/metrics.ts';
import { startSandbox, type Sandbox } from '../sandbox/sandbox.ts';
import { kafkaClient } from '../sandbox/traffic.ts';
import type { Figure } from './figure.ts';
import { burst } from './reaction.ts';
import { applyPending } from './resources.ts';
import { usageOverAMinute } from './usage.ts';

const nameOf = (index: number) => `group-${index}`;

async function onOneBroker<T>(run: (sandbox: Sandbox) => Promise<T>): Promise<T> {
  const sandbox = await startSandbox({ brokers: 1, nodes: 0, brokerHeap: '1g' });
  return run(sandbox).finally(() => sandbox.stop());
}

/** From the first apply until every resource has its topic, its workload and its status. */
async function populate(sandbox: Sandbox, count: number, partitions: number) {
  const began = performance.now();
  await pLimit(8).map(range(count), (index) => applyPending(sandbox, nameOf(index), partitions, 1));
  for (;;) {
    const metrics = await readMetrics(sandbox.operator);
    const seconds = (performance.now() - began) / 1000;
    if (metrics(/^ocg_replicas/) === count || seconds > 600)
      return { seconds, mebibytes: metrics(/^process_resident_memory_bytes/) / 2 ** 20 };
    await sleep(Math.max(100, count));
  }
}

/** A record for every partition of every topic, each second. */
async function underTraffic<T>(
  { kafka }: Sandbox,
  count: number,
  partitions: number,
  measure: () => Promise<T>,
): Promise<T> {
  const producer = kafkaClient(kafka.bootstrap).producer({
    createPartitioner: kafkajs.Partitioners.DefaultPartitioner,
  });
  const messages = range(partitions).map((partition) => ({ partition, value: 'x' }));
  const topicMessages = range(count).map((index) => ({ topic: nameOf(index), messages }));
  const done = new AbortController();
  await producer.connect();
  await producer.sendBatch({ topicMessages });
  const traffic = (async () => {
    while (!done.signal.aborted) await Promise.all([producer.sendBatch({ topicMessages }), sleep(1000)]);
  })();
  try {
    await sleep(30_000);
    return await measure();
  } finally {
    done.abort();
    await traffic;
    await producer.disconnect();
  }
}

export async function fleet(): Promise<Figure[]> {
  const hundred = await onOneBroker((sandbox) => populate(sandbox, 100, 2));
  return onOneBroker(async (sandbox) => {
    const thousand = await populate(sandbox, 1000, 2);
    await sleep(30_000);
    const rest = await usageOverAMinute(sandbox);
    const bursts: number[] = [];
    for (const index of [10, 300, 500, 700, 999]) bursts.push(await burst(sandbox, nameOf(index), 2, 1));
    const busy = await underTraffic(sandbox, 1000, 2, () => usageOverAMinute(sandbox));
    return [
      { what: '1,000 resources: topics, workloads and status', value: thousand.seconds, unit: 's', atMost: 100 },
      { what: "that time over 100 resources'", value: thousand.seconds / hundred.seconds, unit: 'times', atMost: 10 },
      {
        what: "its memory over 100 resources'",
        value: thousand.mebibytes / hundred.mebibytes,
        unit: 'times',
        atMost: 10,
      },
      { what: 'at rest: memory', value: rest.mebibytes, unit: 'MiB', atMost: 256 },
      { what: 'at rest: processor', value: rest.corePercent, unit: '% of a core', atMost: 10 },
      { what: 'at rest: API writes', value: rest.apiWrites, unit: 'a minute', atMost: 0 },
      { what: 'at rest: broker connections', value: rest.brokerConnections, unit: '', atMost: 10 },
      { what: 'at rest: broker requests', value: rest.brokerRequests, unit: 'a minute', atMost: 2000 },
      { what: 'a burst on one of them, worst of 5', value: max(bursts) ?? NaN, unit: 's', atMost: 5 },
      { what: 'traffic on every topic: memory', value: busy.mebibytes, unit: 'MiB', atMost: 256 },
      { what: 'traffic on every topic: processor', value: busy.corePercent, unit: '% of a core', atMost: 30 },
    ];
  });
}

export async function partitions(): Promise<Figure[]> {
  const measure = (count: number) =>
    onOneBroker(async (sandbox) => {
      const { seconds } = await populate(sandbox, 1, count);
      return { seconds, ...(await underTraffic(sandbox, 1, count, () => usageOverAMinute(sandbox))) };
    });
  const [few, many] = [await measure(12), await measure(1200)];
  const units = { seconds: 's to create', corePercent: '% of a core', mebibytes: 'MiB' };
  return (['seconds', 'corePercent', 'mebibytes'] as const).flatMap((key) => [
    { what: `12 partitions with traffic: ${units[key]}`, value: few[key], unit: units[key] },
    {
      what: `1,200 partitions with traffic: ${units[key]}`,
      value: many[key],
      unit: units[key],
      atMost: Math.round(100 * few[key]),
    },
  ]);
}

/** The library beside plain kafkajs, each in a process of its own, on the same topics in the same run. */
import { join } from 'node:path';
import { execaNode } from 'execa';
import type { Sandbox } from '../sandbox/sandbox.ts';
import { kafkaClient } from '../sandbox/traffic.ts';
import { createProducer } from '../src/client/index.ts';
import { median } from 'd3-array';
import { fillCompressed } from './compressed-backlog.ts';
import type { Figure } from './figure.ts';
import type { Job, Result } from './client-job.ts';

const RUNS = 3;

async function fill(bootstrapServers: string, topic: string, records: number): Promise<void> {
  const admin = kafkaClient(bootstrapServers).admin();
  await admin.createTopics({ topics: [{ topic, numPartitions: 1, replicationFactor: 3 }], waitForLeaders: false });
  await admin.disconnect();
  const producer = createProducer({ bootstrapServers, topic });
  for (let index = 0; index < records; index++) {
    await producer.ready();
    void producer.send({ key: index % 1000, value: 'x'.repeat(100) });
  }
  await producer.close();
}

/** What Node 22 takes by default. Node 24 sizes its young generation by the machine's memory, up to four times as much. */
const SMALL_YOUNG_GENERATION = ['--max-semi-space-size=16'];

type Run = (job: Omit<Job, 'bootstrap'>, nodeOptions?: string[]) => Promise<Result>;

/** Each partition has `batches` batches of 10,000 small records. */
async function zstdPeaks(bootstrapServers: string, batches: number, run: Run): Promise<Figure[]> {
  const topic = `zstd-${batches}`;
  await fillCompressed(bootstrapServers, topic, { partitions: 100, batches, records: 10_000 });
  const peak = async (what: string, nodeOptions: string[]) => {
    const job = { client: 'library', task: 'nothing', topic, records: batches * 1_000_000 } as const;
    const { early, late } = await run(job, nodeOptions);
    return { what, value: Math.max(early, late), unit: 'MiB', atMost: 300 };
  };
  return [
    await peak(`a zstd backlog of ${batches} million: peak memory`, []),
    await peak(`the same ${batches} million, with a small young generation`, SMALL_YOUNG_GENERATION),
  ];
}

export async function client({ kafka: { bootstrap } }: Sandbox): Promise<Figure[]> {
  async function run(job: Omit<Job, 'bootstrap'>, nodeOptions = process.execArgv): Promise<Result> {
    const program = join(import.meta.dirname, 'client-job.ts');
    const { stdout } = await execaNode(program, [JSON.stringify({ ...job, bootstrap })], { nodeOptions });
    const result = JSON.parse(stdout) as Result;
    console.log(job.client, job.task, job.topic, stdout);
    return result;
  }
  /** The two take turns, and the medians are compared. */
  async function ratio(task: Job['task'], topic: string, records: number, theirRecords = records): Promise<number> {
    const [ours, theirs]: [number[], number[]] = [[], []];
    for (let turn = 0; turn < RUNS; turn++) {
      ours.push((await run({ client: 'library', task, topic, records })).perSecond);
      theirs.push((await run({ client: 'kafkajs', task, topic, records: theirRecords })).perSecond);
    }
    return (median(ours) ?? NaN) / (median(theirs) ?? NaN);
  }

  await Promise.all([
    fill(bootstrap, 'work', 10_000),
    fill(bootstrap, 'sent', 0),
    fill(bootstrap, 'backlog', 1_000_000),
  ]);
  const memory = { task: 'work', topic: 'backlog', records: 1_000_000 } as const;
  const { early, late } = await run({ client: 'library', ...memory });
  await run({ client: 'kafkajs', ...memory, task: 'nothing' });
  const zstd = [...(await zstdPeaks(bootstrap, 1, run)), ...(await zstdPeaks(bootstrap, 10, run))];
  const times = (what: string, value: number, atLeast: number) => ({ what, value, unit: 'times kafkajs', atLeast });
  return [
    times('0-5 ms over 1,000 keys on one partition', await ratio('work', 'work', 10_000), 20),
    times('an empty handler', await ratio('nothing', 'backlog', 1_000_000), 0.8),
    times('single sends, not awaited', await ratio('send', 'sent', 50_000, 3000), 5),
    { what: 'a backlog of a million: peak memory', value: late, unit: 'MiB' },
    { what: 'that, over the peak in its first fifth', value: late / early, unit: 'times', atMost: 1.1 },
    ...zstd,
  ];
}

/** Checks the simulator: ten minutes of one trace, with real librdkafka consumers and then simulated. */
import { setTimeout as sleep } from 'node:timers/promises';
import { pairs, range, sum } from 'd3-array';
import { randomLcg, randomPoisson } from 'd3-random';
import type { Sandbox } from '../sandbox/sandbox.ts';
import { processedBy, produce } from '../sandbox/traffic.ts';
import { waitFor } from '../sandbox/wait.ts';
import type { Deployment } from '../src/api/kubernetes.ts';
import type { Figure } from './figure.ts';
import { applyResource, podRunning, statusOf } from './resources.ts';
import { ours } from './simulator/ours.ts';
import { REFERENCE } from './simulator/setups.ts';
import { simulate } from './simulator/simulate.ts';

const NAME = 'real-run';
const WORK_MS = 20;
/** librdkafka's defaults are the reference's: range, a commit every 5 s, and a heartbeat every 3 s, which bounds the pause. */
const SETUP = { ...REFERENCE, capacity: 1000 / WORK_MS };
/** Pods' worth of load, for so many seconds. */
const SPELLS = [
  [0.5, 40],
  [2.5, 130],
  [5.2, 150],
  [1.4, 110],
  [8, 45],
  [0.6, 125],
] as const;

const changesOf = (sizes: number[]) =>
  pairs(sizes).flatMap(([from, to], second) => (from === to ? [] : `${to} at ${second} s`));

async function play(sandbox: Sandbox, arrivals: number[][]): Promise<number[]> {
  const path = `/apis/apps/v1/namespaces/default/deployments?labelSelector=orderedconsumers.io/group=${NAME}`;
  const sizes: number[] = [];
  const began = Date.now();
  for (const [second, counts] of arrivals.entries()) {
    await sleep(Math.max(0, began + 1000 * second - Date.now()));
    const value = String(Date.now());
    await produce(
      sandbox.kafka.bootstrap,
      NAME,
      counts.flatMap((count, partition) => range(count).map(() => ({ partition, value }))),
    );
    sizes.push((await sandbox.api.get<{ items: Deployment[] }>(path))?.items[0]?.spec?.replicas ?? NaN);
  }
  return sizes;
}

export async function realRun(sandbox: Sandbox): Promise<Figure[]> {
  const poisson = randomPoisson.source(randomLcg(0.5));
  const arrivals = SPELLS.flatMap(([pods, seconds]) =>
    range(seconds).map(() => range(SETUP.partitions).map(poisson((pods * SETUP.capacity) / SETUP.partitions))),
  );
  const command = ['sh', '-c', `sleep ${SETUP.start}; exec "$0" examples/consumer.py`, await sandbox.programs.python()];
  await applyResource(sandbox, NAME, {
    topics: [{ name: NAME, partitions: SETUP.partitions }],
    eventTypes: [{ name: NAME, topic: NAME, ordering: 'PerKey' }],
    template: podRunning(command, { WORK_MS: String(WORK_MS) }),
  });
  await waitFor('the first pod', async () => (await statusOf(sandbox, NAME))?.pods === '1/1');
  await sleep((SETUP.start + SETUP.pause) * 1000);
  const sizes = await play(sandbox, arrivals);

  const total = sum(arrivals.flat());
  const waits = () =>
    new Map(
      processedBy(sandbox.nodes, 'default', NAME)
        .toReversed()
        .map((it) => [`${it.partition}/${it.offset}`, (it.at - Number(it.value)) / 1000]),
    );
  await waitFor('every record', () => waits().size >= total, { timeoutMs: 120_000 });
  const late = [...waits().values()].filter((wait) => wait > SETUP.target).length;
  const simulated = simulate(
    SETUP,
    { name: NAME, arrivals, capacity: arrivals.map(() => SETUP.capacity) },
    ours(SETUP),
    1,
  );
  console.log(`real: ${changesOf(sizes).join(', ')}\nsimulated: ${changesOf(simulated.replicas).join(', ')}`);
  return [
    { what: 'real: pod-seconds', value: sum(sizes), unit: '' },
    { what: 'simulated: pod-seconds', value: simulated.podSeconds, unit: '' },
    { what: 'real: changes of size', value: changesOf(sizes).length, unit: '' },
    { what: 'simulated: changes of size', value: changesOf(simulated.replicas).length, unit: '' },
    { what: `real: late records, of ${total}`, value: (100 * late) / total, unit: '%', atMost: 1 },
    { what: 'simulated: late records', value: (100 * simulated.late) / total, unit: '%' },
  ];
}

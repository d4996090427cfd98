/** Many resources, and many partitions, on one broker. As in the measurement of KEDA, pods stay pending. */
import { setTimeout as sleep } from 'node:timers/promises';
import { max, range } from 'd3-array';
import pLimit from 'p-limit';
import { readMetrics } from '../sandbox/metrics.ts';
import { startSandbox, type Sandbox } from '../sandbox/sandbox.ts';
import type { Figure } from './figure.ts';
import { commitAll, underTraffic } from './fleet-traffic.ts';
import { burst } from './reaction.ts';
import { applyFleetMember } from './resources.ts';
import { usageOverAMinute } from './usage.ts';

const PARTITIONS = 2;
const SETTLE_MS = 15_000;
const GIVE_UP_SECONDS = 1800;

const nameOf = (index: number) => `group-${index}`;

async function onOneBroker<T>(run: (sandbox: Sandbox) => Promise<T>): Promise<T> {
  const sandbox = await startSandbox({ brokers: 1, nodes: 0, brokerHeap: '2g' });
  return run(sandbox).finally(() => sandbox.stop());
}

/** Brings the fleet from one size to another. Gives the seconds until every resource has its topic, workload and status. */
async function populate(sandbox: Sandbox, from: number, to: number, partitions: number): Promise<number> {
  const began = performance.now();
  const apply = (index: number) => applyFleetMember(sandbox, nameOf(index), partitions, index % 10 === 5);
  await pLimit(8).map(range(from, to), apply);
  for (;;) {
    const served = (await readMetrics(sandbox.operator))(/^ocg_condition.*type="Ordered"/);
    const seconds = (performance.now() - began) / 1000;
    if (served === to) return seconds;
    if (seconds > GIVE_UP_SECONDS) throw new Error(`only ${served} of ${to} resources are served`);
    await sleep(Math.max(100, to));
  }
}

async function measure(sandbox: Sandbox, from: number, size: number) {
  const seconds = await populate(sandbox, from, size, PARTITIONS);
  // A workload of the user's is reported as not ready only after two minutes without a pod.
  const hasSettled = async () =>
    (await readMetrics(sandbox.operator))(/^ocg_condition.*type="Ready",status="False"/) === size;
  const deadline = performance.now() + 1000 * GIVE_UP_SECONDS;
  while (!(await hasSettled()) && performance.now() < deadline) await sleep(5000);
  await sleep(SETTLE_MS);
  const rest = await usageOverAMinute(sandbox);
  const busy = await underTraffic(sandbox, range(size).map(nameOf), PARTITIONS, () => usageOverAMinute(sandbox));
  console.log(`${size} resources: ${JSON.stringify({ seconds, rest, busy })}`);
  return { seconds, rest, busy };
}

export const fleet = () =>
  onOneBroker(async (sandbox): Promise<Figure[]> => {
    const { seconds, rest, busy } = await measure(sandbox, 0, 1000);
    const bursts: number[] = [];
    await sleep(2 * SETTLE_MS);
    for (const index of [10, 300, 500, 700, 999]) bursts.push(await burst(sandbox, nameOf(index), PARTITIONS, 1));
    return [
      { what: '1,000 resources: topics, workloads and status', value: seconds, unit: 's', atMost: 100 },
      { what: 'at rest: memory', value: rest.mebibytes, unit: 'MiB', atMost: 256 },
      { what: 'at rest: processor', value: rest.corePercent, unit: '% of a core', atMost: 10 },
      { what: 'at rest: API writes', value: rest.apiWrites, unit: 'a minute', atMost: 0 },
      { what: 'at rest: API reads', value: rest.apiReads, unit: 'a minute' },
      { what: 'at rest: broker connections', value: rest.brokerConnections, unit: '', atMost: 10 },
      { what: 'at rest: broker requests', value: rest.brokerRequests, unit: 'a minute', atMost: 2000 },
      { what: 'a burst on one of them, worst of 5', value: max(bursts) ?? NaN, unit: 's', atMost: 5 },
      { what: 'traffic on every topic: memory', value: busy.mebibytes, unit: 'MiB', atMost: 256 },
      { what: 'traffic on every topic: processor', value: busy.corePercent, unit: '% of a core', atMost: 30 },
    ];
  });

/** Five times the resources may cost five times as much. */
export const largeFleet = () =>
  onOneBroker(async (sandbox): Promise<Figure[]> => {
    const small = await measure(sandbox, 0, 1000);
    // The traffic has left its last records uncommitted, and a group with a backlog is not at rest.
    await commitAll(sandbox, range(1000).map(nameOf));
    const large = await measure(sandbox, 1000, 5000);
    return (['rest', 'busy'] as const).flatMap((when) =>
      (['mebibytes', 'corePercent', 'brokerRequests', 'apiReads'] as const).map((what) => ({
        what: `5,000 resources over 1,000, ${when === 'rest' ? 'at rest' : 'under traffic'}: ${what}`,
        value: large[when][what] / small[when][what],
        unit: 'times',
        atMost: 5,
      })),
    );
  });

export async function partitions(): Promise<Figure[]> {
  const cost = (count: number) =>
    onOneBroker(async (sandbox) => {
      const seconds = await populate(sandbox, 0, 1, count);
      return { seconds, ...(await underTraffic(sandbox, [nameOf(0)], count, () => usageOverAMinute(sandbox))) };
    });
  const few = await cost(12);
  const many = await cost(1200);
  return (['seconds', 'corePercent', 'mebibytes'] as const).map((what) => ({
    what: `1,200 partitions over 12, under traffic: ${what}`,
    value: many[what] / few[what],
    unit: 'times',
    atMost: 100,
  }));
}

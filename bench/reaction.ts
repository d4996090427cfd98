/** From a burst until the workload has been scaled. As in the measurement of KEDA, pods stay pending. */
import { setTimeout as sleep } from 'node:timers/promises';
import { max, median, range } from 'd3-array';
import type { Sandbox } from '../sandbox/sandbox.ts';
import { produce } from '../sandbox/traffic.ts';
import { waitFor } from '../sandbox/wait.ts';
import type { Deployment } from '../src/api/kubernetes.ts';
import type { Figure } from './figure.ts';
import { applyPending, statusOf } from './resources.ts';

const [GROUPS, PARTITIONS, RECORDS] = [10, 12, 6000];

/** Seconds from the start of the send. */
export async function burst({ api, kafka }: Sandbox, name: string, partitions: number, from: number): Promise<number> {
  const path = `/apis/apps/v1/namespaces/default/deployments?labelSelector=orderedconsumers.io/group=${name}`;
  const [{ metadata } = { metadata: { name: '' } }] = (await api.get<{ items: Deployment[] }>(path))?.items ?? [];
  const messages = range(RECORDS).map((index) => ({ partition: index % partitions, value: 'x' }));
  const began = performance.now();
  await produce(kafka.bootstrap, name, messages);
  const size = async () =>
    (await api.get<Deployment>(`/apis/apps/v1/namespaces/default/deployments/${metadata.name}`))?.spec?.replicas;
  await waitFor(`${name} to scale up`, async () => ((await size()) ?? 0) > from, { timeoutMs: 60_000 });
  return (performance.now() - began) / 1000;
}

export async function reaction(sandbox: Sandbox): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const [what, from] of Object.entries({ 'a burst to the first scale-up': 1, 'waking from zero': 0 })) {
    const seconds: number[] = [];
    for (const index of range(GROUPS)) {
      const name = `from-${from}-${index}`;
      await applyPending(sandbox, name, PARTITIONS, from);
      await waitFor(`${name} to settle`, async () => (await statusOf(sandbox, name))?.lag === 0);
      // Bursts land at every phase of the operator's sampling.
      await sleep(1000 + (1000 * index) / GROUPS);
      seconds.push(await burst(sandbox, name, PARTITIONS, from));
    }
    figures.push(
      { what: `${what}, median of ${GROUPS}`, value: median(seconds) ?? NaN, unit: 's', atMost: 2 },
      { what: `${what}, worst`, value: max(seconds) ?? NaN, unit: 's', atMost: 5 },
    );
  }
  return figures;
}

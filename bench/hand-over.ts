/** How long a Global event type goes unread after its pod stops or crashes. The application's own start is included. */
import { setTimeout as sleep } from 'node:timers/promises';
import { median, max } from 'd3-array';
import type { Sandbox } from '../sandbox/sandbox.ts';
import { processedBy, produce } from '../sandbox/traffic.ts';
import { waitFor } from '../sandbox/wait.ts';
import type { Figure } from './figure.ts';
import { applyResource, podRunning, statusOf } from './resources.ts';

const TIMES = 5;
/** Each pod lives this long first, so that the node's back-off for crash loops plays no part. */
const LIFE_MS = 11_000;

async function measure(sandbox: Sandbox, name: string, command: string[], librdkafka: object): Promise<Figure[]> {
  const { nodes, api, kafka } = sandbox;
  const spec = {
    topics: [{ name }],
    eventTypes: [{ name, topic: name, ordering: 'Global' }],
    clientConfig: { librdkafka },
  };
  await applyResource(sandbox, name, { ...spec, template: podRunning(command) });
  await waitFor(`${name} to start`, async () => (await statusOf(sandbox, name))?.pods === '1/1');
  const latest = () => nodes.lifetimes().findLast(({ labels }) => labels['orderedconsumers.io/event-type'] === name);
  const faults = {
    'a clean stop': (pod: string) => api.delete(`/api/v1/namespaces/default/pods/${pod}`),
    'a crash': (pod: string) => nodes.kill('default', pod),
  };
  const figures: Figure[] = [];
  for (const [fault, inflict] of Object.entries(faults)) {
    const seconds: number[] = [];
    while (seconds.length < TIMES) {
      await sleep(LIFE_MS);
      const { pod = '', pid } = { ...latest() };
      const began = Date.now();
      await inflict(pod);
      await waitFor('the process to end', () => nodes.lifetimes().find((run) => run.pid === pid)?.end);
      await produce(kafka.bootstrap, name, [{ value: String(began) }]);
      const find = () => processedBy(nodes, 'default', name).find(({ value }) => value === String(began));
      seconds.push(((await waitFor('the successor', find, { timeoutMs: 90_000 })).at - began) / 1000);
    }
    figures.push(
      { what: `${name}, ${fault}: median of ${TIMES}`, value: median(seconds) ?? NaN, unit: 's' },
      { what: `${name}, ${fault}: worst`, value: max(seconds) ?? NaN, unit: 's', atMost: 5 },
    );
  }
  return figures;
}

export async function handOver(sandbox: Sandbox): Promise<Figure[]> {
  const python = [await sandbox.programs.python(), 'examples/consumer.py'];
  const figures = await Promise.all([
    measure(sandbox, 'classic', python, {}),
    measure(sandbox, 'kip-848', python, { 'group.protocol': 'consumer' }),
    measure(sandbox, 'kafkajs', ['node', 'sandbox/kafkajs-consumer.js'], {}),
    measure(sandbox, 'library', ['node', 'examples/consumer.js'], {}),
  ]);
  return figures.flat();
}
